/* Measures neighbourhood collectives, whose peers come from the communicator's topology. */
#include "layers/mpi/collectives.h"

struct weir_neighbours {
    struct weir_block block;
    int capacity;
    uint32_t generation; /* of the communicator, plus one */
    int sources, targets;
    int ranks[]; /* the sources, the targets, and as much again for weights */
};

static bool count_neighbours(const struct weir_comm *comm, int kind, int *sources, int *targets)
{
    int weighted;
    if (kind == weir_mpi_number(WEIR_MPI_DIST_GRAPH))
        return weir_mpi_ask(Dist_graph_neighbors_count, comm->handle, sources, targets, &weighted);
    bool is_grid = kind == weir_mpi_number(WEIR_MPI_CART);
    bool told = is_grid
                    ? weir_mpi_ask(Cartdim_get, comm->handle, sources)
                    : kind == weir_mpi_number(WEIR_MPI_GRAPH) &&
                          weir_mpi_ask(Graph_neighbors_count, comm->handle, comm->rank, sources);
    *targets = *sources *= is_grid ? 2 : 1;
    return told;
}

static bool list_neighbours(const struct weir_comm *comm, int kind, struct weir_neighbours *list)
{
    int *sources = list->ranks, *targets = sources + list->sources,
        *weights = targets + list->targets;
    if (kind == weir_mpi_number(WEIR_MPI_DIST_GRAPH))
        return weir_mpi_ask(Dist_graph_neighbors, comm->handle, list->sources, sources, weights,
                            list->targets, targets, weights + list->sources);
    bool told = true;
    if (kind == weir_mpi_number(WEIR_MPI_GRAPH))
        told = weir_mpi_ask(Graph_neighbors, comm->handle, comm->rank, list->sources, sources);
    for (int i = 0; kind == weir_mpi_number(WEIR_MPI_CART) && i < list->sources; i += 2)
        told &= weir_mpi_ask(Cart_shift, comm->handle, i / 2, 1, sources + i, sources + i + 1);
    memcpy(targets, sources, (size_t)list->sources * sizeof *sources);
    return told;
}

/* Collectives on one communicator never run at once, so this needs no lock. */
static const struct weir_neighbours *neighbours_of(struct weir_comm *comm)
{
    struct weir_neighbours *list = comm->neighbours;
    if (list && list->generation == comm->generation + 1)
        return list;
    int kind, sources = 0, targets = 0;
    if (!weir_mpi_ask(Topo_test, comm->handle, &kind) ||
        !count_neighbours(comm, kind, &sources, &targets))
        return NULL;
    if (!list || list->capacity < sources + targets) {
        size_t size = sizeof *list + 2 * (size_t)(sources + targets) * sizeof *list->ranks;
        if (!(list = weir_spool_take(size, WEIR_NEED_TOTALS)))
            return NULL;
        list->capacity = sources + targets;
        comm->neighbours = list;
    }
    list->sources = sources;
    list->targets = targets;
    list->generation = list_neighbours(comm, kind, list) ? comm->generation + 1 : 0;
    return list->generation ? list : NULL;
}

struct weir_deliveries *weir_deliveries_for(struct weir_deliveries **list, int count)
{
    if (!*list || (*list)->capacity < count) {
        size_t capacity = 2 * (size_t)count;
        if (!(*list = weir_spool_take(sizeof **list + capacity * sizeof *(*list)->items,
                                      WEIR_NEED_TOTALS)))
            return NULL;
        (*list)->capacity = (int)capacity;
    }
    (*list)->count = 0;
    return *list;
}

void weir_deliveries_count(struct weir_thread *thread, const struct weir_deliveries *list)
{
    for (int i = 0; i < list->count && !weir_process.paused; i++)
        weir_peer_count(thread, list->items[i].peer, list->items[i].bytes);
}

/* Adds a neighbour's part to the whole. Where each has its own type, each use is counted here. */
static int64_t add_part(struct weir_thread *thread, const struct weir_collective *event,
                        const struct weir_side *side, int index, struct weir_payload *whole)
{
    struct weir_payload part = weir_side_part(thread, event, side, index);
    if (side->types && !weir_process.paused)
        weir_payload_count(thread, part);
    whole->type = side->types || !part.type ? whole->type : part.type;
    whole->bytes += part.bytes;
    return part.bytes;
}

const struct weir_deliveries *weir_neighbours_measure(struct weir_thread *thread,
                                                      const struct weir_collective *event,
                                                      struct weir_comm *comm,
                                                      struct weir_traffic *traffic)
{
    const struct weir_neighbours *list = neighbours_of(comm);
    struct weir_deliveries *deliveries =
        list ? weir_deliveries_for(&thread->deliveries, list->targets) : NULL;
    if (!deliveries) {
        weir_thread_lose_call();
        return NULL;
    }
    for (int i = 0; i < list->sources; i++)
        if (list->ranks[i] >= 0)
            add_part(thread, event, &event->in, i, &traffic->in);
    for (int i = 0; i < list->targets; i++) {
        int rank = list->ranks[list->sources + i];
        if (rank >= 0)
            deliveries->items[deliveries->count++] = (struct weir_delivery){
                weir_comm_peer(thread, event->call.site, comm, rank, WEIR_WRITE),
                add_part(thread, event, &event->out, i, &traffic->out)};
    }
    return deliveries;
}
