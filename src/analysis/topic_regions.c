/* The topic `regions`: the tree of the program's own timers, with their ranks compared. */
#include "analysis/phrase.h"
#include "analysis/regions.h"
#include "analysis/topic.h"
#include "base/amount.h"
#include "weir/format.h"

#include <inttypes.h>
#include <string.h>

enum {
    CALLS,
    RANKS,
    MEAN,
    LEAST,
    LEAST_RANK,
    MOST,
    MOST_RANK,
    IMBALANCE,
    USER,
    SYSTEM,
    IO_SHARE,
    MPI_SHARE,
    UNFINISHED,
    LEAF,
    NAME,
    DEPTH,
    BY_RANK
};

static const struct weir_column columns[] = {
    [CALLS] = {"calls", "Calls", WEIR_COLUMN_COUNT},
    [RANKS] = {"ranks", "Ranks", WEIR_COLUMN_COUNT},
    [MEAN] = {"mean_seconds", "Mean", WEIR_COLUMN_SECONDS},
    [LEAST] = {"least_seconds", "Least", WEIR_COLUMN_SECONDS},
    [LEAST_RANK] = {"least_rank", "on", WEIR_COLUMN_NUMBER},
    [MOST] = {"most_seconds", "Most", WEIR_COLUMN_SECONDS},
    [MOST_RANK] = {"most_rank", "on", WEIR_COLUMN_NUMBER},
    [IMBALANCE] = {"imbalance", "Imbalance", WEIR_COLUMN_SHARE},
    [USER] = {"user_share", "User", WEIR_COLUMN_SHARE},
    [SYSTEM] = {"system_share", "System", WEIR_COLUMN_SHARE},
    [IO_SHARE] = {"io_share", "I/O", WEIR_COLUMN_SHARE},
    [MPI_SHARE] = {"mpi_share", "MPI", WEIR_COLUMN_SHARE},
    [UNFINISHED] = {"unfinished", "Unfinished", WEIR_COLUMN_COUNT},
    [LEAF] = {"leaf", "Region", WEIR_COLUMN_TEXT},
    [NAME] = {"name", NULL, WEIR_COLUMN_TEXT},
    [DEPTH] = {"depth", NULL, WEIR_COLUMN_NUMBER},
    [BY_RANK] = {"by_rank", NULL, WEIR_COLUMN_JSON},
    {0},
};

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct weir_regions *regions = table->state;
    if (!weir_regions_read(table->log, regions, error))
        return false;
    table->row_count = regions->branches.count;
    if (regions->unfinished)
        weir_prose_note(
            &table->prose, "unfinished-regions",
            "%s cut short by the end of a process. That time counts, but not as user "
            "or system time.",
            weir_prose_count(&table->prose, regions->unfinished, "interval was", "intervals were"));
    if (regions->misuses)
        weir_prose_note(&table->prose, "misused-regions",
                        "%s wrong or past a limit; the functions' results tell which. A region "
                        "that was refused counts toward the one around it.",
                        weir_prose_count(&table->prose, regions->misuses, "begin or end was",
                                         "begins or ends were"));
    return true;
}

/* Whole nanoseconds with an exponent, because printf's decimal point follows the locale. */
static const char *ranks_json(const struct weir_region_share *shares, size_t count,
                              struct weir_prose *prose)
{
    static const char *const keys[] = {"elapsed", "user", "system", "io", "mpi"};
    struct weir_phrase json = {0};
    for (const struct weir_region_share *share = shares; share < shares + count; share++) {
        weir_phrase_add(&json, "%s{\"rank\":%" PRId64 ",\"calls\":%" PRId64,
                        share == shares ? "[" : ",", share->rank, share->calls);
        for (int i = 0; i < WEIR_REGION_TIMES; i++)
            weir_phrase_add(
                &json, share->seconds[i] < 0 ? ",\"%s_seconds\":null" : ",\"%s_seconds\":%.0fe-9",
                keys[i], share->seconds[i] * 1e9);
        weir_phrase_add(&json, "}");
    }
    weir_phrase_add(&json, "]");
    return weir_phrase_keep(&json, prose);
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct weir_regions *regions = table->state;
    const struct weir_branch *branch = &regions->branches.items[index];
    const struct weir_region_share *shares = regions->shares.items + branch->first;
    const struct weir_region_share *least = shares, *most = shares;
    struct weir_region_share sum = {0};
    for (const struct weir_region_share *share = shares; share < shares + branch->ranks; share++) {
        weir_add_count(&sum.calls, share->calls);
        weir_add_count(&sum.unfinished, share->unfinished);
        for (int i = 0; i < WEIR_REGION_TIMES; i++)
            weir_add_seconds(&sum.seconds[i], share->seconds[i]);
        least = *share->seconds < *least->seconds ? share : least;
        most = *share->seconds > *most->seconds ? share : most;
    }
    double mean = *sum.seconds / (double)branch->ranks;
    cells[CALLS] = weir_integer_cell(sum.calls);
    cells[MEAN] = weir_real_cell(mean);
    if (weir_log_ranks(table->log) > 1) {
        cells[RANKS] = weir_integer_cell((int64_t)branch->ranks);
        cells[LEAST] = weir_real_cell(*least->seconds);
        cells[LEAST_RANK] = weir_integer_cell(least->rank);
        cells[MOST] = weir_real_cell(*most->seconds);
        cells[MOST_RANK] = weir_integer_cell(most->rank);
        cells[IMBALANCE] = weir_real_cell(*most->seconds > mean ? 1 - mean / *most->seconds : 0);
    }
    for (int i = 1; i < WEIR_REGION_TIMES; i++)
        cells[USER + i - 1] = weir_real_cell(weir_ratio(sum.seconds[i], *sum.seconds));
    if (sum.unfinished)
        cells[UNFINISHED] = weir_integer_cell(sum.unfinished);
    cells[LEAF] = weir_text_cell(branch->depth ? strrchr(branch->name, '/') + 1 : branch->name);
    cells[NAME] = weir_text_cell(branch->name);
    cells[DEPTH] = weir_integer_cell((int64_t)branch->depth);
    cells[BY_RANK] = weir_text_cell(ranks_json(shares, branch->ranks, &table->scratch));
    table->row.depth = branch->depth;
}

const struct weir_topic weir_topic_regions = {
    .name = "regions",
    .description = "The program's own timers, compared across ranks.",
    .absence = "The log has no regions. A program names them with <weir/weir.h>.",
    .columns = columns,
    .state_size = sizeof(struct weir_regions),
    .load = load,
    .fill = fill,
    .release = weir_regions_free,
};
