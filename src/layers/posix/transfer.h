/* Calls that move data through a descriptor. */
#pragma once

#include "layers/posix/access.h"
#include "runtime/descriptors.h"
#include "runtime/text.h"

#include <sys/uio.h>

#pragma GCC visibility push(hidden)

enum { WEIR_AT_POSITION = -1 };

struct weir_transfer {
    struct weir_call call;
    int fd;
    int vector_count; /* if not 0, `buffer` is an array of iovec */
    const void *buffer;
    int64_t offset;
    int flags; /* of preadv2 and pwritev2 */
    /* Found before the call, so that counting need not wait for a chain of loads after it. */
    struct weir_thread *thread;
    struct weir_descriptor *descriptor;
    struct weir_cell *cell;
};

/* A transfer between two descriptors, inside the kernel. */
struct weir_copy {
    struct weir_call call;
    int from, to;
    const int64_t *from_offset, *to_offset; /* NULL for the descriptor's position */
    bool unmetered;                         /* the kernel leaves it out of /proc/PID/io */
};

WEIR_INLINE bool weir_posix_begin(struct weir_call *call, int fd)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_likely(thread))
        weir_call_begin(call, &thread->system, weir_descriptor_peek_name(thread, fd));
    return thread;
}

WEIR_INLINE bool weir_transfer_begin(struct weir_transfer *event)
{
    if (weir_unlikely(weir_local.stamp != weir_life.stamp))
        return weir_posix_begin(&event->call, event->fd);
    struct weir_thread *thread = event->thread = weir_local.thread;
    event->call.start = weir_now();
    struct weir_descriptor *descriptor = event->descriptor =
        weir_descriptor_in(weir_pages, thread, event->fd);
    struct weir_name *name =
        descriptor ? __atomic_load_n(&descriptor->name, __ATOMIC_RELAXED) : NULL;
    event->cell = descriptor ? __atomic_load_n(&descriptor->cell, __ATOMIC_RELAXED) : NULL;
    thread->system = (struct weir_activity){event->call.id, name, event->call.start};
    return true;
}

WEIR_INLINE bool weir_copy_begin(struct weir_copy *event)
{
    return weir_posix_begin(&event->call, event->to);
}

void weir_transfer_end_slowly(struct weir_transfer *event, enum weir_direction direction,
                              int64_t result);

/* Python, C++ and Fortran have buffers of their own, and hand them over when full. `piece` is some
 * of the `bytes` that were written. */
WEIR_INLINE void weir_transfer_count_text(const struct weir_transfer *event, const char *piece,
                                          int64_t length, int64_t bytes)
{
    if (length >= WEIR_TEXT_LEAST_UNBUFFERED)
        weir_text_count(event->cell,
                        &(struct weir_stretch){
                            .start = (uint64_t)event->cell->slots[CELL_POSIX_F_WRITE_END_TIMESTAMP],
                            .end = event->call.start,
                            .bytes = bytes,
                            .sample = piece + length / 2});
}

/* The slow path is given a copy of the event, which lets the original stay in registers. */
WEIR_INLINE void weir_transfer_end(struct weir_transfer *event, enum weir_direction direction,
                                   int64_t result)
{
    struct weir_thread *thread = event->thread;
    struct weir_descriptor *descriptor = event->descriptor;
    struct weir_cell *cell = event->cell;
    if (weir_unlikely(!(result >= 0 && cell && !event->vector_count && cell->owner == thread &&
                        weir_call_is_undisturbed(thread, &event->call) &&
                        (event->offset < 0 ? descriptor->holder == cell : !descriptor->append)))) {
        struct weir_transfer copy = *event;
        weir_transfer_end_slowly(&copy, direction, result);
        return;
    }
    weir_thread_mark(thread, __builtin_dwarf_cfa());
    weir_call_stop(&event->call);
    weir_call_close(thread, &event->call);
    struct weir_access access = {direction, event->offset, result, (uintptr_t)event->buffer};
    if (access.offset < 0)
        access.offset = weir_descriptor_advance(descriptor, cell->name, event->fd, result,
                                                event->call.end, true);
    weir_call_occupy(thread, &event->call, WEIR_WORK_DATA);
    if (direction == WEIR_WRITE)
        weir_transfer_count_text(event, event->buffer, result, result);
    weir_access_count(thread, cell, &event->call, access);
    weir_thread_leave(thread);
}

WEIR_INLINE void weir_posix_read(struct weir_transfer *event, intptr_t result)
{
    weir_transfer_end(event, WEIR_READ, result);
}

WEIR_INLINE void weir_posix_write(struct weir_transfer *event, intptr_t result)
{
    weir_transfer_end(event, WEIR_WRITE, result);
}

void weir_posix_copy(struct weir_copy *event, intptr_t result);

/* Counts an access that ran in the background from call->start to call->end. `name` is identified,
 * and may stand for pipes or devices. */
void weir_posix_count_background(struct weir_thread *thread, struct weir_name *name,
                                 const struct weir_call *call, const struct weir_access *access);

/* Where the last `size` bytes of a file begin. Linux appends even where an offset is given. */
int64_t weir_posix_appended_at(int fd, int64_t size);

uintptr_t weir_posix_vector_addresses(const struct iovec *vector, int count);

#pragma GCC visibility pop
