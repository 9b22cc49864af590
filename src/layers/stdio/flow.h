/* Calls that move data through a stream. One that stays inside the buffer reads no clock,
 * unless it is traced or is the first to write there. */
#pragma once

#include "layers/stdio/stream.h"

#include <wchar.h>

#pragma GCC visibility push(hidden)

/* How to tell a call's size from its arguments and result. */
enum weir_form {
    WEIR_ITEMS,     /* fread, fwrite */
    WEIR_CHARACTER, /* getc, putc; `size` bytes unless the result is EOF */
    WEIR_OVERFLOW,  /* the same, but `character` may be EOF, to flush */
    WEIR_WORD,      /* getw, for which EOF is also a value */
    WEIR_STRING,    /* fputs; and puts, with `size` 1 for its newline */
    /* The size of the rest is not known beforehand. */
    WEIR_COUNTED, /* printf, getline */
    WEIR_LINE,    /* fgets */
    WEIR_SCAN,
    /* Wide calls have a buffer that we cannot see. */
    WEIR_WIDE_CHARACTER,
    WEIR_WIDE_STRING,
    WEIR_WIDE_LINE,
    WEIR_WIDE_COUNTED,
};

struct weir_flow {
    struct weir_call call;
    FILE *file;
    const void *text;
    size_t size, count;
    int character;
    uint8_t direction, form;
    bool exclusive;        /* an unlocked call, so no other thread can be using the stream */
    bool swift, untimed;   /* it is traced on the fast path; or on the slow, and in no timer */
    struct weir_grip grip; /* with no cell on the fast path, unless it is traced */
    const char *cursor;    /* before the call */
    intptr_t room;
};

bool weir_flow_begin_slowly(struct weir_flow *event, size_t needed);
void weir_flow_end_slowly(struct weir_flow *event, int64_t bytes);
int64_t weir_flow_wide_bytes(enum weir_form form, const wchar_t *text, intptr_t result);

WEIR_INLINE bool weir_flow_fits(const struct weir_flow *event, size_t size)
{
    return event->room > 0 && (size_t)event->room >= size;
}

/* `form` and `direction` are constants in each wrapper, so little of this is left once inlined. The
 * slow paths are given a copy of the event, which lets the compiler keep the original in registers.
 */
WEIR_INLINE bool weir_flow_begin(struct weir_flow *event)
{
    FILE *file = event->file;
    /* glibc lets a call of no length pass without a stream. */
    if (weir_unlikely(!file))
        return false;
    enum weir_direction direction = event->direction;
    enum weir_form form = event->form;
    if (form == WEIR_STRING)
        event->size += strlen(event->text);
    size_t needed = form == WEIR_ITEMS ? event->size * event->count : event->size;
    event->cursor = weir_stream_cursor(file, direction);
    event->room = weir_stream_room(file, direction);

    struct weir_thread *thread = weir_local.thread;
    struct weir_descriptor *descriptor = weir_likely(weir_local.stamp == weir_life.stamp)
                                             ? weir_descriptor_peek(thread, file->_fileno)
                                             : NULL;
    if (weir_likely(descriptor && form < WEIR_WIDE_CHARACTER)) {
        struct weir_stream *stream = &descriptor->stream;
        if (weir_likely(stream->file == file && stream->owner == thread &&
                        stream->marks[direction] == event->cursor &&
                        weir_flow_fits(event, form >= WEIR_COUNTED ? stream->margin : needed))) {
            stream->marks[direction] = NULL;
            weir_stream_fence();
            event->grip.stream = stream;
            if (weir_is_tracing()) {
                event->grip.cell = stream->cell;
                event->call.start = weir_now();
                event->swift = true;
            }
            return true;
        }
    }
    struct weir_flow copy = *event;
    bool held = weir_flow_begin_slowly(&copy, needed);
    event->call.start = copy.call.start;
    event->grip = copy.grip;
    event->untimed = copy.untimed;
    return held;
}

/* The bytes that a call moved, or -1 if it failed. */
WEIR_INLINE int64_t weir_flow_bytes(const struct weir_flow *event, intptr_t result)
{
    const FILE *file = event->file;
    switch (event->form) {
    case WEIR_ITEMS:
        return result ? result * (int64_t)event->size : -1;
    case WEIR_OVERFLOW:
        return result == EOF || event->character == EOF ? -1 : 1;
    case WEIR_WORD:
        return file->_flags & (_IO_EOF_SEEN | _IO_ERR_SEEN) ? -1 : (int64_t)event->size;
    case WEIR_CHARACTER:
    case WEIR_STRING:
        return result == EOF ? -1 : (int64_t)event->size;
    case WEIR_COUNTED:
        return result > 0 ? result : -1;
    case WEIR_LINE:
        return result ? (int64_t)strlen((const char *)result) : -1;
    case WEIR_SCAN: {
        bool refilled = file->_IO_read_ptr < event->cursor ||
                        (intptr_t)file->_IO_read_end != (intptr_t)event->cursor + event->room;
        int64_t bytes = refilled ? event->room + (file->_IO_read_ptr - file->_IO_read_base)
                                 : file->_IO_read_ptr - event->cursor;
        return bytes > 0 ? bytes : -1;
    }
    default:
        return weir_flow_wide_bytes(event->form, event->text, result);
    }
}

WEIR_INLINE void weir_flow_end_swiftly(const struct weir_flow *event, int64_t bytes)
{
    struct weir_stream *stream = event->grip.stream;
    if (weir_likely(bytes >= 0))
        weir_stream_count(stream->cell, event->direction, 1, bytes, stream->position += bytes);
    if (weir_likely(stream->owner))
        stream->marks[event->direction] = weir_stream_cursor(event->file, event->direction);
}

/* `end` is the position after the call. A short copy into the buffer ends well within the trace's
 * resolution, so it costs one reading of the clock. */
WEIR_INLINE void weir_flow_trace(struct weir_thread *thread, const struct weir_flow *event,
                                 int64_t bytes, int64_t end)
{
    enum { INSTANT_COPY = 256 };
    struct weir_call call = event->call;
    if (event->swift || event->untimed) {
        call.end = call.start;
        if (event->form >= WEIR_COUNTED || bytes > INSTANT_COPY)
            weir_call_stop(&call);
    }
    if (call.start >= weir_process.started)
        weir_stream_trace(thread, &call, event->grip.cell->name,
                          bytes < 0 ? WEIR_DIRECTIONS : event->direction, end - bytes, bytes);
}

WEIR_INLINE void weir_stdio_flow(const struct weir_flow *event, intptr_t result)
{
    enum weir_direction direction = event->direction;
    enum weir_form form = event->form;
    int64_t bytes = weir_flow_bytes(event, result);
    struct weir_stream *stream = event->grip.stream;
    if (form >= WEIR_LINE)
        stream->guessed[direction] = true; /* a line may hold a NUL, a scan may span buffers */
    if (form >= WEIR_COUNTED && weir_unlikely(bytes * 2 > stream->margin))
        stream->margin = bytes * 2 < UINT16_MAX ? (uint16_t)(bytes * 2) : UINT16_MAX;
    if (weir_likely(!event->grip.cell)) {
        weir_flow_end_swiftly(event, bytes);
    } else if (event->swift) {
        weir_flow_end_swiftly(event, bytes);
        struct weir_thread *thread = weir_thread_enter(__builtin_dwarf_cfa());
        if (thread) {
            weir_flow_trace(thread, event, bytes, stream->position);
            weir_thread_leave(thread);
        }
    } else {
        struct weir_flow copy = *event;
        weir_flow_end_slowly(&copy, bytes);
    }
}

#pragma GCC visibility pop
