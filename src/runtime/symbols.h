/* Finds the real functions that wrappers forward to. */
#pragma once

#include "calls.h"
#include "runtime/process.h"

#include <link.h>

#define WEIR_EXPORT __attribute__((visibility("default")))

#pragma GCC visibility push(hidden)

extern void *weir_reals[WEIR_CALLS];

void *weir_real_resolve(enum weir_call_id id);
long weir_real_missing(void);

/* The next definition of a wrapped function. If there is none, one that fails with ENOSYS. */
WEIR_INLINE void *weir_real(enum weir_call_id id)
{
    void *real = __atomic_load_n(&weir_reals[id], __ATOMIC_RELAXED);
    return weir_likely(real) ? real : weir_real_resolve(id);
}

/* A large-count function, or where the library lacks it and the count fits, its classic form. */
void *weir_real_wide(enum weir_call_id id, enum weir_call_id classic, int64_t count);

/* The first definition after Weir's own, in any loaded object, or NULL. `version` may be NULL. */
void *weir_symbol_next(const char *name, const char *version);

/* These two are safe while the runtime starts, since they load and allocate nothing. */
bool weir_symbol_exists(const char *name);
const char *weir_own_path(void);

/* The loaded object that an address lies in, which from now on stays loaded; or NULL. */
const struct link_map *weir_object_holding(const void *address);

/* The first definition of all: for data, the copy that the program may have been given. */
void *weir_symbol_first(const char *name);

#pragma GCC visibility pop
