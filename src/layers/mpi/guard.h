/* Counts each of the program's MPI calls once. Both the MPI_ and the PMPI_ names are wrapped, since
 * Fortran bindings use either, so what a binding, a tool or the library calls beneath is let by. */
#pragma once

#include "layers/mpi/abi.h"
#include "runtime/call.h"

#pragma GCC visibility push(hidden)

/* A call that is only noted, so that a log can say where a rank was stuck. */
struct weir_blocking {
    struct weir_call call;
    int64_t count;
};

/* The calling thread, unless it is inside another MPI call or the library is unknown. A call
 * beneath another has its event lower on the stack, which also ends a guard that was jumped out of.
 */
WEIR_INLINE struct weir_thread *weir_mpi_outermost(const struct weir_call *call)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_unlikely(!thread) || (thread->mpi.call && (uintptr_t)call < thread->mpi_frame))
        return NULL;
    return weir_likely(weir_mpi_is_known()) ? thread : NULL;
}

WEIR_INLINE void weir_mpi_begin(struct weir_thread *thread, struct weir_call *call,
                                struct weir_name *file)
{
    thread->mpi_frame = (uintptr_t)call;
    weir_call_begin(call, &thread->mpi, file);
}

/* Stops the clock and enters the thread's state, which the caller must leave. */
WEIR_INLINE struct weir_thread *weir_mpi_end(struct weir_call *call)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_likely(thread))
        thread->mpi.call = 0;
    return weir_call_end(call);
}

bool weir_blocking_begin(struct weir_blocking *event);
void weir_mpi_returned(struct weir_blocking *event, intptr_t result);

struct weir_session {
    struct weir_call call;
    bool starting, ending, aborting;
};

bool weir_session_begin(struct weir_session *event);
void weir_mpi_session(struct weir_session *event, intptr_t result);

#pragma GCC visibility pop
