/* Opens, inquiries and failed searches far beyond what moving the data needs. */
#include "analysis/findings/claim.h"
#include "weir/format.h"

#include <math.h>

/* A rank may well make NEEDED calls on a file that it reads or writes. */
enum { LEAST_CALLS = 1000, NEEDED = 8 };

/* Every compiler and shell searches the system's folders, and its user can do little about it. */
enum { LEAST_SYSTEM_CALLS = 20000 };
#define LEAST_SYSTEM_SHARE 0.25

/* Any script that imports NumPy makes a few thousand calls, in milliseconds on a local disk. */
enum { MANY_IMPORT_CALLS = 10000 };
#define SLOW_IMPORTS 0.1 /* seconds */

enum variant { OWN, IMPORTS, SYSTEM, VARIANTS };

/* The claim's `base` is the calls that failed, and its `bytes` those that changed a name. */
static struct weir_claim assess(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view)
{
    enum variant variant = weir_series_is_python(inquiry, series) ? IMPORTS
                           : series->marks & WEIR_MARK_SYSTEM     ? SYSTEM
                                                                  : OWN;
    struct weir_claim claim = {.base = series->at[WEIR_AT_META].failures,
                               .bytes = series->at[WEIR_AT_META].changes};
    double needed = 0;
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_META; level++) {
        const struct weir_sums *sums = &series->at[level];
        int64_t opens = sums->opens - sums->duplicates;
        const int64_t calls[] = {opens, sums->stats, sums->inquiries, sums->changes,
                                 sums->failures};
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
            weir_add_count(&claim.count, calls[i]);
        bool is_crowd = series->marks & WEIR_MARK_OVERFLOW && sums->data_users;
        needed += NEEDED * (double)(is_crowd ? opens : sums->data_users);
    }
    /* Of the ranks that open a shared file, only the aggregators may move its data. */
    needed = fmax(needed, NEEDED * (double)series->at[WEIR_AT_MPIIO].users);
    /* An archive of modules does away with the calls on each. */
    needed = variant == IMPORTS ? 0 : needed;
    if ((int)variant != view.variant || (double)claim.count <= 2 * needed)
        return (struct weir_claim){0};
    claim.seconds = weir_series_name_seconds(series) * (1 - needed / (double)claim.count);
    return claim;
}

static const char *change_for(const struct weir_inquiry *inquiry, const struct weir_claim *claim,
                              enum variant variant)
{
    if (variant == IMPORTS)
        return "Import less (python -X importtime shows what), shorten PYTHONPATH, or put the "
               "modules in one zip file or container image on a local disk.";
    if (variant == SYSTEM && claim->base > claim->count / 10)
        return "Start fewer processes, and shorten PATH, LD_LIBRARY_PATH and other search paths.";
    if (claim->base > claim->count / 2)
        return "List the folder once and remember the answer, shorten the search path, or wait "
               "between polls.";
    if (claim->bytes > claim->count / 3)
        return "Make and remove fewer names: reuse one scratch file, pack small files into an "
               "archive, or keep them on the node's own disk.";
    if (inquiry->study->summary.ranks > 1 && claim->series->rank < 0)
        return "Keep files open between uses, and let one rank ask about them and tell the others "
               "with MPI_Bcast.";
    return "Keep files open between uses, and remember what stat said; readdir and os.scandir "
           "give the type without it.";
}

static bool word(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding)
{
    if (view.variant == SYSTEM &&
        (claim->count < LEAST_SYSTEM_CALLS ||
         claim->seconds < LEAST_SYSTEM_SHARE * inquiry->study->summary.wall_seconds))
        return false;
    if (view.variant == IMPORTS && claim->count < MANY_IMPORT_CALLS &&
        claim->seconds < SLOW_IMPORTS)
        return false;
    finding->text = weir_inquiry_text(
        inquiry, "%s %s opens, stats and other calls on names in %s%s.",
        view.variant == IMPORTS ? "Python's imports made" : "The job made",
        weir_format_count(claim->count).text, claim->where,
        claim->base ? weir_inquiry_text(
                          inquiry, ", of which %s failed",
                          claim->base == claim->count ? "all" : weir_format_count(claim->base).text)
                    : "");
    finding->change = change_for(inquiry, claim, (enum variant)view.variant);
    return true;
}

bool weir_find_metadata_storm(struct weir_inquiry *inquiry, struct weir_error *error)
{
    static const struct weir_claimant claimant = {assess, word, LEAST_CALLS, .is_symptom = false};
    for (int variant = 0; variant < VARIANTS; variant++)
        if (!weir_claims_report(inquiry, &claimant,
                                (struct weir_view){.level = WEIR_AT_POSIX,
                                                   .variant = variant,
                                                   .has_one_cause = variant != OWN},
                                error))
            return false;
    return true;
}
