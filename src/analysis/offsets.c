/* Reads a trace twice: to choose the files and learn their bounds, and then for their calls. */
#include "analysis/offsets.h"

#include "analysis/transfers.h"
#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>

enum { FINEST_CELLS = 4096 };

struct reading {
    struct weir_offsets *offsets;
    struct weir_index numbers;
};

static struct weir_stroke stroke_of(const struct weir_transfer *transfer)
{
    const struct weir_traced_call *call = transfer->call;
    double offset = (double)call->offset, rank = (double)transfer->rank;
    return (struct weir_stroke){
        transfer->start, transfer->end, offset, offset + (double)call->size, rank, rank, 1,
        call->direction};
}

static void widen(double *low, double *high, double from, double to)
{
    *low = from < *low ? from : *low;
    *high = to > *high ? to : *high;
}

static void join(struct weir_stroke *into, const struct weir_stroke *from)
{
    if (into->calls == 0) {
        *into = *from;
        return;
    }
    widen(&into->start, &into->end, from->start, from->end);
    widen(&into->offset, &into->end_offset, from->offset, from->end_offset);
    widen(&into->first_rank, &into->last_rank, from->first_rank, from->last_rank);
    into->calls += from->calls;
}

static bool survey(const struct weir_transfer *transfer, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    uint64_t id = transfer->call->object;
    if (transfer->call->offset < 0)
        return true;
    struct weir_plot *plot = weir_index_item(&reading->numbers, &reading->offsets->plots,
                                             weir_hash_fold(id, transfer->layer), NULL);
    if (!plot)
        return weir_fail_memory(error);
    struct weir_stroke stroke = stroke_of(transfer);
    plot->id = id;
    plot->layer = transfer->layer;
    plot->calls++;
    plot->seconds += transfer->end - transfer->start;
    weir_add_count(&plot->bytes, transfer->call->size);
    join(&plot->bounds, &stroke);
    return true;
}

static uint64_t cell_along(double value, double low, double high, int cells)
{
    return high > low ? (uint64_t)((value - low) / (high - low) * cells) : 0;
}

static bool place(struct weir_plot *plot, struct weir_stroke stroke)
{
    const struct weir_stroke *all = &plot->bounds;
    uint64_t x = cell_along(stroke.start, all->start, all->end, plot->cells);
    uint64_t y = cell_along(stroke.offset, all->offset, all->end_offset, plot->cells);
    uint64_t key =
        plot->cells ? x << 32 | y << 1 | (uint64_t)stroke.direction : plot->strokes.count;
    struct weir_stroke *kept = weir_index_item(&plot->places, &plot->strokes, key, NULL);
    if (kept)
        join(kept, &stroke);
    return kept;
}

static bool coarsen(struct weir_plot *plot)
{
    __typeof__(plot->strokes) fine = plot->strokes;
    plot->strokes = (__typeof__(fine)){0};
    weir_index_free(&plot->places);
    plot->cells = plot->cells ? plot->cells / 2 : FINEST_CELLS;
    bool is_placed = true;
    for (size_t i = 0; i < fine.count && is_placed; i++)
        is_placed = place(plot, fine.items[i]);
    free(fine.items);
    return is_placed;
}

static bool draw(const struct weir_transfer *transfer, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    size_t number =
        weir_index_find(&reading->numbers, weir_hash_fold(transfer->call->object, transfer->layer));
    if (number == WEIR_ABSENT || transfer->call->offset < 0)
        return true;
    struct weir_plot *plot = &reading->offsets->plots.items[number];
    bool is_placed = place(plot, stroke_of(transfer));
    while (is_placed && plot->strokes.count > plot->most_strokes && plot->cells != 1)
        is_placed = coarsen(plot);
    return is_placed || weir_fail_memory(error);
}

static int by_cost(const void *first, const void *second)
{
    const struct weir_plot *a = first, *b = second;
    int order = weir_descending(a->seconds, b->seconds);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* What a plot of few calls leaves of its even share goes to the others. */
static size_t fair_share(const struct weir_offsets *offsets, size_t most_strokes)
{
    size_t share = most_strokes;
    for (;; share -= share / 16 + 1) {
        size_t wanted = 0;
        for (size_t i = 0; i < offsets->plots.count; i++) {
            size_t calls = (size_t)offsets->plots.items[i].calls;
            wanted += calls < share ? calls : share;
        }
        if (wanted <= most_strokes)
            return share;
    }
}

static bool choose(struct reading *reading, size_t most_strokes, struct weir_error *error)
{
    struct weir_offsets *offsets = reading->offsets;
    offsets->found = offsets->plots.count;
    qsort(offsets->plots.items, offsets->found, sizeof(struct weir_plot), by_cost);
    offsets->plots.count = offsets->found < WEIR_MOST_PLOTS ? offsets->found : WEIR_MOST_PLOTS;
    weir_index_free(&reading->numbers);
    size_t share = fair_share(offsets, most_strokes);
    for (size_t i = 0; i < offsets->plots.count; i++) {
        struct weir_plot *plot = &offsets->plots.items[i];
        plot->most_strokes = share;
        if (weir_index_add(&reading->numbers, weir_hash_fold(plot->id, plot->layer)) == WEIR_ABSENT)
            return weir_fail_memory(error);
    }
    return true;
}

bool weir_offsets_read(const struct weir_log *log, size_t most_strokes,
                       struct weir_offsets *offsets, struct weir_error *error)
{
    if (!weir_log_has_trace(log))
        return true;
    struct reading reading = {.offsets = offsets};
    bool is_read = weir_transfers_visit(log, survey, &reading, error) &&
                   (!offsets->plots.count || (choose(&reading, most_strokes, error) &&
                                              weir_transfers_visit(log, draw, &reading, error)));
    weir_index_free(&reading.numbers);
    return is_read;
}

void weir_offsets_free(struct weir_offsets *offsets)
{
    for (size_t i = 0; i < offsets->plots.count; i++) {
        free(offsets->plots.items[i].strokes.items);
        weir_index_free(&offsets->plots.items[i].places);
    }
    free(offsets->plots.items);
}
