/* Splits the wall time into computing, MPI, I/O and metadata, for the slowest rank and the mean. */
#include "analysis/scan.h"
#include "analysis/study.h"
#include "weir/format.h"

#include <math.h>
#include <string.h>

#define MOST_OF_THE_RUN 0.8

struct autoperf_row {
    double seconds;
    struct weir_study *study;
};

static bool take_autoperf(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    const struct autoperf_row *row = context;
    if (row->seconds < 0 || weir_cursor_rank(cursor) < 0)
        return true;
    struct weir_rank *rank = weir_ranks_find(&row->study->ranks, weir_cursor_rank(cursor), error);
    if (rank)
        rank->mpi_seconds += row->seconds;
    row->study->has_mpi_times = true;
    return rank;
}

bool weir_study_autoperf(struct weir_study *study, struct weir_error *error)
{
    static const struct weir_field fields[] = {WEIR_FIELD("TOTAL_COMM_TIME", autoperf_row, seconds),
                                               {0}};
    struct autoperf_row row = {.study = study};
    struct weir_scan scan = {"APMPI", "MPI_", WEIR_RECORDS, fields, &row, take_autoperf, &row};
    return weir_scan_run(study->log, &scan, error);
}

/* The parts are cut to fit the wall time, I/O first. */
static void split(const struct weir_study *study, const struct weir_rank *rank,
                  double seconds[WEIR_PARTS])
{
    struct weir_stack stack = rank->stack;
    weir_stack_merge(&stack, &study->ranks.common);
    double wall = study->summary.wall_seconds, io = fmin(weir_rank_seconds(study, rank), wall);
    seconds[WEIR_PART_METADATA] = io * weir_stack_share(&stack, WEIR_TASK_METADATA);
    seconds[WEIR_PART_IO] = io - seconds[WEIR_PART_METADATA];
    seconds[WEIR_PART_MPI] = fmin(rank->mpi_seconds, wall - io);
    seconds[WEIR_PART_COMPUTING] = wall - io - seconds[WEIR_PART_MPI];
}

/* The rank that the others wait for is the one that waits least itself. In a job of several worlds,
 * neither is it one that is gone. */
double weir_rank_waiting(const struct weir_study *study, const struct weir_rank *rank)
{
    const struct weir_stack *stack = &rank->stack;
    double seconds = rank->mpi_seconds + rank->enclosed_seconds;
    if (rank->has_process)
        seconds += fmax(weir_tasks_total(stack->layers[WEIR_LAYER_MPIIO]) -
                            weir_tasks_total(stack->beneath),
                        0);
    return seconds + (study->worlds > 1 ? study->summary.wall_seconds - rank->lifetime : 0);
}

static void note_idle_time(struct weir_study *study)
{
    double longest = 0, wall = study->summary.wall_seconds;
    for (size_t i = 0; i < study->ranks.each.count; i++)
        longest = fmax(longest, study->ranks.each.items[i].lifetime);
    if (longest > 0 && longest < MOST_OF_THE_RUN * wall && wall - longest >= 1)
        weir_study_note(
            study, "outside-ranks",
            "No rank ran for more than %s of the job's %s. The rest counts as computing.",
            weir_format_duration(longest).text, weir_format_duration(wall).text);
}

void weir_study_split(struct weir_study *study)
{
    struct weir_summary *summary = &study->summary;
    struct weir_summary_split *result = &summary->split;
    const struct weir_ranks *ranks = &study->ranks;
    result->slowest_rank = WEIR_UNKNOWN;
    result->is_known = summary->wall_seconds > 0 && summary->io.mean_seconds >= 0;
    if (!result->is_known)
        return;
    /* In a Darshan log, ranks with no record of their own have only their part of shared files. */
    int64_t listed = (int64_t)ranks->each.count;
    int64_t count = study->has_process_times && listed ? listed : summary->ranks;
    double least = 0;
    for (int64_t i = 0; i < listed + (count > listed); i++) {
        const struct weir_rank *rank =
            i < listed ? &ranks->each.items[i] : &(struct weir_rank){.rank = WEIR_UNKNOWN};
        double seconds[WEIR_PARTS],
            weight = (double)(i < listed ? 1 : count - listed) / (double)count;
        split(study, rank, seconds);
        double wait = weir_rank_waiting(study, rank);
        bool is_slower =
            wait < least ||
            (wait == least && seconds[WEIR_PART_COMPUTING] < result->slowest[WEIR_PART_COMPUTING]);
        if (i == 0 || (i < listed && is_slower)) {
            least = wait;
            memcpy(result->slowest, seconds, sizeof seconds);
            result->slowest_rank = summary->has_ranks ? rank->rank : WEIR_UNKNOWN;
        }
        for (int part = 0; part < WEIR_PARTS; part++)
            result->mean[part] += seconds[part] * weight;
    }
    if (summary->is_mpi && !study->has_mpi_times)
        result->slowest[WEIR_PART_MPI] = result->mean[WEIR_PART_MPI] = WEIR_UNKNOWN;
    note_idle_time(study);
}
