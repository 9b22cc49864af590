/* Fills grids of rank by time from a trace, from heat maps, or from the timestamps of records. */
#include "analysis/activity.h"

#include "analysis/origin.h"
#include "analysis/scan.h"
#include "analysis/transfers.h"
#include "base/error.h"
#include "base/hash.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 512, COLUMNS = 400 };

/* A trace with less than this share of a layer's bytes would draw a false picture. */
#define COMPLETE 0.99
/* Where the job's length is unknown, the axis grows from this. */
#define LEAST_SECONDS 1e-3

struct reading {
    const struct weir_log *log;
    const struct weir_summary *summary;
    struct weir_activity *activity;
    double bin_seconds;
    bool is_settled[WEIR_LAYER_META];
    /* Records of all ranks: those whose detail follows, and the rest in one row. */
    struct weir_index detailed;
    struct weir_grid common[WEIR_LAYER_META][WEIR_DIRECTIONS];
};

static struct weir_grid blank_grid(const struct reading *reading, size_t rows)
{
    double seconds = fmax(reading->summary->wall_seconds, LEAST_SECONDS);
    return (struct weir_grid){
        .room = {COLUMNS, rows},
        .step = {seconds / COLUMNS, weir_grid_rank_step(reading->summary->ranks, rows)},
    };
}

/* Clocks that disagree put some times past the job's end. */
static struct weir_patch patch_of(const struct reading *reading, int64_t rank, double start,
                                  double end)
{
    double wall = reading->summary->wall_seconds > 0 ? reading->summary->wall_seconds : INFINITY;
    double row = rank > 0 ? (double)rank : 0;
    return (struct weir_patch){{start < wall ? start : wall, row},
                               {end < wall ? end : wall, row + 1}};
}

static bool take_transfer(const struct weir_transfer *transfer, void *context,
                          struct weir_error *error)
{
    struct reading *reading = context;
    return weir_grid_add(&reading->activity->grids[transfer->layer][transfer->call->direction],
                         patch_of(reading, transfer->rank, transfer->start, transfer->end),
                         (double)transfer->call->size, error);
}

static bool take_heat(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    const char *name = weir_log_find_name(reading->log, weir_cursor_id(cursor));
    const char *colon = name ? strchr(name, ':') : NULL;
    enum weir_layer layer = weir_layer_named(colon ? colon + 1 : NULL);
    double width = reading->bin_seconds, rank = fmax((double)weir_cursor_rank(cursor), 0);
    if (layer >= WEIR_LAYER_META || reading->is_settled[layer] || width < 1e-9)
        return true;
    for (int way = 0; way < WEIR_DIRECTIONS; way++) {
        struct weir_grid *grid = &reading->activity->grids[layer][way];
        if (!grid->cells)
            grid->step[WEIR_AXIS_X] = width;
        size_t count;
        const int64_t *bins = weir_cursor_list(cursor, way, &count);
        for (size_t i = 0; i < count; i++) {
            struct weir_patch bin = {{(double)i * width, rank},
                                     {(double)(i + 1) * width, rank + 1}};
            if (bins[i] > 0 && !weir_grid_add(grid, bin, (double)bins[i], error))
                return false;
        }
    }
    return true;
}

static bool spread(struct reading *reading, const struct weir_use *use, double part,
                   struct weir_grid grids[WEIR_DIRECTIONS], struct weir_error *error)
{
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        if (use->end[way] > 0 &&
            !weir_grid_add(&grids[way],
                           patch_of(reading, use->rank, use->start[way], use->end[way]),
                           part * (double)use->bytes[way], error))
            return false;
    return true;
}

/* Of a record of all ranks, only the slowest one's bytes are known. The others share the rest. */
static bool spread_shared(struct reading *reading, const struct weir_use *use,
                          struct weir_error *error)
{
    double ranks = (double)reading->summary->ranks;
    double share = weir_ratio((double)use->slowest_bytes, (double)weir_both_ways(use->bytes));
    bool is_known = use->slowest_rank >= 0 && use->slowest_rank < reading->summary->ranks;
    double excess = is_known && share <= 1 ? fmax(share * ranks - 1, 0) / (ranks - 1) : 0;
    struct weir_use slowest = *use;
    slowest.rank = use->slowest_rank;
    return spread(reading, &slowest, excess, reading->activity->grids[use->layer], error) &&
           spread(reading, use, 1 - excess, reading->common[use->layer], error);
}

static bool take_record(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    if (use->layer == WEIR_LAYER_META || reading->is_settled[use->layer] ||
        use->marks & WEIR_MARK_LEFT_OUT)
        return true;
    if (use->rank != WEIR_ALL_RANKS || reading->summary->ranks <= 1)
        return spread(reading, use, 1, reading->activity->grids[use->layer], error);
    if (!weir_origin_details_shared(reading->log))
        return spread_shared(reading, use, error);
    return weir_index_add(&reading->detailed, weir_hash_fold(use->part, use->layer)) !=
               WEIR_ABSENT ||
           weir_fail_memory(error);
}

static bool take_detail(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    return use->layer == WEIR_LAYER_META ||
           weir_index_find(&reading->detailed, weir_hash_fold(use->part, use->layer)) ==
               WEIR_ABSENT ||
           spread(reading, use, 1, reading->activity->grids[use->layer], error);
}

static bool share_out(const struct weir_grid *common, double ranks, struct weir_grid *grid,
                      struct weir_error *error)
{
    double step = common->step[WEIR_AXIS_X];
    for (size_t x = 0; x < common->used[WEIR_AXIS_X]; x++) {
        struct weir_patch column = {{(double)x * step, 0}, {(double)(x + 1) * step, ranks}};
        if (!weir_grid_add(grid, column, *weir_grid_cell(common, x, 0), error))
            return false;
    }
    return true;
}

static bool read_timestamps(struct reading *reading, struct weir_error *error)
{
    struct weir_marks marks = {0};
    bool is_read =
        weir_marks_read(reading->log, &marks, error) &&
        weir_uses_visit(reading->log, &marks, WEIR_RECORDS, take_record, reading, error) &&
        (!reading->detailed.count ||
         weir_uses_visit(reading->log, &marks, WEIR_DETAIL, take_detail, reading, error));
    for (int layer = 0; layer < WEIR_LAYER_META; layer++) {
        for (int way = 0; way < WEIR_DIRECTIONS; way++) {
            struct weir_grid *common = &reading->common[layer][way];
            is_read = is_read && share_out(common, (double)reading->summary->ranks,
                                           &reading->activity->grids[layer][way], error);
            free(common->cells);
        }
    }
    weir_index_free(&reading->detailed);
    weir_marks_free(&marks);
    return is_read;
}

static double recorded_bytes(const struct weir_summary *summary, enum weir_layer layer)
{
    for (size_t i = 0; i < summary->layer_count; i++)
        if (weir_layer_named(summary->layers[i].name) == layer)
            return (double)weir_both_ways(summary->layers[i].bytes);
    return 0;
}

/* Keeps the layers that a source drew well enough, and blanks the others for the next source.
 * Tells whether any of those has bytes to draw. */
static bool settle(struct reading *reading, enum weir_activity_source source, double least_share)
{
    bool has_more = false;
    for (enum weir_layer layer = 0; layer < WEIR_LAYER_META; layer++) {
        struct weir_grid *grids = reading->activity->grids[layer];
        double drawn = grids[WEIR_READ].total + grids[WEIR_WRITE].total;
        double recorded = recorded_bytes(reading->summary, layer);
        if (reading->is_settled[layer])
            continue;
        reading->activity->sources[layer] = source;
        /* Weir records every file, so its heat map of such a layer has only support files. */
        bool is_unused = recorded == 0 && weir_origin_details_shared(reading->log);
        reading->is_settled[layer] = is_unused || (drawn > 0 && drawn >= least_share * recorded);
        if (reading->is_settled[layer])
            continue;
        has_more |= recorded > 0;
        for (int way = 0; way < WEIR_DIRECTIONS; way++) {
            free(grids[way].cells);
            grids[way] = blank_grid(reading, ROWS);
        }
    }
    return has_more;
}

bool weir_activity_read(const struct weir_log *log, const struct weir_summary *summary,
                        struct weir_activity *activity, struct weir_error *error)
{
    static const struct weir_field fields[] = {
        WEIR_FIELD("F_BIN_WIDTH_SECONDS", reading, bin_seconds), {0}};
    struct reading reading = {log, summary, .activity = activity};
    struct weir_scan heat = {"HEATMAP", "HEATMAP_", WEIR_RECORDS, fields,
                             &reading,  take_heat,  &reading};
    for (int layer = 0; layer < WEIR_LAYER_META; layer++) {
        for (int way = 0; way < WEIR_DIRECTIONS; way++) {
            activity->grids[layer][way] = blank_grid(&reading, ROWS);
            reading.common[layer][way] = blank_grid(&reading, 1);
        }
    }
    if (!weir_transfers_visit(log, take_transfer, &reading, error))
        return false;
    settle(&reading, WEIR_ACTIVITY_TRACE, COMPLETE);
    if (!weir_scan_run(log, &heat, error) ||
        (settle(&reading, WEIR_ACTIVITY_HEAT_MAP, 0) && !read_timestamps(&reading, error)))
        return false;
    settle(&reading, WEIR_ACTIVITY_TIMESTAMPS, 0);
    return true;
}

void weir_activity_free(struct weir_activity *activity)
{
    for (int layer = 0; layer < WEIR_LAYER_META; layer++)
        for (int way = 0; way < WEIR_DIRECTIONS; way++)
            free(activity->grids[layer][way].cells);
}
