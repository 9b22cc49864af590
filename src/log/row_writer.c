/* Writes the records of Darshan's modules: a base, the fields of a layout, and for some a tail. */
#include "log/row_writer.h"

#include "log/encoder.h"

#include <stdlib.h>

#define NO_MEMORY "out of memory"
#define TOO_LARGE "a LUSTRE or MDHIM record is larger than Darshan's tools can hold"
#define WRONG_LIST "a record's list disagrees with its counters"
#define WRONG_EVENTS "a trace's events disagree with its counters"
#define WRONG_COMPONENTS "a LUSTRE record's components are out of order"

static void put(struct weir_row_writer *rows, int slot, const void *data, size_t size)
{
    weir_darshan_writer_put(&rows->darshan, WEIR_REGION_SLOTS + slot, data, size);
}

static void put_base(struct weir_row_writer *rows, const struct weir_record *record)
{
    struct weir_darshan_base base = {record->id, record->rank};
    put(rows, record->module->slot, &base, sizeof base);
}

static void put_record(struct weir_row_writer *rows, const struct weir_record *record)
{
    const struct weir_record_layout *layout = weir_layout_written(record->module);
    uint8_t stored[WEIR_LARGEST_LAYOUT];
    weir_layout_encode(layout, record->values, stored);
    put_base(rows, record);
    put(rows, record->module->slot, stored, layout->size);
}

static void put_list(struct weir_row_writer *rows, int slot, struct weir_numbers list)
{
    put(rows, slot, list.items, list.count * sizeof *list.items);
}

static bool has_length(struct weir_numbers list, int64_t length)
{
    return list.count == (length > 0 ? (size_t)length : 0);
}

/* Only its place tells a heading from the records that follow it. */
static const char *add_plain(struct weir_row_writer *rows, const struct weir_record *record)
{
    const struct weir_module *module = record->module;
    bool *has_heading = &rows->has_heading[module->slot];
    if (module->shape == WEIR_SHAPE_HEADING
            ? *has_heading
            : module > weir_modules && module[-1].slot == module->slot && !*has_heading)
        return "a module's heading must come once, before its records";
    *has_heading = true;
    put_record(rows, record);
    return NULL;
}

static const char *add_heat(struct weir_row_writer *rows, const struct weir_record *record,
                            const struct weir_numbers *bins)
{
    struct weir_darshan_heat heat = {record->values->real, (int64_t)bins->count, {0}};
    if (heat.bin_count == 0)
        return "a heat map was given without its bins";
    if (heat.bin_count > WEIR_DARSHAN_MOST_BINS)
        return "a heat map has more bins than Darshan's tools can hold";
    if (rows->heat.bin_count == 0)
        rows->heat = heat;
    if (heat.bin_width != rows->heat.bin_width || heat.bin_count != rows->heat.bin_count ||
        bins[WEIR_READ].count != bins[WEIR_WRITE].count)
        return "heat maps differ in the width or number of their bins";
    put_base(rows, record);
    put(rows, record->module->slot, &heat, sizeof heat);
    put_list(rows, record->module->slot, bins[WEIR_WRITE]);
    put_list(rows, record->module->slot, bins[WEIR_READ]);
    return NULL;
}

static const char *add_servers(struct weir_row_writer *rows, const struct weir_record *record,
                               struct weir_numbers servers)
{
    if (!has_length(servers, record->values[MDHIM_SERVERS].integer))
        return WRONG_LIST;
    if (sizeof(struct weir_darshan_base) + (MDHIM_COUNTERS + servers.count) * sizeof(int64_t) >=
        WEIR_DARSHAN_RECORD_ROOM)
        return TOO_LARGE;
    put_record(rows, record);
    put_list(rows, record->module->slot,
             servers.count ? servers : (struct weir_numbers){&(int64_t){0}, 1});
    return NULL;
}

/* The record holds all its components and then all their targets, so it waits for the last. */
static const char *add_component(struct weir_row_writer *rows, const struct weir_record *record,
                                 struct weir_numbers list)
{
    struct weir_bytes *components = &rows->file.components, *targets = &rows->file.targets;
    int64_t total = record->values[LUSTRE_NUM_COMPONENTS].integer;
    if (total > 0) {
        if (record->values[LUSTRE_COMPONENT].integer != ++rows->file.count)
            return WRONG_COMPONENTS;
        if (!has_length(list, record->values[LUSTRE_STRIPE_COUNT].integer))
            return WRONG_LIST;
        const struct weir_record_layout *layout = weir_layout_written(record->module);
        uint8_t *stored = weir_bytes_extend(components, layout->size);
        weir_bytes_put(targets, list.items, list.count * sizeof *list.items);
        if (!stored || targets->failed)
            return NO_MEMORY;
        weir_layout_encode(layout, record->values, stored);
    }
    int64_t counts[] = {rows->file.count, (int64_t)(targets->count / sizeof(int64_t))};
    if (sizeof(struct weir_darshan_base) + sizeof counts + components->count + targets->count >=
        WEIR_DARSHAN_RECORD_ROOM)
        return TOO_LARGE;
    if (rows->file.count != total)
        return rows->file.count < total ? NULL : WRONG_COMPONENTS;
    put_base(rows, record);
    put(rows, record->module->slot, counts, sizeof counts);
    put(rows, record->module->slot, components->items, components->count);
    put(rows, record->module->slot, targets->items, targets->count);
    components->count = targets->count = 0;
    rows->file.count = 0;
    return NULL;
}

static bool awaits_events(const struct weir_row_writer *rows)
{
    return rows->trace.events[WEIR_READ] || rows->trace.events[WEIR_WRITE];
}

static const char *add_trace(struct weir_row_writer *rows, const struct weir_record *record)
{
    if (awaits_events(rows))
        return WRONG_EVENTS;
    rows->trace.slot = record->module->slot;
    rows->trace.events[WEIR_WRITE] = record->values[DXT_POSIX_WRITE_COUNT].integer;
    rows->trace.events[WEIR_READ] = record->values[DXT_POSIX_READ_COUNT].integer;
    put_record(rows, record);
    return NULL;
}

const char *weir_row_writer_add(struct weir_row_writer *rows, const struct weir_record *record,
                                const struct weir_numbers *lists)
{
    static const struct weir_numbers empty[WEIR_MOST_LISTS];
    lists = lists ? lists : empty;
    switch (record->module->shape) {
    case WEIR_SHAPE_HEAT:
        return add_heat(rows, record, lists);
    case WEIR_SHAPE_STRIPES:
        return add_component(rows, record, *lists);
    case WEIR_SHAPE_SERVERS:
        return add_servers(rows, record, *lists);
    case WEIR_SHAPE_TRACE:
        return add_trace(rows, record);
    default:
        return add_plain(rows, record);
    }
}

const char *weir_row_writer_events(struct weir_row_writer *rows,
                                   const struct weir_trace_event *events, size_t count)
{
    int64_t *left = rows->trace.events;
    for (const struct weir_trace_event *event = events; event < events + count; event++) {
        if (event->direction != (left[WEIR_WRITE] ? WEIR_WRITE : WEIR_READ) ||
            left[event->direction] <= 0)
            return WRONG_EVENTS;
        left[event->direction]--;
        const union weir_value stored[] = {
            {event->offset}, {event->length}, {.real = event->start}, {.real = event->end}};
        put(rows, rows->trace.slot, stored, sizeof stored);
    }
    return NULL;
}

const char *weir_row_writer_finish(struct weir_row_writer *rows, const struct weir_darshan_job *job)
{
    if (awaits_events(rows))
        return WRONG_EVENTS;
    if (rows->file.count)
        return WRONG_COMPONENTS;
    return weir_darshan_writer_finish(&rows->darshan, job) ? NULL : NO_MEMORY;
}

void weir_row_writer_free(struct weir_row_writer *rows)
{
    weir_darshan_writer_free(&rows->darshan);
    free(rows->file.components.items);
    free(rows->file.targets.items);
}
