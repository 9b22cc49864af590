/* Counts each of the program's calls of an I/O library once. Each level has its own guard, so that
 * netCDF's calls of HDF5 are counted as HDF5's, and HDF5's calls of itself are not. */
#pragma once

#include "layers/library/instance.h"
#include "runtime/beneath.h"

#pragma GCC visibility push(hidden)

/* The calling thread, unless it is inside another call of this level. A call beneath another has
 * its event lower on the stack; any other ends a guard that was jumped out of. */
WEIR_INLINE struct weir_thread *weir_library_admit(const struct weir_call *call,
                                                   enum weir_level level)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_unlikely(!thread) || (uintptr_t)call < thread->library_frames[level])
        return NULL;
    thread->library_frames[level] = (uintptr_t)call;
    return thread;
}

/* For a call that was admitted, and is not to be counted after all. */
WEIR_INLINE void weir_library_dismiss(struct weir_thread *thread, enum weir_level level)
{
    thread->library_frames[level] = 0;
}

/* Starts the clock. `object` is the dataset, variable or file that the call is on, or NULL. From
 * admission to leaving, the library may be asked questions. */
WEIR_INLINE void weir_library_start(struct weir_thread *thread, struct weir_call *call,
                                    enum weir_level level, struct weir_name *object)
{
    weir_beneath_link(thread, level, object);
    thread->library_calls[level] = (uint16_t)call->id;
    call->start = weir_now();
}

/* Stops the clock. Gives NULL, and needs no leaving, if the event is not this process's to count.
 */
WEIR_INLINE struct weir_thread *weir_library_end(struct weir_call *call, enum weir_level level)
{
    weir_call_stop(call);
    struct weir_thread *thread = weir_thread_self();
    if (weir_unlikely(!thread || call->start < weir_process.started))
        return NULL;
    thread->links[level] = NULL;
    thread->now = call->end;
    return thread;
}

WEIR_INLINE void weir_library_leave(struct weir_thread *thread, const struct weir_call *call,
                                    enum weir_level level, enum weir_work work)
{
    thread->library_frames[level] = 0;
    /* Both halves at once, since reading them together would stall on a store of one. */
    thread->in_library &= ~(UINT32_C(0xFFFF) << 16 * level);
    weir_call_occupy(thread, call, work);
}

/* The name of a file that a library has opened by this path. */
struct weir_name *weir_library_file(const char *path);

/* FILE:OBJECT; or short of memory FILE:*, and then the file's own name. */
struct weir_name *weir_library_object(struct weir_name *file, const char *object);

#pragma GCC visibility pop
