/* Finds the copy of a library that a caller would have reached without Weir. One process may hold
 * several, each private to the wheel or plug-in that brought it, with handles that overlap. */
#pragma once

#include "runtime/call.h"
#include "runtime/symbols.h"

#pragma GCC visibility push(hidden)

enum weir_family { WEIR_FAMILY_HDF5, WEIR_FAMILY_NETCDF, WEIR_FAMILY_PNETCDF };

/* It lasts as long as the process, and over a fork. */
struct weir_instance {
    const struct link_map *object; /* NULL for the one that stands for a missing library */
    void *state;                   /* what its layer keeps for it, */
    uint64_t stamp;                /* in the process that has this stamp */
    void *reals[WEIR_CALLS];
};

/* Never NULL. */
struct weir_instance *weir_instance_of(enum weir_family family, const void *caller);

struct weir_unload {
    struct weir_call call;
};

/* Forgets the callers that have gone, since other code may be loaded in their place. */
void weir_instance_unloaded(struct weir_unload *event, intptr_t result);

/* One of its own symbols, or NULL. */
void *weir_instance_symbol(const struct weir_instance *instance, const char *name);

void *weir_instance_resolve(struct weir_instance *instance, enum weir_call_id id);

/* The function that a wrapper forwards to. If there is none, one that returns -1. */
WEIR_INLINE void *weir_instance_real(struct weir_instance *instance, enum weir_call_id id)
{
    void *real = __atomic_load_n(&instance->reals[id], __ATOMIC_RELAXED);
    return weir_likely(real) ? real : weir_instance_resolve(instance, id);
}

#pragma GCC visibility pop
