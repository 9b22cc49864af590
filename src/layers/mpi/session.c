/* Learns the process's rank, and notes which MPI call each thread is in. */
#include "layers/mpi/guard.h"

static bool note(struct weir_call *call)
{
    struct weir_thread *thread = weir_mpi_outermost(call);
    if (thread)
        weir_mpi_begin(thread, call, NULL);
    return thread;
}

static void clear_note(void)
{
    struct weir_thread *thread = weir_thread_self();
    if (thread)
        thread->mpi.call = 0;
}

bool weir_blocking_begin(struct weir_blocking *event)
{
    return note(&event->call);
}

void weir_mpi_returned(struct weir_blocking *event, intptr_t result)
{
    (void)event, (void)result;
    clear_note();
}

bool weir_session_begin(struct weir_session *event)
{
    if (!note(&event->call))
        return false;
    weir_process.mpi_starting = event->starting;
    weir_process.mpi_ending = event->ending;
    weir_process.image->aborted |= event->aborting;
    return true;
}

void weir_mpi_session(struct weir_session *event, intptr_t result)
{
    int rank, ranks;
    weir_handle world = weir_mpi.constants[WEIR_MPI_COMM_WORLD];
    if (event->starting && result == 0 && weir_mpi.comm_rank(world, &rank) == 0 &&
        weir_mpi.comm_size(world, &ranks) == 0) {
        weir_process.image->rank = rank;
        weir_process.image->ranks = ranks;
    }
    weir_process.mpi_starting = weir_process.mpi_ending = false;
    clear_note();
}
