/* Learns the process's rank, and pauses counting when the program asks. */
#include "layers/mpi/session.h"

#include "layers/mpi/gather.h"
#include "layers/mpi/seats.h"

/* The latest session, which stands in for the world in a program that has none. */
static weir_handle session;

bool weir_mpi_world_group(weir_handle *group)
{
    int initialised = 0, finalised = 0;
    if (weir_mpi_ask(Initialized, &initialised) && initialised &&
        weir_mpi_ask(Finalized, &finalised) && !finalised)
        return weir_mpi_ask(Comm_group, weir_mpi.constants[WEIR_MPI_COMM_WORLD], group);
    return session && weir_mpi_ask(Group_from_session_pset, session, "mpi://WORLD", group);
}

bool weir_session_begin(struct weir_session *event)
{
    if (event->starting)
        weir_process_wake();
    if (!weir_guard_begin(&event->call))
        return false;
    if (event->makes_world)
        weir_gather_enlist();
    weir_process.mpi_starting = event->starting;
    weir_process.mpi_ending = event->ending;
    weir_process.image->aborted |= event->aborting;
    if (event->ending && event->session && weir_mpi_handle_at(event->session, 0) == session)
        session = 0;
    return true;
}

void weir_mpi_session(struct weir_session *event, intptr_t result)
{
    (void)result;
    weir_process.mpi_starting = weir_process.mpi_ending = false;
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (thread)
        weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

void weir_mpi_initialised(struct weir_session *event, intptr_t result)
{
    weir_handle world = 0;
    if (result == 0 && weir_thread_self() && weir_mpi_world_group(&world)) {
        int rank, ranks;
        if (weir_mpi_ask(Group_rank, world, &rank) && weir_mpi_ask(Group_size, world, &ranks)) {
            weir_process.image->rank = rank;
            weir_process.image->ranks = ranks;
            weir_seats_start();
            weir_gather_arm();
        }
        (void)weir_mpi_ask(Group_free, &world);
        weir_mpi_learn_counts();
    }
    weir_mpi_session(event, result);
}

void weir_mpi_session_made(struct weir_session *event, intptr_t result)
{
    if (result == 0 && !session)
        session = weir_mpi_handle_at(event->session, 0);
    weir_mpi_initialised(event, result);
}

/* The call itself always counts. Level 2 asks for a flush, and the spool needs none. */
void weir_mpi_controlled(struct weir_session *event, intptr_t result)
{
    bool paused = event->level == 2 ? weir_process.paused : event->level == 0;
    weir_process.paused = false;
    weir_mpi_session(event, result);
    weir_process.paused = paused;
    weir_process.image->paused |= paused;
}
