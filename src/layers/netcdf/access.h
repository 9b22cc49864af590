/* The event and the counting of an access to a variable, for both libraries. */
#pragma once

#include "layers/library/slab.h"
#include "layers/netcdf/objects.h"
#include "runtime/trace.h"

#pragma GCC visibility push(hidden)

/* In the order of their counters. */
enum weir_nc_form {
    WEIR_NC_VAR,
    WEIR_NC_VAR1,
    WEIR_NC_VARA,
    WEIR_NC_VARS,
    WEIR_NC_VARM,
    WEIR_NC_VARN,
    WEIR_NC_VARD,
};

enum weir_nc_manner {
    WEIR_NC_INDEPENDENT,
    WEIR_NC_COLLECTIVE,
    WEIR_NC_NONBLOCKING,
    WEIR_NC_BUFFERED,
};

/* Its arrays are read only once the library has accepted them. */
struct weir_nc_access {
    struct weir_call call;
    struct weir_instance *instance;
    uint8_t level, direction, form, manner;
    int id, varid, number;
    const void *count; /* for varn, `number` pointers to counts */
    union {
        const int64_t *stride;
        weir_handle file_type;
    };
    int64_t items;
    weir_handle item_type; /* 0 unless the function is one of PnetCDF's flexible ones */
    const int *request;
    struct weir_nc_variable *variable;
};

bool weir_nc_access_begin(struct weir_nc_access *event);
void weir_netcdf_access(struct weir_nc_access *event, intptr_t result);

/* Whether an access happened and can be counted. */
WEIR_INLINE bool weir_nc_is_countable(const struct weir_nc_variable *variable, intptr_t result)
{
    bool moved = result == 0 || result == WEIR_NC_ERANGE;
    if (weir_unlikely(moved && !variable))
        weir_thread_lose_call();
    return weir_likely(moved && variable);
}

/* An access that cannot be counted is traced here, as a call that moved nothing. */
WEIR_INLINE bool weir_nc_access_succeeded(struct weir_thread *thread,
                                          const struct weir_nc_access *event, intptr_t result)
{
    if (weir_nc_is_countable(event->variable, result))
        return true;
    weir_trace_plain(thread, &event->call, event->variable ? event->variable->name : NULL);
    return false;
}

WEIR_INLINE int64_t weir_nc_bytes(const struct weir_nc_variable *variable, const int64_t *count)
{
    uint64_t bytes = (uint64_t)variable->element_size;
    for (int i = 0; count && i < variable->dimensions; i++)
        bytes *= (uint64_t)count[i];
    return (int64_t)bytes;
}

int64_t weir_nc_whole_bytes(const struct weir_nc_access *event);

/* Measures any form but varn and vard. netCDF takes a null count for the whole variable. */
WEIR_INLINE void weir_nc_measure(const struct weir_nc_access *event, struct weir_slab *slab)
{
    const int64_t *count = event->count;
    int dimensions = count ? event->variable->dimensions : 0;
    int first = dimensions > WEIR_SLAB_DIMENSIONS ? dimensions - WEIR_SLAB_DIMENSIONS : 0;
    slab->size = count || event->form == WEIR_NC_VAR1 ? weir_nc_bytes(event->variable, count)
                                                      : weir_nc_whole_bytes(event);
    for (int i = first; i < dimensions; i++) {
        slab->lengths[i - first] = count[i];
        if (event->form != WEIR_NC_VARA)
            slab->strides[i - first] = event->stride ? event->stride[i] : 1;
    }
}

/* Counts all but the call's kind and form, and gives the cell for those, or NULL. */
WEIR_INLINE struct weir_cell *weir_nc_count(struct weir_thread *thread, enum weir_level level,
                                            const struct weir_nc_access *event,
                                            const struct weir_slab *slab)
{
    const struct weir_call *call = &event->call;
    int way = event->direction;
    struct weir_cell *cell = event->variable->cell;
    if (weir_unlikely(!cell || cell->owner != thread) &&
        !(cell = weir_nc_variable_cell(thread, level, event->variable)))
        return NULL;
    int smallest = way ? WEIR_NC_SLOT(level, VAR_SIZE_WRITE_AGG_0_100)
                       : WEIR_NC_SLOT(level, VAR_SIZE_READ_AGG_0_100);
    cell->slots[WEIR_NC_SLOT(level, VAR_BYTES_READ) + way] += slab->size;
    cell->slots[smallest + weir_size_class(slab->size)]++;
    weir_cell_turn(cell, WEIR_NC_SLOT(level, VAR_RW_SWITCHES), way);
    weir_cell_time(cell, way, WEIR_NC_SLOT(level, VAR_F_READ_TIME) + way, call);
    weir_cell_stamp(cell, WEIR_NC_SLOT(level, VAR_F_READ_START_TIMESTAMP) + way,
                    WEIR_NC_SLOT(level, VAR_F_READ_END_TIMESTAMP) + way, call);
    weir_cell_peak(cell, WEIR_NC_SLOT(level, VAR_F_MAX_READ_TIME) + way,
                   WEIR_NC_SLOT(level, VAR_MAX_READ_TIME_SIZE) + way, call, slab->size);
    weir_slab_count(weir_cell_tallies(cell, WEIR_NC_SLOT(level, VAR_SLOTS)), slab);
    weir_trace(thread, call, event->variable->name, way, -1, slab->size);
    return cell;
}

#pragma GCC visibility pop
