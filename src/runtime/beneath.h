/* Links the layers: an access is also added to the objects of the calls that enclose it. */
#pragma once

#include "runtime/cell.h"

/* The three modules have one list of counters. `first` is the slot of a layer's reads. */
WEIR_INLINE void weir_beneath_count(struct weir_thread *thread, enum weir_level below, int first,
                                    enum weir_direction direction, int64_t bytes,
                                    const struct weir_call *call)
{
    for (int level = 0; level < (int)below; level++) {
        struct weir_cell *cell = thread->links[level];
        if (!cell)
            continue;
        cell->slots[first + (int)direction]++;
        cell->slots[first + WEIR_DIRECTIONS + (int)direction] += bytes;
        cell->slots[first + 2 * WEIR_DIRECTIONS] += (int64_t)weir_call_duration(call);
    }
}

/* Until the call at this level ends, what happens beneath it is for this name, which may be NULL.
 */
WEIR_INLINE void weir_beneath_link(struct weir_thread *thread, enum weir_level level,
                                   struct weir_name *name)
{
    static const uint8_t modules[WEIR_LEVELS] = {WEIR_UNDER_NETCDF, WEIR_UNDER_LIBRARY,
                                                 WEIR_UNDER_MPIIO};
    struct weir_cell *cell = thread->recent_links[level];
    if (name && weir_unlikely(!cell || cell->name != name))
        cell = thread->recent_links[level] = weir_cell_of(thread, name, modules[level]);
    thread->links[level] = name ? cell : NULL;
}
