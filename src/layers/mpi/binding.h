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

/* The return address that lies at an origin's distance from a call's event. */
WEIR_INLINE const void *weir_binding_caller(const struct weir_call *call, size_t distance)
{
    const void *address = *(void *const *)((const char *)call + distance);
#if defined(__aarch64__)
    /* Code built with pointer authentication saves it signed. This is xpaclri, or else a no-op. */
    __asm__("mov x30, %0\n\thint 7\n\tmov %0, x30" : "+r"(address) : : "x30");
#endif
    return address;
}

#pragma GCC visibility pop
