/* What every event begins with: which call it was, and when. */
#pragma once

#include "runtime/heat.h"
#include "runtime/overlap.h"
#include "runtime/thread.h"

struct weir_call {
    uint32_t id;
    uint64_t start, end; /* never in the wrong order */
    const void *caller;  /* these two are for calls that have sites */
    struct weir_site *site;
};

#define WEIR_CALLER __builtin_return_address(0)

WEIR_INLINE uint64_t weir_call_duration(const struct weir_call *call)
{
    return call->end - call->start;
}

/* Starts the clock and leaves word of the call, in case the process dies in it. */
WEIR_INLINE void weir_call_begin(struct weir_call *call, struct weir_activity *activity,
                                 struct weir_name *file)
{
    call->start = weir_now();
    *activity = (struct weir_activity){.call = call->id, .file = file, .since = call->start};
}

WEIR_INLINE void weir_call_stop(struct weir_call *call)
{
    uint64_t now = weir_now();
    call->end = now > call->start ? now : call->start;
}

WEIR_INLINE void weir_call_close(struct weir_thread *thread, const struct weir_call *call)
{
    thread->system.call = 0;
    thread->now = call->end;
}

/* Whether the state that a call began with is still the process's, and free to be entered. */
WEIR_INLINE bool weir_call_is_undisturbed(const struct weir_thread *thread,
                                          const struct weir_call *call)
{
    return weir_life.stamp && call->start >= weir_process.started && !thread->busy;
}

/* Stops the clock on a libc call and enters the thread's state, which the caller must leave. */
WEIR_INLINE struct weir_thread *weir_call_end(struct weir_call *call)
{
    weir_call_stop(call);
    struct weir_thread *thread = weir_thread_enter(__builtin_dwarf_cfa());
    if (weir_unlikely(!thread))
        return NULL;
    /* A signal handler forked during the call, so the event points into the parent's spool. */
    if (weir_unlikely(call->start < weir_process.started)) {
        weir_thread_leave(thread);
        return NULL;
    }
    weir_call_close(thread, call);
    return thread;
}

WEIR_INLINE bool weir_call_is_enclosed(const struct weir_thread *thread)
{
    return thread->mpi.call | thread->in_library;
}

/* Adds to the time that the thread spent on some work, unless an enclosing call answers for it.
 */
WEIR_INLINE void weir_call_occupy(struct weir_thread *thread, const struct weir_call *call,
                                  enum weir_work work)
{
    if (weir_unlikely(weir_call_is_enclosed(thread)))
        return;
    thread->work_time[work] += weir_call_duration(call);
    weir_overlap_add(call->start, call->end, work != WEIR_WORK_MESSAGES);
}
