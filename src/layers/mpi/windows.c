/* Counts one-sided transfers at their origin, in the direction that the data moves. */
#include "layers/mpi/windows.h"

#include "layers/mpi/requests.h"

bool weir_remote_begin(struct weir_remote *event)
{
    return weir_guard_begin(&event->call);
}

static struct weir_moved count(struct weir_thread *thread, const struct weir_remote *event)
{
    struct weir_site *site = event->call.site;
    struct weir_comm *window = weir_comm_of(thread, site, event->window, WEIR_HANDLE_MPI_WINDOW);
    if (!window || weir_process.paused)
        return (struct weir_moved){0};
    struct weir_traffic traffic = {.comm = window->name};
    /* With MPI_NO_OP, the origin's buffer and type are ignored. */
    if (event->gives && !weir_mpi_is(event->op, WEIR_MPI_NO_OP)) {
        traffic.is_message = true;
        traffic.out = weir_payload_of(thread, site, event->count, event->type);
        traffic.peer = weir_comm_peer(thread, site, window, event->peer, WEIR_WRITE);
    }
    if (event->takes) {
        traffic.in = weir_payload_of(thread, site, event->room, event->room_type);
        weir_peer_count(thread, weir_comm_peer(thread, site, window, event->peer, WEIR_READ),
                        traffic.in.bytes);
        struct weir_cell *comm = weir_comm_cell(thread, window->name);
        if (comm) {
            comm->slots[CELL_COMM_MESSAGES]++;
            comm->slots[CELL_COMM_BYTES] += traffic.in.bytes;
        }
    }
    /* A transfer is one use of a type that describes both of its ends. */
    weir_handle target = weir_mpi_clean(event->target_type);
    if (target != weir_mpi_clean(traffic.is_message ? event->type : event->room_type))
        weir_payload_count(thread, weir_payload_of(thread, site, event->target_count, target));
    return weir_traffic_end(thread, &event->call, &traffic);
}

void weir_mpi_remote(struct weir_remote *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    struct weir_moved moved = {0};
    if (result == 0 && event->request)
        weir_request_address(event->call.site, event->request, (struct weir_address){0});
    if (result == 0 && event->peer != weir_mpi_number(WEIR_MPI_PROC_NULL))
        moved = count(thread, event);
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}

void weir_mpi_atomic(struct weir_remote *event, intptr_t result)
{
    event->gives = event->takes = true;
    event->room = 1;
    event->room_type = event->type;
    weir_mpi_remote(event, result);
}
