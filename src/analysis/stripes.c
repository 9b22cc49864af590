/* Reads Lustre's layouts, one for each file however many ranks told of it, and words them. */
#include "analysis/stripes.h"

#include "analysis/scan.h"
#include "base/error.h"
#include "base/index.h"
#include "weir/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_TARGETS = 8 };

struct reading {
    struct weir_component row;
    struct weir_stripes *stripes;
    struct weir_index seen;
    bool is_new; /* the file whose components are passing */
};

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_stripes *stripes = reading->stripes;
    struct weir_component *row = &reading->row;
    row->id = weir_cursor_id(cursor);
    if (row->number == 1) {
        size_t before = reading->seen.count;
        if (weir_index_add(&reading->seen, row->id) == WEIR_ABSENT)
            return weir_fail_memory(error);
        reading->is_new = reading->seen.count > before;
    }
    if (row->number < 1 || !reading->is_new)
        return true;
    const int64_t *targets = weir_cursor_list(cursor, 0, &row->target_count);
    row->first_target = stripes->targets.count;
    int64_t *kept = weir_vector_add(&stripes->targets, row->target_count);
    struct weir_component *component = weir_vector_add(&stripes->components, 1);
    if (!kept || !component)
        return weir_fail_memory(error);
    if (row->target_count)
        memcpy(kept, targets, row->target_count * sizeof *kept);
    *component = *row;
    return true;
}

static int by_place(const void *first, const void *second)
{
    const struct weir_component *a = first, *b = second;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->number > b->number) - (a->number < b->number);
}

bool weir_stripes_read(const struct weir_log *log, struct weir_stripes *stripes,
                       struct weir_error *error)
{
    static const struct weir_field fields[] = {
        WEIR_FIELD("COMPONENT", weir_component, number),
        WEIR_FIELD("STRIPE_SIZE", weir_component, size),
        WEIR_FIELD("EXT_START", weir_component, start),
        WEIR_FIELD("EXT_END", weir_component, end),
        {0},
    };
    struct reading reading = {.stripes = stripes};
    struct weir_scan scan = {"LUSTRE",     "LUSTRE_", WEIR_RECORDS, fields,
                             &reading.row, take_row,  &reading};
    bool is_read = weir_scan_run(log, &scan, error);
    weir_index_free(&reading.seen);
    if (stripes->components.count)
        qsort(stripes->components.items, stripes->components.count, sizeof reading.row, by_place);
    return is_read;
}

static const char *line(struct weir_prose *prose, const struct weir_component *component,
                        const int64_t *targets)
{
    size_t count = component->target_count;
    const char *extent = "", *list = "";
    if (component->start > 0)
        extent =
            weir_prose_text(prose, " from %s", weir_format_bytes((double)component->start).text);
    if (component->end >= 0)
        extent = weir_prose_text(prose, "%s up to %s", extent,
                                 weir_format_bytes((double)component->end).text);
    for (size_t i = 0; i < count && i < SHOWN_TARGETS; i++)
        list = weir_prose_text(prose, "%s%s%" PRId64, list, i ? ", " : ": ", targets[i]);
    return weir_prose_text(prose, "Lustre%s: stripes of %s on %s%s%s", extent,
                           weir_format_bytes((double)component->size).text,
                           weir_prose_count(prose, (int64_t)count, "target", "targets"), list,
                           count > SHOWN_TARGETS ? ", ..." : "");
}

static void put_member(const char *start, int64_t value, FILE *out)
{
    if (value < 0)
        fprintf(out, "%snull", start);
    else
        fprintf(out, "%s%" PRId64, start, value);
}

static void put_json(const struct weir_component *component, const int64_t *targets, FILE *out)
{
    put_member("{\"start\":", component->start, out);
    put_member(",\"end\":", component->end, out);
    put_member(",\"stripe_size\":", component->size, out);
    fputs(",\"targets\":[", out);
    for (size_t i = 0; i < component->target_count; i++)
        put_member(i ? "," : "", targets[i], out);
    fputs("]}", out);
}

struct weir_cell weir_stripes_describe(const struct weir_stripes *stripes, uint64_t id,
                                       struct weir_table *table)
{
    const struct weir_component key = {id, .number = 1}, *all = stripes->components.items;
    size_t count = stripes->components.count, size;
    const struct weir_component *each =
        count ? bsearch(&key, all, count, sizeof key, by_place) : NULL;
    char *json = NULL;
    FILE *out = each ? open_memstream(&json, &size) : NULL;
    table->scratch.lacks_memory |= each && !out;
    if (!out)
        return (struct weir_cell){0};
    for (; each < all + count && each->id == id; each++) {
        const int64_t *targets = stripes->targets.items + each->first_target;
        weir_table_add_line(table, line(&table->scratch, each, targets));
        fputs(each->number == 1 ? "" : ",", out);
        put_json(each, targets, out);
    }
    table->scratch.lacks_memory |= ferror(out) != 0;
    table->scratch.lacks_memory |= fclose(out) != 0;
    const char *kept = weir_prose_text(&table->scratch, "[%s]", json ? json : "");
    free(json);
    return weir_text_cell(kept);
}

void weir_stripes_free(struct weir_stripes *stripes)
{
    free(stripes->components.items);
    free(stripes->targets.items);
}
