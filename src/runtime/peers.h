/* Counts traffic between this rank and another. */
#pragma once

#include "runtime/cell.h"

#pragma GCC visibility push(hidden)

/* The name for data that moves between two world ranks, of which one may be -1; or NULL. */
struct weir_name *weir_peer_name(struct weir_thread *thread, int from, int to);

WEIR_INLINE void weir_peer_count(struct weir_thread *thread, struct weir_name *name, int64_t bytes)
{
    struct weir_cell *cell = name ? weir_cell_of(thread, name, WEIR_PEER) : NULL;
    if (weir_likely(cell)) {
        cell->slots[CELL_PEER_MESSAGES]++;
        cell->slots[CELL_PEER_BYTES] += bytes;
    }
}

#pragma GCC visibility pop
