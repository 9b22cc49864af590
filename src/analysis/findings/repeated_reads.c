/* The same bytes read again and again, by one rank or by many. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

#include <math.h>

enum { LEAST_EXCESS = WEIR_MIB };
enum variant { BY_ONE, BY_MANY };

#define LEAST_TIMES 1.9

/* The bytes that a rank can be asked to keep. */
#define MOST_KEPT 0x1p35

/* Bytes a second at which one rank could read a file and send it to the rest. */
#define BROADCAST_RATE (1024.0 * WEIR_MIB)

static struct weir_claim assess(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view)
{
    const struct weir_sums *sums = &series->at[view.level], *mpiio = &series->at[WEIR_AT_MPIIO];
    int64_t read = sums->bytes[WEIR_READ], fresh = sums->extent[WEIR_READ];
    /* MPI-IO reads for its own ends when it sieves, and what was written anew is new. */
    bool is_sieved = weir_both_ways(mpiio->calls) > 0 && view.level == WEIR_AT_POSIX &&
                     (mpiio->lacks_bytes || read / 2 > mpiio->bytes[WEIR_READ]);
    if (fresh <= 0 || is_sieved || weir_series_is_folded(series) ||
        weir_series_is_python(inquiry, series))
        return (struct weir_claim){0};
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++)
        if (series->at[level].bytes[WEIR_WRITE] > fresh)
            fresh = series->at[level].bytes[WEIR_WRITE];
    double times = weir_mean(read, fresh);
    double readers = fmax(weir_mean(sums->data_users, sums->data_files), 1);
    enum variant variant = times / readers >= LEAST_TIMES ? BY_ONE : BY_MANY;
    if (times < LEAST_TIMES || (int)variant != view.variant)
        return (struct weir_claim){0};
    double wall = weir_sums_wall(sums, sums->seconds[WEIR_READ]);
    double needed = variant == BY_ONE ? wall * readers / times
                                      : fmax(wall / times, (double)fresh / BROADCAST_RATE);
    return (struct weir_claim){
        .seconds = wall - needed, .count = read - fresh, .bytes = read, .base = fresh};
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    finding->text = weir_inquiry_text(
        inquiry, "%s was read from %s, which is %.0f times the %s there was to read.",
        weir_format_bytes((double)claim->bytes).text, claim->where,
        weir_mean(claim->bytes, claim->base), weir_format_bytes((double)claim->base).text);
    if ((double)claim->base >
        MOST_KEPT * (double)(view.variant == BY_ONE ? inquiry->study->summary.ranks : 1))
        finding->change = "It may not fit in memory: do all the work on each part while it is "
                          "there, or copy the data to the nodes' own disks first.";
    else if (view.variant == BY_MANY)
        finding->change = "Read it on one rank, and send it to the others with MPI_Bcast.";
    else if (claim->layer == WEIR_LAYER_HDF5)
        finding->change = "Keep what H5Dread gave, or make the cache of H5Pset_chunk_cache hold "
                          "all the chunks that are in use.";
    else if (claim->layer == WEIR_LAYER_NETCDF)
        finding->change = "Keep what was read, or make the cache of nc_set_var_chunk_cache hold "
                          "all the chunks that are in use.";
    else
        finding->change = "Read it once and keep it in memory, or map it with mmap.";
    return true;
}

bool weir_find_repeated_reads(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant claimant = {assess, word, LEAST_EXCESS, .is_symptom = true};
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++)
        for (int variant = BY_ONE; variant <= BY_MANY; variant++)
            if (!weir_claims_report(
                    inquiry, &claimant,
                    (struct weir_view){.level = level, .way = WEIR_READ, .variant = variant},
                    error))
                return false;
    return true;
}
