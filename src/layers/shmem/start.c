/* Makes the PE's number the process's rank. Open MPI's OpenSHMEM never calls MPI_Init. */
#include "layers/shmem/shmem.h"

void weir_shmem_started(struct weir_session *event, intptr_t result)
{
    int (*my_pe)(void) = weir_symbol_next("shmem_my_pe", NULL);
    int (*pes)(void) = weir_symbol_next("shmem_n_pes", NULL);
    if (my_pe && pes && weir_thread_self()) {
        weir_process.image->rank = my_pe();
        weir_process.image->ranks = pes();
    }
    weir_mpi_session(event, result);
}

void weir_shmem_started_threads(struct weir_session *event, intptr_t result)
{
    if ((int)result == 0)
        weir_shmem_started(event, result);
    else
        weir_mpi_session(event, result);
}

/* The call is not the program's, so it has no site; but it has the guard up while it runs. */
bool weir_shmem_exit_begin(struct weir_shmem_exit *event)
{
    struct weir_thread *thread = weir_thread_self();
    if (!thread || thread->mpi.call)
        return false;
    event->call.site = NULL;
    weir_guard_start(thread, &event->call, NULL);
    return weir_process.mpi_ending = true;
}

void weir_shmem_exited(struct weir_shmem_exit *event, intptr_t result)
{
    (void)result;
    weir_process.mpi_ending = false;
    weir_call_stop(&event->call);
    struct weir_thread *thread = weir_thread_self();
    if (thread && event->call.start >= weir_process.started)
        weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}
