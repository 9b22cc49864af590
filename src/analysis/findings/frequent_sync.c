/* Syncs, or flushes of a stream, with little written between them. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

#include <math.h>

enum { LEAST_SYNCS = 16, LEAST_FLUSHES = 1000, LOCAL_BUFFER = 4096 };

/* Syncing after this much costs little more than writing it out must. */
enum { AMPLE = 16 * WEIR_MIB };

/* One that takes less has reached no device, and the time is that of the writes. */
#define QUICKEST_SYNC 1e-5

static struct weir_claim assess_syncs(const struct weir_inquiry *inquiry,
                                      const struct weir_series *series, struct weir_view view)
{
    const struct weir_sums *sums = &series->at[view.level];
    /* A stream is synced through its descriptor. */
    int64_t bytes = sums->bytes[WEIR_WRITE];
    weir_add_count(&bytes, series->at[WEIR_AT_STDIO].bytes[WEIR_WRITE]);
    /* Each rank keeps one sync, and one for each ample amount. */
    double ranks =
        series->rank >= 0 ? 1 : fmin((double)sums->users, (double)inquiry->study->summary.ranks);
    double saved = (double)sums->syncs - fmax(ranks, (double)bytes / AMPLE);
    if (ranks > 1 && (double)sums->syncs < 4 * ranks)
        return (struct weir_claim){0};
    if (sums->syncs == 1 && ranks <= 1 && bytes < WEIR_MIB)
        saved = 1; /* it may be one of many files with unlike names */
    if (series->is_in_memory || sums->seconds[WEIR_WRITE] < QUICKEST_SYNC * (double)sums->syncs)
        return (struct weir_claim){0};
    return (struct weir_claim){.seconds = saved * weir_costs_of(series, view.level, view.way).sync,
                               .count = sums->syncs,
                               .bytes = bytes};
}

static struct weir_claim assess_flushes(const struct weir_inquiry *inquiry,
                                        const struct weir_series *series, struct weir_view view)
{
    (void)inquiry;
    const struct weir_sums *sums = &series->at[view.level];
    int64_t bytes = sums->bytes[WEIR_WRITE];
    /* A flush with nothing to write is free, and a full buffer is written in any case. */
    int64_t flushes =
        sums->flushes < sums->calls[WEIR_WRITE] ? sums->flushes : sums->calls[WEIR_WRITE];
    double kept = fmax((double)bytes / LOCAL_BUFFER, (double)sums->opens);
    if ((double)flushes < 4 * kept || series->at[WEIR_AT_POSIX].syncs > flushes / 2)
        return (struct weir_claim){0};
    double wall = weir_sums_wall(sums, sums->seconds[WEIR_WRITE]);
    return (struct weir_claim){.seconds = flushes ? wall * (1 - kept / (double)flushes) : 0,
                               .count = flushes,
                               .bytes = bytes};
}

static const char *change_for(enum weir_layer layer)
{
    switch (layer) {
    case WEIR_LAYER_NETCDF:
        return "Call nc_sync only at checkpoints, and leave NC_SHARE out.";
    case WEIR_LAYER_HDF5:
        return "Call H5Fflush only at checkpoints.";
    case WEIR_LAYER_PNETCDF:
        return "Call ncmpi_sync only at checkpoints, and leave NC_SHARE out.";
    case WEIR_LAYER_MPIIO:
        return "Call MPI_File_sync only at checkpoints; MPI_File_close syncs too.";
    case WEIR_LAYER_STDIO:
        return "Call fflush only where a reader needs the data, such as once a second.";
    default:
        return "Call fsync once for a batch or a checkpoint, or syncfs after the last of many "
               "files; in a database, commit many rows at once.";
    }
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    finding->text = weir_inquiry_text(
        inquiry, "There were %s %s of %s, one for every %s written.",
        weir_format_count(claim->count).text, view.level == WEIR_AT_STDIO ? "flushes" : "syncs",
        claim->where, weir_format_bytes(weir_mean(claim->bytes, claim->count)).text);
    finding->change = change_for(claim->layer);
    return true;
}

bool weir_find_frequent_sync(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant syncs = {assess_syncs, word, LEAST_SYNCS,
                                               .is_symptom = false};
    static const struct weir_claimant flushes = {assess_flushes, word, LEAST_FLUSHES,
                                                 .is_symptom = false};
    return weir_claims_report(inquiry, &syncs,
                              (struct weir_view){.level = WEIR_AT_POSIX, .way = WEIR_WRITE},
                              error) &&
           weir_claims_report(inquiry, &flushes,
                              (struct weir_view){.level = WEIR_AT_STDIO, .way = WEIR_WRITE}, error);
}
