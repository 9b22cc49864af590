/* Calls that make, name and free communicators, windows and types. */
#pragma once

#include "layers/mpi/comms.h"

#pragma GCC visibility push(hidden)

struct weir_comm_birth {
    struct weir_call call;
    weir_handle parent; /* or 0 */
    weir_handle *made;
    const char *name;
    const void *request;
    bool deferred;   /* the new handle may not be used until that request ends */
    bool is_partial; /* not all of the parent's members make the call */
};

struct weir_freeing {
    struct weir_call call;
    weir_handle *freed;
    enum weir_handle_kind kind;
    weir_handle handle;
    struct weir_comm *comm;
    uint32_t generation;
};

bool weir_comm_birth_begin(struct weir_comm_birth *event);
void weir_mpi_comm_made(struct weir_comm_birth *event, intptr_t result);
void weir_mpi_comm_named(struct weir_comm_birth *event, intptr_t result);
void weir_mpi_window_made(struct weir_comm_birth *event, intptr_t result);

bool weir_freeing_begin(struct weir_freeing *event);
void weir_mpi_freed(struct weir_freeing *event, intptr_t result);

#pragma GCC visibility pop
