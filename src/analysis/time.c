/* The time in I/O of the slowest rank or process, and of the mean one. */
#include "analysis/amount.h"
#include "analysis/study.h"
#include "weir/format.h"

#include <math.h>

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

static double rank_seconds(const struct weir_study *study, const struct weir_rank *rank)
{
    struct weir_stack stack = rank->stack;
    weir_stack_merge(&stack, &study->ranks.common);
    double on_files = weir_stack_seconds(&stack);
    if (!study->has_process_times)
        return on_files;
    /* A process's own figure includes MPI's support files, and that of the files does not. */
    return study->summary.support.seconds > 0 ? fmin(rank->io_seconds, on_files) : rank->io_seconds;
}

/* Each of these returns how many the mean is over. */
static int64_t offer_ranks(struct weir_study *study)
{
    const struct weir_ranks *ranks = &study->ranks;
    int64_t seen = (int64_t)ranks->each.count, unseen = study->summary.ranks - seen;
    for (int64_t i = 0; i < seen; i++) {
        const struct weir_rank *rank = &ranks->each.items[i];
        offer(study, study->summary.is_mpi ? rank->rank : WEIR_UNKNOWN, NULL,
              capped(study, rank_seconds(study, rank)));
    }
    /* With a process table, a rank that left nothing is missing; without one, it was idle. */
    if (study->has_process_times || unseen <= 0)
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
static bool lacks_timers(const struct weir_summary *summary)
{
    double seconds = WEIR_UNKNOWN;
    for (size_t i = 0; i < summary->layer_count; i++)
        for (int task = 0; task < WEIR_TASKS; task++)
            weir_add_seconds(&seconds, summary->layers[i].seconds[task]);
    return summary->layer_count > 0 && seconds < 0;
}

void weir_study_time(struct weir_study *study)
{
    struct weir_summary *summary = &study->summary;
    struct weir_summary_time *io = &summary->io;
    io->is_estimate = !study->has_process_times;
    io->slowest = WEIR_UNKNOWN;
    io->slowest_seconds = WEIR_UNKNOWN;
    int64_t count = 0;
    if (study->has_process_times && !summary->is_mpi)
        count = offer_processes(study);
    else if (study->has_process_times || !lacks_timers(summary))
        count = offer_ranks(study);
    if (count == 0)
        io->total_seconds = WEIR_UNKNOWN;
    io->mean_seconds = weir_ratio(io->total_seconds, (double)count);
    io->slowest_share = weir_ratio(io->slowest_seconds, summary->wall_seconds);
    io->mean_share = weir_ratio(io->mean_seconds, summary->wall_seconds);
}
