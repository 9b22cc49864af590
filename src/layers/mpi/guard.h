/* Counts each of the program's MPI and OpenSHMEM calls once. Both the MPI_ and the PMPI_ names are
 * wrapped, since Fortran bindings use either, so what a binding, a tool or the library calls
 * beneath is let by. No signal handler calls these, so they do not enter the thread's state. */
#pragma once

#include "layers/mpi/abi.h"
#include "runtime/sites.h"

#pragma GCC visibility push(hidden)

/* The site of a return address, once it is known whose it is; or NULL. */
struct weir_site *weir_guard_site_at(struct weir_thread *thread, uint32_t id, const void *caller);

/* The program's site for a call that is nested, relayed or new; NULL if it is not the program's. */
struct weir_site *weir_guard_find_site(struct weir_thread *thread, const struct weir_call *call);

/* Whether any call has come from a binding. */
extern bool weir_guard_has_bindings;

/* A library or a tool that serves a call uses the PMPI_ names, and lies lower on the stack. So does
 * a callback that goes through a binding, which only its site can tell from them. */
WEIR_INLINE bool weir_guard_is_beneath(const char *name)
{
    if (*name != 'P' || weir_unlikely(weir_local.stamp != weir_life.stamp))
        return false;
    const struct weir_thread *thread = weir_local.thread;
    return thread->mpi.call && (uintptr_t)__builtin_dwarf_cfa() <= thread->mpi_frame &&
           !weir_guard_has_bindings;
}

/* Returns the calling thread, having set the call's site, if the call is the program's own. */
WEIR_INLINE struct weir_thread *weir_guard_admit(struct weir_call *call)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_unlikely(!thread))
        return NULL;
    struct weir_site *site = *weir_site_place(thread, call->caller);
    if (weir_unlikely(thread->mpi.call || !site || site->caller != call->caller ||
                      site->id != call->id || site->kind != WEIR_SITE_PROGRAM))
        site = weir_guard_find_site(thread, call);
    call->site = site;
    return weir_likely(site) ? thread : NULL;
}

WEIR_INLINE void weir_guard_start(struct weir_thread *thread, struct weir_call *call,
                                  struct weir_name *file)
{
    thread->mpi_site = call->site ? call->site->cell : NULL;
    thread->mpi_frame = (uintptr_t)call;
    weir_call_begin(call, &thread->mpi, file);
}

/* Where a call that has been admitted leaves word of whom it waits for, before it starts. A site
 * has one function, so the fields that a function does not set stay 0. */
WEIR_INLINE struct weir_address *weir_guard_address(const struct weir_call *call)
{
    return &call->site->cell->address;
}

/* Begins a call that all members of a communicator must make. */
WEIR_INLINE bool weir_guard_begin_among(struct weir_call *call, weir_handle comm)
{
    struct weir_thread *thread = weir_guard_admit(call);
    if (weir_unlikely(!thread))
        return false;
    weir_guard_address(call)->handle = comm;
    weir_guard_start(thread, call, NULL);
    return true;
}

WEIR_INLINE bool weir_guard_begin(struct weir_call *call)
{
    struct weir_thread *thread = weir_guard_admit(call);
    if (weir_likely(thread))
        weir_guard_start(thread, call, NULL);
    return thread;
}

/* Stops the clock and counts the call. The guard stays up, so that the library may be asked
 * questions, until weir_guard_leave. Gives NULL, and needs no leaving, if the process has stopped
 * counting or the call's site is its parent's. */
WEIR_INLINE struct weir_thread *weir_guard_end(struct weir_call *call)
{
    weir_call_stop(call);
    struct weir_thread *thread = weir_thread_self();
    if (weir_unlikely(!thread || call->start < weir_process.started))
        return NULL;
    thread->now = call->end;
    thread->links[WEIR_LEVEL_MPIIO] = NULL;
    if (weir_likely(!weir_process.paused))
        weir_site_count_call(call->site->cell, call);
    return thread;
}

/* Lowers the guard on a call that has been traced. `work` is what the call's time went to. */
WEIR_INLINE void weir_guard_lower(struct weir_thread *thread, const struct weir_call *call,
                                  enum weir_work work)
{
    if (weir_unlikely(thread->outer.call)) {
        thread->mpi = thread->outer;
        thread->mpi_frame = thread->outer_frame;
        thread->mpi_site = thread->outer_site;
        thread->outer.call = 0;
        return;
    }
    thread->mpi.call = 0;
    weir_call_occupy(thread, call, work);
}

/* What a call moved, and with which peer or communicator. */
struct weir_moved {
    const struct weir_name *with;
    int64_t sent, received;
};

/* A call that both sends and receives is traced by what it sent. */
WEIR_INLINE void weir_guard_leave_having(struct weir_thread *thread, const struct weir_call *call,
                                         enum weir_work work, struct weir_moved moved)
{
    if (weir_is_tracing() && !weir_process.paused)
        weir_trace(thread, call, moved.with,
                   moved.sent       ? WEIR_WRITE
                   : moved.received ? WEIR_READ
                                    : WEIR_DIRECTIONS,
                   -1,
                   moved.sent       ? moved.sent
                   : moved.received ? moved.received
                                    : -1);
    weir_guard_lower(thread, call, work);
}

WEIR_INLINE void weir_guard_leave(struct weir_thread *thread, const struct weir_call *call,
                                  enum weir_work work)
{
    weir_guard_leave_having(thread, call, work, (struct weir_moved){0});
}

/* A call that is only counted and timed. */
struct weir_plain {
    struct weir_call call;
};

bool weir_plain_begin(struct weir_plain *event);
void weir_mpi_returned(struct weir_plain *event, intptr_t result);

#pragma GCC visibility pop
