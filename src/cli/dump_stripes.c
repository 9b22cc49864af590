/* Keeps a layout for each file on Lustre, and finds the targets of an access in it. */
#include "cli/dump_stripes.h"

#include <inttypes.h>
#include <stdlib.h>

struct reading {
    struct weir_stripings *stripes;
    const struct weir_dump *dump;
    const struct weir_module *module;
};

/* Where several ranks tell of one file, the last is kept. */
static bool add_component(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    const struct reading *reading = context;
    struct weir_stripings *stripes = reading->stripes;
    size_t number = weir_index_add(&stripes->ids, weir_cursor_id(row)), count;
    if (number == WEIR_ABSENT ||
        (number == stripes->files.count && !weir_vector_add(&stripes->files, 1)))
        return weir_dump_no_memory(reading->dump, error);
    struct weir_striping *file = &stripes->files.items[number];
    int64_t component = weir_dump_value(reading->module, row, "LUSTRE_COMPONENT").integer;
    if (component <= 1)
        file->count = 0;
    if (component == 0)
        return true;
    const int64_t *targets = weir_cursor_list(row, 0, &count);
    int64_t *words = weir_vector_add(file, WEIR_TARGETS + count);
    if (!words)
        return weir_dump_no_memory(reading->dump, error);
    words[WEIR_EXTENT_START] = weir_dump_value(reading->module, row, "LUSTRE_EXT_START").integer;
    words[WEIR_EXTENT_END] = weir_dump_value(reading->module, row, "LUSTRE_EXT_END").integer;
    words[WEIR_STRIPE_SIZE] = weir_dump_value(reading->module, row, "LUSTRE_STRIPE_SIZE").integer;
    words[WEIR_STRIPE_COUNT] = (int64_t)count;
    for (size_t i = 0; i < count; i++)
        words[WEIR_TARGETS + i] = targets[i];
    return true;
}

bool weir_stripings_read(struct weir_stripings *stripes, const struct weir_dump *dump,
                         const struct weir_section *trace, struct weir_error *error)
{
    const struct weir_section *lustre = weir_log_find_section(dump->log, "LUSTRE");
    if (!lustre || !weir_section_size(lustre) || strcmp(weir_section_name(trace), "DXT_POSIX") != 0)
        return true;
    struct reading reading = {stripes, dump, weir_section_module(lustre)};
    return weir_section_visit(lustre, WEIR_RECORDS, add_component, &reading, error);
}

void weir_stripings_free(struct weir_stripings *stripes)
{
    for (size_t i = 0; i < stripes->files.count; i++)
        free(stripes->files.items[i].items);
    free(stripes->files.items);
    weir_index_free(&stripes->ids);
}

const struct weir_striping *weir_stripings_find(const struct weir_stripings *stripes, uint64_t id)
{
    size_t number = weir_index_find(&stripes->ids, id);
    return number == WEIR_ABSENT ? NULL : &stripes->files.items[number];
}

static size_t next_component(const struct weir_striping *file, size_t place)
{
    return place + WEIR_TARGETS + (size_t)file->items[place + WEIR_STRIPE_COUNT];
}

void weir_striping_describe(const struct weir_striping *file, struct weir_text *out)
{
    weir_text_put_string(out, "# DXT, Lustre stripe components:\n");
    for (size_t place = 0, number = 1; place < file->count; place = next_component(file, place)) {
        const int64_t *words = file->items + place;
        weir_text_print(out, "#\t[Component %zu] stripe_ext: %" PRId64 " - ", number++,
                        words[WEIR_EXTENT_START]);
        if (words[WEIR_EXTENT_END] == -1)
            weir_text_put_string(out, "EOF");
        else
            weir_text_put_signed(out, words[WEIR_EXTENT_END]);
        weir_text_print(out, ", stripe_size: %" PRId64 ", stripe_count: %" PRId64 ", OSTs:",
                        words[WEIR_STRIPE_SIZE], words[WEIR_STRIPE_COUNT]);
        for (int64_t i = 0; i < words[WEIR_STRIPE_COUNT]; i++) {
            weir_text_put_string(out, " ");
            weir_text_put_signed(out, words[WEIR_TARGETS + i]);
        }
        weir_text_put_string(out, "\n");
    }
}

bool weir_striping_put_targets(const struct weir_striping *file,
                               const struct weir_trace_event *event, const char *first,
                               const char *between, struct weir_text *out)
{
    /* Wide enough for whatever a log holds. */
    __int128 position = event->offset, finish = position + event->length;
    int64_t listed = 0;
    for (size_t place = 0; place < file->count; place = next_component(file, place)) {
        const int64_t *words = file->items + place;
        int64_t start = words[WEIR_EXTENT_START], size = words[WEIR_STRIPE_SIZE];
        int64_t count = words[WEIR_STRIPE_COUNT], extent_end = words[WEIR_EXTENT_END];
        __int128 end = extent_end == -1 || extent_end > finish ? finish : extent_end;
        if (count == 0 || size <= 0 || position < start)
            continue;
        for (uint64_t stripe = (uint64_t)(position - start) / (uint64_t)size; position < end;) {
            weir_text_put_string(out, listed++ ? between : first);
            weir_text_put_signed(out, words[WEIR_TARGETS + stripe++ % (uint64_t)count]);
            /* darshan-dxt-parser leaves a component once the line is as long as it is wide. */
            position = listed >= count ? end : start + (__int128)stripe * size;
        }
    }
    return listed > 0;
}
