/* Reads the process table. */
#include "analysis/scan.h"
#include "analysis/study.h"
#include "base/amount.h"
#include "base/error.h"

#include <math.h>
#include <string.h>

static const struct weir_field fields[] = {
    WEIR_FIELD("PARENT", weir_process, parent),
    WEIR_FIELD("PID", weir_process, pid),
    WEIR_FIELD("ROLE", weir_process, role),
    WEIR_FIELD("ENDING", weir_process, ending),
    WEIR_FIELD("STATUS", weir_process, status),
    WEIR_FIELD("CALL", weir_process, call),
    WEIR_FIELD("CALL_FILE", weir_process, call_file),
    WEIR_FIELD("CALL_PEERS", weir_process, call_peers),
    WEIR_FIELD("UNSEEN_BYTES_READ", weir_process, unseen[WEIR_READ]),
    WEIR_FIELD("UNSEEN_BYTES_WRITTEN", weir_process, unseen[WEIR_WRITE]),
    WEIR_FIELD("UNSEEN_PROGRAM", weir_process, unseen_program),
    WEIR_FIELD("UNSEEN_CAUSE", weir_process, unseen_cause),
    WEIR_FIELD("FOLDED_CALLS", weir_process, folded_calls),
    WEIR_FIELD("LOST_CALLS", weir_process, lost_calls),
    WEIR_FIELD("F_START_TIMESTAMP", weir_process, start),
    WEIR_FIELD("F_END_TIMESTAMP", weir_process, end),
    WEIR_FIELD("F_CALL_TIMESTAMP", weir_process, call_start),
    WEIR_FIELD("F_STUCK_TIME", weir_process, stuck_seconds),
    WEIR_FIELD("F_IO_TIME", weir_process, io_seconds),
    WEIR_FIELD("F_IO_THREAD_TIME", weir_process, thread_seconds),
    WEIR_FIELD("F_MPI_TIME", weir_process, mpi_seconds),
    WEIR_FIELD("F_MPI_THREAD_TIME", weir_process, mpi_thread_seconds),
    WEIR_FIELD("PAUSED", weir_process, paused),
    WEIR_FIELD("F_PIPE_TIME", weir_process, pipe_seconds),
    {0},
};

struct reading {
    struct weir_process row;
    struct weir_study *study;
};

bool weir_process_is_rank(const struct weir_process *process)
{
    return strcmp(process->role, "rank") == 0;
}

bool weir_process_is_launcher(const struct weir_process *process)
{
    return strcmp(process->role, "launcher") == 0;
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_study *study = reading->study;
    struct weir_process *process = weir_vector_add(&study->processes, 1);
    if (!process)
        return weir_fail_memory(error);
    *process = reading->row;
    weir_scan_keep_texts(fields, process, &study->prose);
    const char *command = weir_log_find_name(study->log, weir_cursor_id(cursor));
    process->command = command ? command : "";
    process->rank = weir_cursor_rank(cursor) < 0 ? 0 : weir_cursor_rank(cursor);
    /* A parent comes before its children. */
    const struct weir_process *parent = (uint64_t)process->parent < study->processes.count - 1
                                            ? &study->processes.items[process->parent]
                                            : NULL;
    process->is_outside = !weir_process_is_rank(process) && (!parent || parent->is_outside);
    /* Threads' waits are added up in the log. */
    if (process->end > process->start)
        process->pipe_seconds = fmin(process->pipe_seconds, process->end - process->start);
    study->has_launcher |= weir_process_is_launcher(process);
    if (weir_process_is_launcher(process))
        return true;

    struct weir_rank *rank = weir_ranks_find(&study->ranks, process->rank, error);
    if (!rank)
        return false;
    rank->is_measured = true;
    if (weir_process_is_rank(process)) {
        rank->has_process = true;
        weir_add_seconds(&rank->lifetime, process->end - process->start);
        rank->enclosed_seconds -= fmax(process->mpi_thread_seconds, 0);
        weir_add_seconds(&rank->mpi_seconds, process->mpi_seconds);
        weir_add_seconds(&study->summary.split.mpi_total_seconds, process->mpi_seconds);
        weir_add_seconds(&study->summary.split.mpi_thread_seconds, process->mpi_thread_seconds);
        study->has_mpi_times |= process->mpi_seconds >= 0;
    }
    rank->longest_worker = fmax(rank->longest_worker, process->io_seconds);
    weir_add_seconds(&study->summary.io.thread_seconds, process->thread_seconds);
    weir_add_count(&study->summary.processes, 1);
    study->has_process_times |= process->io_seconds >= 0;
    return true;
}

bool weir_study_processes(struct weir_study *study, struct weir_error *error)
{
    struct reading reading = {.study = study};
    struct weir_scan scan = {"PROCESS",    "PROCESS_", WEIR_RECORDS, fields,
                             &reading.row, take_row,   &reading};
    return weir_scan_run(study->log, &scan, error);
}
