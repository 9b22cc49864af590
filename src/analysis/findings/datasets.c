/* Groups the objects of I/O libraries, and turns their time into wall time. */
#include "analysis/findings/rule.h"
#include "analysis/pattern.h"
#include "base/error.h"
#include "base/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct grouping {
    struct weir_index groups, records;
    WEIR_VECTOR(size_t) places; /* by record */
};

static const struct weir_sums *sums_below(const struct weir_series *series)
{
    const struct weir_sums *mpiio = &series->at[WEIR_AT_MPIIO];
    return weir_both_ways(mpiio->calls) > 0 ? mpiio : &series->at[WEIR_AT_POSIX];
}

static bool add_object(struct weir_inquiry *inquiry, struct grouping *grouping,
                       const struct weir_object *object)
{
    struct weir_study *study = inquiry->study;
    const struct weir_series *series = weir_series_of(inquiry, object->file);
    if (!series || object->id == object->file ||
        weir_both_ways(object->floors[WEIR_FLOOR_OWN].calls) <= 0)
        return true;
    const char *name = weir_object_name(study->log, object->file, object->id, &study->prose);
    uint64_t key = weir_hash_fold(weir_pattern_id(name), series->example) + object->layer;
    bool is_new;
    struct weir_dataset *dataset =
        weir_index_item(&grouping->groups, &inquiry->datasets.each, key, &is_new);
    if (!dataset)
        return false;
    if (is_new)
        *dataset =
            (struct weir_dataset){.series = series,
                                  .file = object->file,
                                  .id = object->id,
                                  .layer = object->layer,
                                  .is_on_mpiio = sums_below(series) == &series->at[WEIR_AT_MPIIO]};
    dataset->has_many_names |=
        strcmp(name, weir_object_name(study->log, dataset->file, dataset->id, &study->prose)) != 0;
    weir_traffic_add(&dataset->own, &object->floors[WEIR_FLOOR_OWN]);
    weir_traffic_add(&dataset->below,
                     &object->floors[dataset->is_on_mpiio ? WEIR_FLOOR_MPIIO : WEIR_FLOOR_POSIX]);
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        dataset->seconds[way] += object->moving[way];
    if (object->layer != WEIR_LAYER_HDF5)
        return true;
    size_t *place = weir_index_item(&grouping->records, &grouping->places, object->id, NULL);
    if (place)
        *place = (size_t)(dataset - inquiry->datasets.each.items);
    return place;
}

static int64_t with_share(int64_t own, int64_t below, int64_t all, double share)
{
    double more = below > all ? (double)(below - all) * share : 0;
    weir_add_count(&own, (int64_t)fmin(more, 0x1p62));
    return own;
}

/* Darshan does not link layers, so a file's growth is shared among its datasets by their time. */
static bool apportion(struct weir_inquiry *inquiry)
{
    struct weir_datasets *datasets = &inquiry->datasets;
    struct weir_traffic *totals = calloc(inquiry->catalog.each.count, sizeof *totals);
    for (size_t i = 0; totals && i < datasets->each.count; i++) {
        const struct weir_dataset *dataset = &datasets->each.items[i];
        weir_traffic_add(&totals[dataset->series - inquiry->catalog.each.items], &dataset->own);
    }
    for (size_t i = 0; totals && i < datasets->each.count; i++) {
        struct weir_dataset *dataset = &datasets->each.items[i];
        const struct weir_traffic *all = &totals[dataset->series - inquiry->catalog.each.items];
        const struct weir_sums *below = sums_below(dataset->series);
        double share = all->seconds > 0 ? dataset->own.seconds / all->seconds : 0;
        for (int way = 0; way < WEIR_DIRECTIONS; way++) {
            dataset->below.calls[way] =
                with_share(dataset->own.calls[way], below->calls[way], all->calls[way], share);
            dataset->below.bytes[way] =
                with_share(dataset->own.bytes[way], below->bytes[way], all->bytes[way], share);
            dataset->below.seconds += below->seconds[way] * share;
        }
        dataset->below.seconds = fmin(dataset->below.seconds, dataset->own.seconds);
    }
    free(totals);
    return totals;
}

/* Its ranks are taken to have worked side by side as they did in the layer below. */
static void scale_to_wall(const struct weir_inquiry *inquiry, struct weir_dataset *dataset)
{
    const struct weir_sums *below = sums_below(dataset->series);
    double total = weir_tasks_total(below->seconds), io = weir_inquiry_io_seconds(inquiry);
    double scale =
        total > 0 ? below->wall / total : 1 / fmax((double)inquiry->study->summary.ranks, 1);
    double own = dataset->seconds[WEIR_READ] + dataset->seconds[WEIR_WRITE];
    dataset->below.seconds = fmin(dataset->below.seconds * scale, io);
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        dataset->seconds[way] *= own * scale > io ? io / own : scale;
}

static bool may_matter(const struct weir_inquiry *inquiry)
{
    double seconds = 0;
    for (enum weir_layer layer = 0; layer < WEIR_LAYER_MPIIO; layer++)
        for (int way = 0; way < WEIR_DIRECTIONS; way++)
            seconds += inquiry->study->program.layers[layer][way];
    return inquiry->catalog.each.count && weir_inquiry_matters(inquiry, seconds);
}

static bool is_partial(const struct weir_log *log, const char *module)
{
    const struct weir_section *section = weir_log_find_section(log, module);
    return section && weir_section_is_partial(section);
}

bool weir_datasets_read(struct weir_inquiry *inquiry, struct weir_error *error)
{
    struct weir_datasets *datasets = &inquiry->datasets;
    const struct weir_log *log = inquiry->study->log;
    if (datasets->is_read || !may_matter(inquiry))
        return true;
    datasets->is_read = true;
    struct weir_objects objects = {0};
    struct grouping grouping = {0};
    bool is_read = weir_objects_read(log, &inquiry->study->marks, &objects, error);
    for (size_t i = 0; is_read && i < objects.each.count; i++)
        is_read = add_object(inquiry, &grouping, &objects.each.items[i]) || weir_fail_memory(error);
    /* The traffic of datasets that have no record would look like growth. */
    if (is_read && !objects.are_linked && !is_partial(log, "H5D") &&
        !is_partial(log, "PNETCDF_VAR"))
        is_read = apportion(inquiry) || weir_fail_memory(error);
    is_read = is_read && weir_chunkings_read(log, &grouping.records, grouping.places.items,
                                             datasets->each.items, error);
    for (size_t i = 0; i < datasets->each.count; i++)
        scale_to_wall(inquiry, &datasets->each.items[i]);
    weir_index_free(&grouping.groups);
    weir_index_free(&grouping.records);
    free(grouping.places.items);
    free(objects.each.items);
    return is_read;
}

void weir_dataset_name(struct weir_inquiry *inquiry, const struct weir_dataset *dataset,
                       struct weir_finding *finding)
{
    struct weir_study *study = inquiry->study;
    const char *name = weir_object_name(study->log, dataset->file, dataset->id, &study->prose);
    char *pattern = (char *)weir_inquiry_text(inquiry, "%s", name);
    if (*pattern && dataset->has_many_names)
        weir_pattern_write(name, pattern);
    finding->file = weir_series_name(inquiry, dataset->series);
    finding->dataset = pattern;
    finding->rank = dataset->series->rank;
}
