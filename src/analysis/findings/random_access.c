/* Accesses that jump about in a file, so that none can be joined with the next or read ahead. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

#include <math.h>

enum { LEAST_JUMPS = 500 };

/* Bytes a second that even one disk gives in order. */
#define ORDERED_RATE (200.0 * WEIR_MIB)

static struct weir_claim assess(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view)
{
    (void)inquiry;
    const struct weir_sums *sums = &series->at[view.level];
    enum weir_direction way = view.way;
    int64_t calls = sums->calls[way], jumps = calls - sums->consecutive[way];
    if (jumps <= 0 || !weir_series_is_random(series, view.level, way) ||
        weir_series_is_reshaped(series, way))
        return (struct weir_claim){0};
    struct weir_costs costs = weir_costs_of(series, view.level, way);
    /* Where bytes came more slowly than a disk gives them in order, the rest was positioning. */
    double bytes = (double)sums->bytes[way];
    double moving = fmin(costs.byte * bytes, weir_sums_wall(sums, bytes / ORDERED_RATE));
    double waste =
        costs.call * (double)calls + (series->is_remote ? 0 : costs.byte * bytes - moving);
    double seeks =
        weir_sums_wall(sums, sums->seconds[WEIR_TASK_METADATA]) *
        (weir_series_is_random(series, view.level, way == WEIR_READ ? WEIR_WRITE : WEIR_READ)
             ? weir_mean(calls, weir_both_ways(sums->calls))
             : 1);
    bool mostly_seeks = (double)sums->seeks / 100 > (double)sums->opens + (double)sums->stats;
    return (struct weir_claim){.seconds =
                                   waste * weir_mean(jumps, calls) + (mostly_seeks ? seeks : 0),
                               .count = jumps,
                               .bytes = sums->bytes[way],
                               .base = calls};
}

static const char *change_for(enum weir_layer layer, enum weir_direction way)
{
    switch (layer) {
    case WEIR_LAYER_NETCDF:
    case WEIR_LAYER_PNETCDF:
        return "Go through each variable in the order of its dimensions, in large slabs.";
    case WEIR_LAYER_HDF5:
        return "Go through the dataset in stored order, or join the pieces in one selection with "
               "H5Sselect_hyperslab and H5S_SELECT_OR.";
    case WEIR_LAYER_MPIIO:
        return "Sort the offsets into an MPI_Type_create_hindexed, set that as the view, and make "
               "one collective call.";
    default:
        return way == WEIR_READ
                   ? "Sort the reads by offset and join neighbours, or read the file once into "
                     "memory (or mmap it) and pick from there."
                   : "Put the data in order in memory and write it from start to end, in large "
                     "pieces.";
    }
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    finding->text = weir_inquiry_text(
        inquiry, "%s of %s %s of %s jumped to another place in the file, for %s on average.",
        weir_format_share(weir_mean(claim->count, claim->base)).text,
        weir_format_count(claim->base).text, weir_calls_word(view.way), claim->where,
        weir_format_bytes(weir_mean(claim->bytes, claim->base)).text);
    const struct weir_sums *sums = &claim->series->at[view.level];
    bool rewrites =
        view.way == WEIR_WRITE && sums->bytes[WEIR_WRITE] / 2 > sums->extent[WEIR_WRITE];
    if (rewrites && (claim->layer == WEIR_LAYER_HDF5 || claim->layer == WEIR_LAYER_NETCDF))
        finding->change = "The library writes the same places again and again: flush the file only "
                          "at checkpoints, and write whole chunks.";
    else
        finding->change = change_for(claim->layer, view.way);
    return true;
}

bool weir_find_random_access(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant claimant = {assess, word, LEAST_JUMPS, .is_symptom = true};
    return weir_claims_report_each(inquiry, &claimant, error);
}
