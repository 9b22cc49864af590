/* Adds up each object over ranks, and joins it with the records of what lay beneath. */
#include "analysis/objects.h"

#include "analysis/scan.h"
#include "base/error.h"
#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

struct beneath_row {
    struct weir_traffic floors[WEIR_FLOORS];
};

struct reading {
    struct weir_objects *objects;
    struct weir_index numbers;
    struct beneath_row row;
    struct weir_upkeep_calls upkeep;
    size_t level;
};

static const char *const levels[] = {"UNDER_NETCDF", "UNDER_LIBRARY", "UNDER_MPIIO"};

static uint64_t key_of(uint64_t id, size_t level)
{
    return weir_hash_word(id) + level;
}

static void add(struct weir_traffic *sum, const int64_t *calls, const int64_t *bytes,
                double seconds)
{
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        weir_add_count(&sum->calls[way], calls[way]);
        weir_add_count(&sum->bytes[way], bytes[way]);
    }
    weir_add_seconds(&sum->seconds, seconds);
}

void weir_traffic_add(struct weir_traffic *sum, const struct weir_traffic *more)
{
    add(sum, more->calls, more->bytes, more->seconds);
}

static bool take_use(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_objects *objects = reading->objects;
    size_t level = use->layer == WEIR_LAYER_NETCDF ? 0 : use->layer == WEIR_LAYER_MPIIO ? 2 : 1;
    struct weir_object *object =
        weir_index_item(&reading->numbers, &objects->each, key_of(use->part, level), NULL);
    if (!object)
        return weir_fail_memory(error);
    object->file = use->id;
    object->id = use->part;
    object->layer = use->layer;
    add(&object->floors[WEIR_FLOOR_OWN], use->calls, use->bytes, weir_tasks_total(use->seconds));
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        weir_add_seconds(&object->moving[way], use->seconds[way]);
    return true;
}

static bool take_beneath(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    struct reading *reading = context;
    const struct beneath_row *row = &reading->row;
    size_t number =
        weir_index_find(&reading->numbers, key_of(weir_cursor_id(cursor), reading->level));
    reading->objects->are_linked = true;
    if (number == WEIR_ABSENT)
        return true;
    struct weir_traffic *floors = reading->objects->each.items[number].floors;
    for (int floor = WEIR_FLOOR_MPIIO; floor < WEIR_FLOORS; floor++)
        weir_traffic_add(&floors[floor], &row->floors[floor]);
    return true;
}

static bool take_upkeep(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    struct reading *reading = context;
    size_t number = weir_index_find(&reading->numbers, key_of(weir_cursor_id(cursor), 1));
    for (int kind = 0; kind < WEIR_UPKEEPS && number != WEIR_ABSENT; kind++) {
        struct weir_upkeep_calls *sum = &reading->objects->each.items[number].upkeep;
        weir_add_count(&sum->calls[kind], reading->upkeep.calls[kind]);
        weir_add_seconds(&sum->seconds[kind], reading->upkeep.seconds[kind]);
    }
    return true;
}

/* A nonblocking call returns before the work beneath it is done. */
static double cost_of(const struct weir_object *object)
{
    return fmax(object->floors[WEIR_FLOOR_OWN].seconds, object->floors[WEIR_FLOOR_MPIIO].seconds);
}

static int by_file_and_cost(const void *first, const void *second)
{
    const struct weir_object *a = first, *b = second;
    if (a->file != b->file)
        return (a->file > b->file) - (a->file < b->file);
    if (a->layer != b->layer)
        return (int)a->layer - (int)b->layer;
    int order = weir_descending(cost_of(a), cost_of(b));
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

#define FLOOR(name, floor)                                                                         \
    WEIR_FIELD(name "_READS", beneath_row, floors[floor].calls[WEIR_READ]),                        \
        WEIR_FIELD(name "_WRITES", beneath_row, floors[floor].calls[WEIR_WRITE]),                  \
        WEIR_FIELD(name "_BYTES_READ", beneath_row, floors[floor].bytes[WEIR_READ]),               \
        WEIR_FIELD(name "_BYTES_WRITTEN", beneath_row, floors[floor].bytes[WEIR_WRITE]),           \
        WEIR_FIELD("F_" name "_TIME", beneath_row, floors[floor].seconds)

bool weir_objects_read(const struct weir_log *log, struct weir_marks *marks,
                       struct weir_objects *objects, struct weir_error *error)
{
    static const struct weir_field fields[] = {
        FLOOR("MPIIO", WEIR_FLOOR_MPIIO), FLOOR("POSIX", WEIR_FLOOR_POSIX), {0}};
    static const struct weir_field upkeep_fields[] = {
        WEIR_FIELD("ATTRIBUTE_CALLS", weir_upkeep_calls, calls[WEIR_UPKEEP_ATTRIBUTES]),
        WEIR_FIELD("GROUP_CALLS", weir_upkeep_calls, calls[WEIR_UPKEEP_GROUPS]),
        WEIR_FIELD("F_ATTRIBUTE_TIME", weir_upkeep_calls, seconds[WEIR_UPKEEP_ATTRIBUTES]),
        WEIR_FIELD("F_GROUP_TIME", weir_upkeep_calls, seconds[WEIR_UPKEEP_GROUPS]),
        {0}};
    struct reading reading = {.objects = objects};
    bool is_read = weir_uses_visit_above(log, marks, WEIR_LAYER_POSIX, take_use, &reading, error);
    for (; is_read && reading.level < sizeof levels / sizeof *levels; reading.level++) {
        struct weir_scan links = {levels[reading.level], "UNDER_",     WEIR_RECORDS, fields,
                                  &reading.row,          take_beneath, &reading};
        is_read = weir_scan_run(log, &links, error);
    }
    struct weir_scan scan = {"HDF5",          "HDF5_",     WEIR_RECORDS, upkeep_fields,
                             &reading.upkeep, take_upkeep, &reading};
    is_read = is_read && weir_scan_run(log, &scan, error);
    weir_index_free(&reading.numbers);
    if (objects->each.count)
        qsort(objects->each.items, objects->each.count, sizeof *objects->each.items,
              by_file_and_cost);
    return is_read;
}
