/* One-sided transfers. */
#pragma once

#include "layers/mpi/guard.h"

#pragma GCC visibility push(hidden)

struct weir_remote {
    struct weir_call call;
    int64_t count, room; /* items that it gives the target, and takes from it */
    int64_t target_count;
    weir_handle type, room_type, target_type, op, window;
    const void *request; /* or NULL */
    int peer;
    bool gives, takes;
};

bool weir_remote_begin(struct weir_remote *event);
void weir_mpi_remote(struct weir_remote *event, intptr_t result);
void weir_mpi_atomic(struct weir_remote *event, intptr_t result);

#pragma GCC visibility pop
