/* Counts point-to-point traffic. A send moves what it was given, and a receive what its status
 * says. */
#include "layers/mpi/messages.h"

#include "layers/mpi/requests.h"

WEIR_INLINE struct weir_comm *comm_of(struct weir_thread *thread, const struct weir_message *event)
{
    return event->comm ? weir_comm_of(thread, event->call.site, event->comm, WEIR_HANDLE_MPI_COMM)
                       : NULL;
}

WEIR_INLINE struct weir_traffic traffic_of(struct weir_thread *thread,
                                           const struct weir_message *event, bool sends)
{
    struct weir_site *site = event->call.site;
    struct weir_comm *comm = comm_of(thread, event);
    struct weir_traffic traffic = {.comm = comm ? comm->name : NULL};
    if (sends && weir_likely(event->peer != weir_mpi_number(WEIR_MPI_PROC_NULL))) {
        traffic.is_message = true;
        traffic.out = weir_payload_of(thread, site, event->count, event->type);
        traffic.peer = comm ? weir_comm_peer(thread, site, comm, event->peer, WEIR_WRITE) : NULL;
    }
    return traffic;
}

WEIR_INLINE bool has_source(const struct weir_message *event)
{
    return event->matched || event->source != weir_mpi_number(WEIR_MPI_PROC_NULL);
}

WEIR_INLINE struct weir_payload room_of(struct weir_thread *thread,
                                        const struct weir_message *event)
{
    if (weir_unlikely(!has_source(event)))
        return (struct weir_payload){0};
    return weir_payload_of(thread, event->call.site, event->replaces ? event->count : event->room,
                           event->replaces ? event->type : event->room_type);
}

enum { SENDS = 1, RECEIVES = 2, LATER = 4 /* it makes a request, at whose end it receives */ };

WEIR_INLINE void address_request(const struct weir_message *event, struct weir_name *comm, int does)
{
    struct weir_address address = {.name = comm};
    if (does & SENDS)
        address.to = weir_party(event->peer, event->tag);
    if (does & RECEIVES)
        address.from = weir_party(event->source, event->source_tag);
    weir_request_address(event->call.site, event->request, address);
}

WEIR_INLINE void end(struct weir_message *event, intptr_t result, int does)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    struct weir_moved moved = {0};
    if (weir_likely(result == 0)) {
        struct weir_traffic traffic = traffic_of(thread, event, does & SENDS);
        struct weir_payload room = does & RECEIVES ? room_of(thread, event) : traffic.in;
        if (does & LATER)
            address_request(event, traffic.comm, does);
        if (does & RECEIVES && does & LATER && has_source(event)) {
            /* MPICH leaves the status of an exchange as an earlier request had it. */
            bool is_untold = does & SENDS && weir_mpi.count_form != WEIR_COUNT_LAST;
            weir_request_expect(event->call.site, room, event->persistent, is_untold);
        } else if (does & RECEIVES && !(does & LATER)) {
            traffic.is_receipt = has_source(event);
            traffic.in = (struct weir_payload){weir_mpi_bytes_received(event->status, room.bytes),
                                               room.type};
        }
        moved = weir_traffic_end(thread, &event->call, &traffic);
    }
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}

void weir_mpi_send(struct weir_message *event, intptr_t result)
{
    end(event, result, SENDS);
}

void weir_mpi_send_posted(struct weir_message *event, intptr_t result)
{
    end(event, result, SENDS | LATER);
}

void weir_mpi_receive(struct weir_message *event, intptr_t result)
{
    end(event, result, RECEIVES);
}

void weir_mpi_exchange(struct weir_message *event, intptr_t result)
{
    end(event, result, SENDS | RECEIVES);
}

void weir_mpi_receive_later(struct weir_message *event, intptr_t result)
{
    end(event, result, RECEIVES | LATER);
}

void weir_mpi_exchange_later(struct weir_message *event, intptr_t result)
{
    end(event, result, SENDS | RECEIVES | LATER);
}

static void keep_for_starts(struct weir_message *event, intptr_t result, bool sends)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (!thread)
        return;
    if (result == 0) {
        struct weir_traffic traffic = traffic_of(thread, event, sends);
        traffic.in = sends ? traffic.in : room_of(thread, event);
        address_request(event, traffic.comm, sends ? SENDS : RECEIVES);
        weir_request_keep(event->request, event->call.site, &traffic, NULL);
    }
    weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}

void weir_mpi_send_later(struct weir_message *event, intptr_t result)
{
    keep_for_starts(event, result, true);
}

/* The two sides of a partitioned transfer are of one size, so no status is needed. */
void weir_mpi_partitioned(struct weir_message *event, intptr_t result)
{
    bool sends = !event->matched;
    event->matched = false;
    __builtin_mul_overflow(event->count, event->partitions, &event->count);
    __builtin_mul_overflow(event->room, event->partitions, &event->room);
    keep_for_starts(event, result, sends);
}

bool weir_probe_begin(struct weir_probe *event)
{
    struct weir_thread *thread = weir_guard_admit(&event->call);
    if (weir_unlikely(!thread))
        return false;
    struct weir_address *address = weir_guard_address(&event->call);
    address->handle = event->comm;
    address->from = weir_party(event->source, event->source_tag);
    weir_guard_start(thread, &event->call, NULL);
    return true;
}

void weir_mpi_probed(struct weir_probe *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_likely(thread))
        weir_guard_leave(thread, &event->call, WEIR_WORK_MESSAGES);
}
