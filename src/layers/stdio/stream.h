/* Follows a FILE. glibc's inline getc and putc make its buffer's cursors part of the ABI, so they
 * can tell which calls stay in the buffer, and how much inline code moved between two calls. */
#pragma once

#include "runtime/descriptors.h"

#pragma GCC visibility push(hidden)

WEIR_INLINE char *weir_stream_cursor(const FILE *file, enum weir_direction direction)
{
    return direction == WEIR_READ ? file->_IO_read_ptr : file->_IO_write_ptr;
}

WEIR_INLINE intptr_t weir_stream_room(const FILE *file, enum weir_direction direction)
{
    const char *end = direction == WEIR_READ ? file->_IO_read_end : file->_IO_write_end;
    return (intptr_t)end - (intptr_t)weir_stream_cursor(file, direction);
}

WEIR_INLINE void weir_stream_count(struct weir_cell *cell, enum weir_direction direction,
                                   int64_t calls, int64_t bytes, int64_t end)
{
    bool reading = direction == WEIR_READ;
    cell->slots[reading ? CELL_STDIO_READS : CELL_STDIO_WRITES] += calls;
    cell->slots[reading ? CELL_STDIO_BYTES_READ : CELL_STDIO_BYTES_WRITTEN] += bytes;
    if (weir_likely(bytes > 0))
        weir_cell_raise(cell, reading ? CELL_STDIO_MAX_BYTE_READ : CELL_STDIO_MAX_BYTE_WRITTEN,
                        end - 1);
}

static inline void weir_stream_time_write(struct weir_cell *cell, const struct weir_call *call)
{
    weir_cell_time(cell, WEIR_TIMER_WRITE, CELL_STDIO_F_WRITE_TIME, call);
    weir_cell_stamp(cell, CELL_STDIO_F_WRITE_START_TIMESTAMP, CELL_STDIO_F_WRITE_END_TIMESTAMP,
                    call);
}

/* Of streams that lead to no file, only the standard ones have records. */
WEIR_INLINE void weir_stream_trace(struct weir_thread *thread, const struct weir_call *call,
                                   const struct weir_name *name, enum weir_direction direction,
                                   int64_t offset, int64_t size)
{
    bool file = !weir_name_is(name, WEIR_NAME_NOT_A_FILE);
    if (file || weir_name_is(name, WEIR_NAME_STANDARD))
        weir_trace(thread, call, name, direction, file && size >= 0 && offset >= 0 ? offset : -1,
                   size);
}

/* A stream in the hands of one thread, for one call. */
struct weir_grip {
    struct weir_stream *stream;
    struct weir_cell *cell;
};

/* Takes hold of a stream before a call, counting what inline code moved since the last one. Returns
 * false if the stream has no descriptor. `exclusive` says that no other thread can be using it. */
bool weir_stream_grip(struct weir_thread *thread, FILE *file, bool exclusive,
                      struct weir_grip *grip);

/* Lets go after the call. */
void weir_stream_release(const struct weir_grip *grip, const FILE *file, bool exclusive);

/* Moves the position on, and returns the new one. */
int64_t weir_stream_advance(const struct weir_grip *grip, int64_t bytes);

/* Sets the position to what libc says it is. */
void weir_stream_locate(struct weir_stream *stream, FILE *file);

/* Before the position is lost, by a seek or the stream's end: corrects estimated byte counts. */
void weir_stream_reconcile(const struct weir_grip *grip, FILE *file);

/* Charges a call that went past the buffer to the heat map, and to the thread's time. */
void weir_stream_occupy(const struct weir_grip *grip, const struct weir_call *call,
                        enum weir_work work);

/* Counts what inline code left in the thread's streams, or at the process's end in all of them. */
void weir_streams_sweep(struct weir_thread *thread, bool ending);

/* Follows the clearing of a mark, which other threads must see before they see its cursor move.
 * x86-64 keeps stores in order by itself. */
WEIR_INLINE void weir_stream_fence(void)
{
#if defined(__aarch64__)
    __asm__ volatile("dmb ishst" : : : "memory");
#endif
}

#pragma GCC visibility pop
