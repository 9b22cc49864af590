/* Data spread over so many files that handling the files costs more than moving their bytes. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

#include <math.h>

enum { LEAST_FILES = 200, LOCAL_SMALL = 128 * WEIR_KIB, REMOTE_SMALL = WEIR_MIB };

/* Files that are each opened more often than this are the case of metadata-storm. */
enum { MOST_OPENS = 8 };

static struct weir_claim assess(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view)
{
    (void)view;
    struct weir_claim claim = {0};
    double opens = 0, users = 0;
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++) {
        const struct weir_sums *sums = &series->at[level];
        if (!sums->data_files)
            continue;
        /* Of a folded record only the opens tell how many files it stands for. */
        int64_t opened = sums->opens - sums->duplicates;
        int64_t files = series->marks & WEIR_MARK_OVERFLOW ? opened : sums->data_files;
        claim.count = files > claim.count ? files : claim.count;
        weir_add_count(&claim.bytes, weir_both_ways(sums->bytes));
        weir_add_count(&claim.base, sums->bytes[WEIR_WRITE]);
        opens += (double)opened;
        users += fmax((double)sums->data_users, (double)files);
        /* In one large file, the first call on each would be a part of a larger call. */
        for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
            claim.seconds += weir_costs_of(series, level, way).call *
                             fmin((double)sums->calls[way], (double)files);
    }
    if (!claim.count || opens > MOST_OPENS * users || series->marks & WEIR_MARK_SYSTEM ||
        weir_mean(claim.bytes, claim.count) >= (series->is_remote ? REMOTE_SMALL : LOCAL_SMALL) ||
        weir_series_is_python(inquiry, series))
        return (struct weir_claim){0};
    claim.seconds += weir_series_name_seconds(series);
    return claim;
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    (void)view;
    bool are_written = claim->base >= claim->bytes / 4;
    finding->text =
        weir_inquiry_text(inquiry, "%s files, %s, were each opened to move only %s on average.",
                          weir_format_count(claim->count).text, claim->where,
                          weir_format_bytes(weir_mean(claim->bytes, claim->count)).text);
    if (claim->layer < WEIR_LAYER_MPIIO)
        finding->change = "Keep one file open, and make each of these a group or a record in it.";
    else if (!are_written)
        finding->change = "Pack the files once into an archive or an HDF5 file, and read that.";
    else if (inquiry->study->summary.has_ranks && claim->series->rank < 0)
        finding->change = "Write one shared file with MPI_File_write_at_all, or keep one file open "
                          "on each rank and append to it.";
    else
        finding->change = "Keep one file open and append to it, with an index of offsets; or "
                          "write a tar, HDF5 or SQLite file.";
    return true;
}

bool weir_find_many_small_files(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant claimant = {assess, word, LEAST_FILES, .is_symptom = false};
    return weir_claims_report(inquiry, &claimant, (struct weir_view){.level = WEIR_AT_POSIX},
                              error);
}
