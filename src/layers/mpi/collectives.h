/* Collective calls. */
#pragma once

#include "layers/mpi/traffic.h"

#pragma GCC visibility push(hidden)

enum weir_pattern {
    WEIR_BARRIER,
    WEIR_ALLREDUCE,
    WEIR_BROADCAST,
    WEIR_REDUCE,
    WEIR_EXSCAN,
    WEIR_REDUCE_SCATTER,
    WEIR_GATHER,
    WEIR_SCATTER,
    WEIR_ALLGATHER,
    WEIR_ALLTOALL,
    WEIR_NEIGHBOURS,
};

/* The arguments that describe a buffer. Where there is one description, it is that of `out`. */
struct weir_side {
    const void *buffer;
    int64_t count;
    const void *counts; /* if each peer has its own */
    weir_handle type;
    const void *types;
};

struct weir_collective {
    struct weir_call call;
    struct weir_side out, in;
    weir_handle comm;
    weir_handle *request; /* of one that does not block */
    int root;
    uint8_t pattern;
    bool wide;      /* `counts` have 64 bits */
    bool is_posted; /* it has a request, and is not persistent */
};

WEIR_INLINE bool weir_collective_begin(struct weir_collective *event)
{
    /* One among neighbours does not wait for all members. */
    if (event->pattern == WEIR_NEIGHBOURS || event->is_posted)
        return weir_guard_begin(&event->call);
    return weir_guard_begin_among(&event->call, event->comm);
}

void weir_mpi_collective(struct weir_collective *event, intptr_t result);

/* The part of a buffer that is one peer's. */
struct weir_payload weir_side_part(struct weir_thread *thread, const struct weir_collective *event,
                                   const struct weir_side *side, int index);

/* What a neighbourhood collective gives each neighbour. */
struct weir_deliveries {
    struct weir_block block;
    int capacity, count;
    struct weir_delivery {
        struct weir_name *peer;
        int64_t bytes;
    } items[];
};

/* Sets the payloads, and gives the deliveries, which last until the thread's next such call. */
const struct weir_deliveries *weir_neighbours_measure(struct weir_thread *thread,
                                                      const struct weir_collective *event,
                                                      struct weir_comm *comm,
                                                      struct weir_traffic *traffic);

/* Makes room in a list, which may be NULL, for so many. Gives NULL if memory has run out. */
struct weir_deliveries *weir_deliveries_for(struct weir_deliveries **list, int count);
void weir_deliveries_count(struct weir_thread *thread, const struct weir_deliveries *list);

#pragma GCC visibility pop
