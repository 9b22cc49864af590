/* Measures what a rank gives to a collective and gets from it, reading only the arguments that MPI
 * reads on that rank. An operation in place counts as the same one with two buffers would. */
#include "layers/mpi/collectives.h"

#include "layers/mpi/requests.h"

struct measure {
    struct weir_thread *thread;
    const struct weir_collective *event;
    const struct weir_comm *comm;
};

static int64_t count_at(const struct weir_collective *event, const struct weir_side *side,
                        int index)
{
    if (!side->counts)
        return side->count;
    return event->wide ? ((const int64_t *)side->counts)[index]
                       : ((const int *)side->counts)[index];
}

struct weir_payload weir_side_part(struct weir_thread *thread, const struct weir_collective *event,
                                   const struct weir_side *side, int index)
{
    return weir_payload_of(thread, event->call.site, count_at(event, side, index),
                           side->types ? weir_mpi_handle_at(side->types, index) : side->type);
}

static struct weir_payload own_part(const struct measure *measure, const struct weir_side *side)
{
    return weir_side_part(measure->thread, measure->event, side, measure->comm->rank);
}

/* Where each peer has its own type, each use is counted here. */
static struct weir_payload all_parts(const struct measure *measure, const struct weir_side *side,
                                     int parts)
{
    uint64_t total = side->counts ? 0 : (uint64_t)side->count * (uint64_t)parts;
    for (int i = 0; side->counts && !side->types && i < parts; i++)
        total += (uint64_t)count_at(measure->event, side, i);
    if (!side->types)
        return weir_payload_of(measure->thread, measure->event->call.site, (int64_t)total,
                               side->type);
    for (int i = 0; i < parts; i++) {
        struct weir_payload part = weir_side_part(measure->thread, measure->event, side, i);
        if (!weir_process.paused)
            weir_payload_count(measure->thread, part);
        total += (uint64_t)part.bytes;
    }
    return (struct weir_payload){(int64_t)total, NULL};
}

static bool is_in_place(const struct weir_side *side)
{
    return weir_mpi_points_to(side->buffer, WEIR_MPI_IN_PLACE);
}

/* A root has a part for every peer, and each of those one part. */
static void measure_rooted(const struct measure *measure, struct weir_traffic *traffic)
{
    const struct weir_collective *event = measure->event;
    const struct weir_comm *comm = measure->comm;
    bool is_root = event->root == (comm->is_inter ? weir_mpi_number(WEIR_MPI_ROOT) : comm->rank);
    bool is_leaf = comm->is_inter ? event->root >= 0 : !is_root || event->pattern != WEIR_BROADCAST;
    bool inward = event->pattern == WEIR_REDUCE || event->pattern == WEIR_GATHER;
    bool has_parts = event->pattern == WEIR_GATHER || event->pattern == WEIR_SCATTER;
    const struct weir_side *whole = event->pattern == WEIR_GATHER ? &event->in : &event->out;
    const struct weir_side *part = event->pattern == WEIR_SCATTER ? &event->in : &event->out;
    if (is_root)
        *(inward ? &traffic->in : &traffic->out) =
            all_parts(measure, whole, has_parts ? comm->peers : 1);
    if (is_leaf)
        *(inward ? &traffic->out : &traffic->in) =
            own_part(measure, is_root && is_in_place(part) ? whole : part);
}

static void measure_pattern(const struct measure *measure, struct weir_traffic *traffic)
{
    const struct weir_side *out = &measure->event->out, *in = &measure->event->in;
    const struct weir_comm *comm = measure->comm;
    switch (measure->event->pattern) {
    case WEIR_EXSCAN:
        traffic->out = own_part(measure, out);
        traffic->in.bytes = comm->rank ? traffic->out.bytes : 0;
        break;
    case WEIR_REDUCE_SCATTER:
        traffic->out = all_parts(measure, out, comm->size);
        traffic->in.bytes = own_part(measure, out).bytes;
        break;
    case WEIR_ALLGATHER:
        traffic->out = own_part(measure, is_in_place(out) ? in : out);
        traffic->in = all_parts(measure, in, comm->peers);
        break;
    case WEIR_ALLTOALL:
        traffic->in = all_parts(measure, in, comm->peers);
        traffic->out = is_in_place(out) ? traffic->in : all_parts(measure, out, comm->peers);
        break;
    default:
        measure_rooted(measure, traffic);
    }
}

static struct weir_moved count(struct weir_thread *thread, const struct weir_collective *event)
{
    struct weir_site *site = event->call.site;
    struct weir_comm *comm = weir_comm_of(thread, site, event->comm, WEIR_HANDLE_MPI_COMM);
    if (weir_unlikely(!comm))
        return (struct weir_moved){0};
    struct weir_traffic traffic = {.comm = comm->name, .is_collective = true};
    const struct weir_deliveries *deliveries = NULL;
    if (event->pattern <= WEIR_ALLREDUCE) {
        traffic.out = weir_payload_of(thread, site, event->out.count, event->out.type);
        traffic.in.bytes = traffic.out.bytes;
    } else if (event->pattern == WEIR_NEIGHBOURS) {
        deliveries = weir_neighbours_measure(thread, event, comm, &traffic);
    } else {
        measure_pattern(&(struct measure){thread, event, comm}, &traffic);
    }
    if (weir_unlikely(event->request)) {
        struct weir_name *among = event->pattern == WEIR_NEIGHBOURS ? NULL : comm->name;
        weir_request_address(site, event->request, (struct weir_address){.name = among});
        if (!event->is_posted) {
            weir_request_keep(event->request, site, &traffic, deliveries);
            return (struct weir_moved){0};
        }
    }
    if (weir_unlikely(deliveries))
        weir_deliveries_count(thread, deliveries);
    return weir_traffic_end(thread, &event->call, &traffic);
}

void weir_mpi_collective(struct weir_collective *event, intptr_t result)
{
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    struct weir_moved moved = {0};
    if (weir_likely(result == 0))
        moved = count(thread, event);
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}
