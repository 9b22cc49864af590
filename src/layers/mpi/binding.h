/* Sees through the libraries that bind Fortran and C++ to MPI's C functions. */
#pragma once

#include "runtime/call.h"

#pragma GCC visibility push(hidden)

/* By the last part of a library's path. */
bool weir_is_binding(const char *name);

struct weir_origin {
    const void *caller; /* the program's return address, or NULL */
    size_t distance;    /* of its place above the event, or 0 */
    bool is_helper;     /* the binding makes this call to serve another */
};

/* Unwinds from a wrapper that a binding called. */
struct weir_origin weir_binding_trace(struct weir_thread *thread, const struct weir_call *call);

#pragma GCC visibility pop
