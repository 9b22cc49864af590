/* The time in I/O of the slowest rank or process, and of the mean one. */
#include "analysis/study.h"
#include "base/amount.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>

/* The processes of an MPI job that no rank started. */
struct outside {
    const struct weir_process *busiest;
    double seconds;
};

/* Nobody can spend longer in I/O than the job took, though overlapping timers can say so. */
static double capped(struct weir_study *study, double seconds)
{
    double wall = study->summary.wall_seconds;
    if (wall <= 0 || seconds <= wall)
        return seconds;
    study->is_capped = true;
    return wall;
}

static void offer(struct weir_study *study, int64_t who, const char *command, double seconds)
{
    struct weir_summary_time *io = &study->summary.io;
    if (seconds > io->slowest_seconds || (seconds == io->slowest_seconds && who < io->slowest)) {
        io->slowest = who;
        io->slowest_command = command;
        io->slowest_seconds = seconds;
    }
    io->total_seconds += seconds;
}

/* Processes whose times make one chain. */
static int by_team(const void *first, const void *second)
{
    const struct weir_process *a = *(void *const *)first, *b = *(void *const *)second;
    if (a->is_outside != b->is_outside)
        return a->is_outside - b->is_outside;
    if (a->rank != b->rank)
        return (a->rank > b->rank) - (a->rank < b->rank);
    return weir_process_is_rank(a) - weir_process_is_rank(b);
}

static void measure_team(struct weir_study *study, const struct weir_process **team, size_t count,
                         struct weir_span *spans, struct outside *outside)
{
    const struct weir_process *busiest = team[0];
    for (size_t i = 0; i < count; i++) {
        spans[i] = (struct weir_span){team[i]->start, team[i]->end, team[i]->io_seconds};
        busiest = team[i]->io_seconds > busiest->io_seconds ? team[i] : busiest;
    }
    double seconds = weir_chain_seconds(spans, count);
    size_t number = weir_index_find(&study->ranks.numbers, (uint64_t)busiest->rank);
    if (!busiest->is_outside || !study->summary.has_ranks)
        study->ranks.each.items[number].io_seconds += seconds;
    else if (seconds > outside->seconds)
        *outside = (struct outside){busiest, seconds};
}

/* Gives each rank its own time and that of the processes it started. */
static struct outside measure_teams(struct weir_study *study)
{
    struct outside outside = {0};
    const struct weir_process **workers = calloc(study->processes.count + 1, sizeof(void *));
    struct weir_span *spans = calloc(study->processes.count + 1, sizeof *spans);
    size_t count = 0;
    study->prose.lacks_memory |= !workers || !spans;
    for (size_t i = 0; workers && spans && i < study->processes.count; i++) {
        const struct weir_process *process = &study->processes.items[i];
        if (!weir_process_is_launcher(process) && process->io_seconds > 0)
            workers[count++] = process;
    }
    if (count)
        qsort(workers, count, sizeof(void *), by_team);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_team(&workers[first], &workers[end]) == 0)
            end++;
        measure_team(study, workers + first, end - first, spans, &outside);
    }
    free(workers);
    free(spans);
    return outside;
}

double weir_rank_seconds(const struct weir_study *study, const struct weir_rank *rank)
{
    if (study->has_process_times && rank->is_measured)
        return rank->io_seconds;
    struct weir_stack stack = rank->stack;
    weir_stack_merge(&stack, &study->ranks.common);
    return weir_stack_seconds(&stack);
}

/* Each of these returns how many the mean is over. */
static int64_t offer_ranks(struct weir_study *study)
{
    const struct weir_ranks *ranks = &study->ranks;
    int64_t seen = (int64_t)ranks->each.count, unseen = study->summary.ranks - seen;
    for (int64_t i = 0; i < seen; i++) {
        const struct weir_rank *rank = &ranks->each.items[i];
        offer(study, study->summary.has_ranks ? rank->rank : WEIR_UNKNOWN, NULL,
              capped(study, weir_rank_seconds(study, rank)));
    }
    /* With a process table, a rank that left nothing is missing; without one, it was idle,
     * unless the log is of ranks that died. */
    if (study->has_process_times || unseen <= 0 || weir_origin_is_leftover(study->log))
        return seen;
    double common = capped(study, weir_stack_seconds(&ranks->common));
    study->summary.io.total_seconds += common * (double)unseen;
    study->summary.io.slowest_seconds = fmax(study->summary.io.slowest_seconds, common);
    return study->summary.ranks;
}

static int64_t offer_processes(struct weir_study *study)
{
    int64_t count = 0;
    for (size_t i = 0; i < study->processes.count; i++) {
        const struct weir_process *process = &study->processes.items[i];
        if (weir_process_is_launcher(process) || process->io_seconds < 0)
            continue;
        offer(study, process->pid, process->command, capped(study, process->io_seconds));
        count++;
    }
    return count;
}

/* Whether the log has records of files, and not one known time among them. */
static bool lacks_timers(const struct weir_study *study)
{
    double seconds = WEIR_UNKNOWN;
    bool has_records = false;
    for (const struct weir_summary_layer *layer = study->layers;
         layer < study->layers + WEIR_LAYERS; layer++)
        for (int task = 0; task < WEIR_TASKS && layer->name; task++) {
            weir_add_seconds(&seconds, layer->seconds[task]);
            has_records = true;
        }
    return has_records && seconds < 0;
}

void weir_study_time(struct weir_study *study)
{
    struct weir_summary *summary = &study->summary;
    struct weir_summary_time *io = &summary->io;
    io->is_estimate = !study->has_process_times;
    io->slowest = WEIR_UNKNOWN;
    io->slowest_seconds = WEIR_UNKNOWN;
    int64_t count = 0;
    struct outside outside = measure_teams(study);
    if (study->has_process_times && !summary->has_ranks)
        count = offer_processes(study);
    else if (study->has_process_times || !lacks_timers(study))
        count = offer_ranks(study);
    if (count == 0)
        io->total_seconds = WEIR_UNKNOWN;
    io->mean_seconds = weir_ratio(io->total_seconds, (double)count);
    if (outside.busiest)
        offer(study, outside.busiest->pid, outside.busiest->command,
              capped(study, outside.seconds));
    io->slowest_share = weir_ratio(io->slowest_seconds, summary->wall_seconds);
    io->mean_share = weir_ratio(io->mean_seconds, summary->wall_seconds);
}
