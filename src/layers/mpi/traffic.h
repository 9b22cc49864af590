/* What one operation moves, and the counting of it. A persistent request keeps this, since its
 * handles may be freed before it is started. */
#pragma once

#include "layers/mpi/comms.h"
#include "layers/mpi/types.h"

struct weir_traffic {
    struct weir_payload out, in;
    struct weir_name *comm, *peer; /* NULL if there is none */
    bool is_message, is_collective;
    bool is_receipt; /* of a message, which may be empty */
};

/* Counts all but the time. `site` is the cell of the call that it belongs to. */
WEIR_INLINE struct weir_cell *weir_traffic_count(struct weir_thread *thread, struct weir_cell *site,
                                                 const struct weir_traffic *traffic)
{
    if (weir_unlikely(weir_process.paused))
        return NULL;
    if (traffic->is_message || traffic->is_receipt || traffic->out.bytes || traffic->in.bytes)
        weir_site_count_bytes(site, traffic->out.bytes, traffic->in.bytes);
    weir_payload_count(thread, traffic->out);
    weir_payload_count(thread, traffic->in);
    if (traffic->is_message)
        weir_peer_count(thread, traffic->peer, traffic->out.bytes);
    struct weir_cell *comm = weir_comm_cell(thread, traffic->comm);
    if (weir_likely(comm)) {
        comm->slots[CELL_COMM_MESSAGES] += traffic->is_message;
        comm->slots[CELL_COMM_COLLECTIVES] += traffic->is_collective;
        comm->slots[CELL_COMM_BYTES] += traffic->out.bytes;
    }
    return comm;
}

/* Counts the traffic of the call that has just ended. */
WEIR_INLINE struct weir_moved weir_traffic_end(struct weir_thread *thread,
                                               const struct weir_call *call,
                                               const struct weir_traffic *traffic)
{
    struct weir_cell *comm = weir_traffic_count(thread, call->site->cell, traffic);
    if (weir_likely(comm))
        comm->slots[CELL_COMM_F_TIME] += (int64_t)weir_call_duration(call);
    return (struct weir_moved){traffic->peer ? traffic->peer : traffic->comm, traffic->out.bytes,
                               traffic->in.bytes};
}
