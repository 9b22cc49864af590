/* Puts every image's heat on one time axis, and writes a map for each rank and layer. */
#include "collect/harvest.h"

#include <math.h>

static const char *const layer_names[] = {
    [WEIR_HEAT_POSIX / WEIR_DIRECTIONS] = "heatmap:POSIX",
    [WEIR_HEAT_MPIIO / WEIR_DIRECTIONS] = "heatmap:MPIIO",
    [WEIR_HEAT_STDIO / WEIR_DIRECTIONS] = "heatmap:STDIO",
};

static int by_map(const void *a, const void *b)
{
    const struct weir_warmth *first = a, *second = b;
    return first->rank != second->rank
               ? WEIR_COMPARE(first->rank, second->rank)
               : WEIR_COMPARE(first->column / WEIR_DIRECTIONS, second->column / WEIR_DIRECTIONS);
}

void weir_harvest_heatmaps(struct weir_harvest *harvest)
{
    uint64_t last = weir_harvest_age(harvest, harvest->end) /
                    weir_heat_first_width(harvest->ledger->ticks_per_second);
    int doublings = 0;
    weir_each (warmth, &harvest->heat) {
        warmth->rank = harvest->members.items[harvest->digests.items[warmth->digest].process].rank;
        doublings = warmth->doublings > doublings ? warmth->doublings : doublings;
    }
    while (last >> doublings >= WEIR_HEAT_BINS)
        doublings++;
    last >>= doublings;
    weir_sort(&harvest->heat, by_map);

    uint64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS] = {0};
    weir_each (warmth, &harvest->heat) {
        uint64_t bin = (uint64_t)warmth->bin >> (doublings - warmth->doublings);
        bins[warmth->column % WEIR_DIRECTIONS][bin < last ? bin : last] += warmth->amount;
        if (warmth + 1 < harvest->heat.items + harvest->heat.count && !by_map(warmth, warmth + 1))
            continue;
        const char *name = layer_names[warmth->column / WEIR_DIRECTIONS];
        struct weir_heatmap map = {
            .id = weir_record_id(name, strlen(name)),
            .rank = warmth->rank,
            .bin_width = ldexp(WEIR_HEAT_FIRST_WIDTH, doublings),
            .bin_count = (int64_t)last + 1,
            .bins = {(int64_t *)bins[WEIR_READ], (int64_t *)bins[WEIR_WRITE]},
        };
        weir_writer_add_name(harvest->writer, map.id, name);
        weir_writer_add_heatmap(harvest->writer, &map);
        memset(bins, 0, sizeof bins);
    }
}
