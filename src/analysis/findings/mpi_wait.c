/* Ranks that wait in MPI: for some that have more to compute, or for each other in turn. */
#include "analysis/findings/messages.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>

/* Ranks with equal work differ by a few percent from noise alone. */
#define LEAST_IMBALANCE 0.05
#define LEAST_TURN_TAKING 0.1
#define SLOW_BYTES_PER_SECOND 100e6

static double computing(const struct weir_study *study, const struct weir_rank *rank)
{
    double life = rank->lifetime > 0 ? rank->lifetime : study->summary.wall_seconds;
    return fmax(life - rank->mpi_seconds - weir_rank_seconds(study, rank), 0);
}

/* Those that are nearer to the slowest than to the mean. */
static const char *late_ranks(struct weir_study *study, double threshold, size_t *count)
{
    int64_t *late = calloc(study->ranks.each.count, sizeof *late);
    study->prose.lacks_memory |= !late;
    *count = 0;
    for (size_t i = 0; late && i < study->ranks.each.count; i++) {
        const struct weir_rank *rank = &study->ranks.each.items[i];
        if (weir_rank_communicates(rank) && computing(study, rank) >= threshold)
            late[(*count)++] = rank->rank;
    }
    const char *list = late ? weir_study_rank_list(study, late, *count) : "";
    free(late);
    return list;
}

static const char *chiefly_in(struct weir_inquiry *inquiry, const char *site)
{
    return site ? weir_inquiry_text(inquiry, ", chiefly in %s", site) : "";
}

static bool find_imbalance(struct weir_inquiry *inquiry)
{
    struct weir_study *study = inquiry->study;
    const struct weir_rank *slowest = NULL;
    double count = 0, work = 0, waiting = 0;
    for (size_t i = 0; i < study->ranks.each.count; i++) {
        const struct weir_rank *rank = &study->ranks.each.items[i];
        if (!weir_rank_communicates(rank))
            continue;
        count++;
        work += computing(study, rank);
        waiting += weir_rank_waiting(study, rank);
        if (!slowest || computing(study, rank) > computing(study, slowest))
            slowest = rank;
    }
    if (!slowest || count < 2)
        return false;
    double most = computing(study, slowest), mean = work / count;
    struct weir_finding finding =
        weir_finding_of(fmin(most - mean, waiting / count - weir_rank_waiting(study, slowest)));
    /* A Darshan log does not tell each rank's part in a shared file, which may be all of it. */
    if (study->summary.io.is_estimate)
        finding.seconds -= weir_stack_seconds(&study->ranks.common);
    if (finding.seconds < LEAST_IMBALANCE * study->summary.wall_seconds)
        return false;
    size_t late;
    const char *who = late_ranks(study, (most + mean) / 2, &late);
    finding.rank = slowest->rank;
    finding.site = weir_study_chief_site(study);
    finding.text = weir_inquiry_text(
        inquiry, "The other ranks wait for %s, which compute%s %s against a mean of %s%s.", who,
        late == 1 ? "s for" : " for up to", weir_format_duration(most).text,
        weir_format_duration(mean).text,
        finding.site ? weir_inquiry_text(inquiry, "; they wait chiefly in %s", finding.site) : "");
    finding.change = weir_inquiry_text(
        inquiry,
        "Move work from %s to the others. If the work is already even, see that %s not share a "
        "core or sit on a slow node: mpiexec --bind-to core.",
        who, late == 1 ? "it does" : "they do");
    weir_inquiry_report(inquiry, finding);
    return true;
}

/* What even the busiest rank spends in MPI beyond a slow network's time for its calls and bytes. */
static void find_turn_taking(struct weir_inquiry *inquiry)
{
    struct weir_study *study = inquiry->study;
    double idle = study->summary.wall_seconds;
    for (size_t i = 0; i < study->ranks.each.count; i++) {
        const struct weir_rank *rank = &study->ranks.each.items[i];
        if (weir_rank_communicates(rank))
            idle = fmin(idle, fmin(rank->exchange.seconds, rank->mpi_seconds) -
                                  (double)rank->exchange.calls * WEIR_SLOW_MESSAGE_SECONDS -
                                  (double)rank->exchange.bytes / SLOW_BYTES_PER_SECOND);
    }
    if (idle < LEAST_TURN_TAKING * study->summary.wall_seconds)
        return;
    struct weir_finding finding = weir_finding_of(idle);
    finding.site = weir_study_chief_site(study);
    finding.text = weir_inquiry_text(
        inquiry,
        "Ranks take turns at being late: each waits at least %s longer than its messages "
        "need%s.",
        weir_format_duration(idle).text, chiefly_in(inquiry, finding.site));
    finding.change = "Even out the work within each step, drop barriers that nothing needs, and "
                     "compute while MPI_Isend, MPI_Irecv or MPI_Iallreduce run. Give each rank a "
                     "core of its own.";
    weir_inquiry_report(inquiry, finding);
}

bool weir_find_mpi_wait(struct weir_inquiry *inquiry, struct weir_error *error)
{
    (void)error;
    const struct weir_summary *summary = &inquiry->study->summary;
    /* In a job that hung, every rank waits to the end. */
    if (summary->ranks > 1 && inquiry->study->has_mpi_times && !find_imbalance(inquiry) &&
        !summary->is_unfinished && summary->call_count)
        find_turn_taking(inquiry);
    return true;
}
