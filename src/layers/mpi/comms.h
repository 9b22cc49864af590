/* Follows communicators and windows, and turns their ranks into the world's. */
#pragma once

#include "layers/mpi/guard.h"
#include "runtime/peers.h"
#include "runtime/table.h"

#pragma GCC visibility push(hidden)

/* What is attached to a communicator's handle, or a window's. */
struct weir_comm {
    weir_handle handle;     /* 0 until it has been described, and once it is freed */
    struct weir_name *name; /* of its COMM record, or NULL */
    uint32_t generation;    /* goes up when the handle is freed */
    int rank, size;
    int peers; /* the size of the remote group, or else its own */
    bool is_inter, is_window, is_busy;
    bool *taken;              /* the mark that keeps a live twin from its record */
    uint32_t origin;          /* the call that made it, or 0 */
    struct weir_name *parent; /* the record of what it was made from */
    struct weir_neighbours *neighbours;
    struct weir_seat *seat;
};

/* A rank of one communicator. */
struct weir_peer {
    const struct weir_comm *comm;
    uint32_t generation;
    int rank, world_rank;
    struct weir_name *names[WEIR_DIRECTIONS]; /* for what it gives us, and what we give it */
};

/* These may ask MPI about the handle. They give NULL if memory has run out. */
struct weir_comm *weir_comm_find(struct weir_thread *thread, weir_handle handle,
                                 enum weir_handle_kind kind);
struct weir_peer *weir_peer_find(struct weir_thread *thread, const struct weir_comm *comm, int rank,
                                 enum weir_direction direction);

/* Begins a handle's new life. `model` is that handle, or one with the same groups. */
void weir_comm_renew(struct weir_thread *thread, weir_handle handle, enum weir_handle_kind kind,
                     weir_handle model, uint32_t origin, struct weir_name *parent);

/* Ends that life, unless another thread has been given the handle since. */
void weir_comm_forget(struct weir_comm *comm, uint32_t generation);

WEIR_INLINE struct weir_comm *weir_comm_of(struct weir_thread *thread, struct weir_site *site,
                                           weir_handle handle, enum weir_handle_kind kind)
{
    if (weir_likely(site->comm && site->comm->handle == weir_mpi_clean(handle)))
        return site->comm;
    return site->comm = weir_comm_find(thread, weir_mpi_clean(handle), kind);
}

/* The name of the traffic to (writing) or from (reading) a rank, or NULL. */
WEIR_INLINE struct weir_name *weir_comm_peer(struct weir_thread *thread, struct weir_site *site,
                                             const struct weir_comm *comm, int rank,
                                             enum weir_direction direction)
{
    struct weir_peer *peer = site->peer;
    if (weir_unlikely(!peer || peer->comm != comm || peer->rank != rank ||
                      peer->generation != comm->generation || !peer->names[direction]))
        peer = site->peer = weir_peer_find(thread, comm, rank, direction);
    return weir_likely(peer) ? peer->names[direction] : NULL;
}

WEIR_INLINE struct weir_cell *weir_comm_cell(struct weir_thread *thread, struct weir_name *name)
{
    return weir_likely(name) ? weir_cell_of(thread, name, WEIR_COMM) : NULL;
}

#pragma GCC visibility pop
