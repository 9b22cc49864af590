/* Words a file's layout on Lustre, for people and as JSON. */
#include "analysis/stripes.h"

#include "weir/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_TARGETS = 8 };

static const char *line(struct weir_prose *prose, const struct weir_component *component)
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
        list = weir_prose_text(prose, "%s%s%" PRId64, list, i ? ", " : ": ", component->targets[i]);
    return weir_prose_text(prose, "Lustre%s: stripes of %s on %s%s%s", extent,
                           weir_format_bytes((double)component->stripe_size).text,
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

static void put_json(const struct weir_component *component, FILE *out)
{
    put_member("{\"start\":", component->start, out);
    put_member(",\"end\":", component->end, out);
    put_member(",\"stripe_size\":", component->stripe_size, out);
    fputs(",\"targets\":[", out);
    for (size_t i = 0; i < component->target_count; i++)
        put_member(i ? "," : "", component->targets[i], out);
    fputs("]}", out);
}

struct weir_cell weir_stripes_describe(const struct weir_stripes *stripes, uint64_t id,
                                       struct weir_table *table)
{
    const struct weir_striping *file = weir_stripes_find(stripes, id);
    size_t count = file ? file->count : 0, size;
    char *json = NULL;
    FILE *out = count ? open_memstream(&json, &size) : NULL;
    table->scratch.lacks_memory |= count && !out;
    if (!out)
        return (struct weir_cell){0};
    for (size_t i = 0; i < count; i++) {
        weir_table_add_line(table, line(&table->scratch, &file->components[i]));
        fputs(i ? "," : "", out);
        put_json(&file->components[i], out);
    }
    table->scratch.lacks_memory |= ferror(out) != 0;
    table->scratch.lacks_memory |= fclose(out) != 0;
    const char *kept = weir_prose_text(&table->scratch, "[%s]", json ? json : "");
    free(json);
    return weir_text_cell(kept);
}
