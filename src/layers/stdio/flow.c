/* Counts the stream calls that may go past the buffer, or that threads share. */
#include "layers/stdio/flow.h"

#include "runtime/text.h"

#include <errno.h>

enum { LEAST_MARGIN = 128, APPENDS = 0x1000 /* glibc's flag for the "a" modes */ };

/* The first write after a flush is timed, to tell the computing before it from the formatting
 * after. */
static bool starts_burst(const struct weir_flow *event)
{
    return event->direction == WEIR_WRITE && event->cursor == event->file->_IO_write_base;
}

bool weir_flow_begin_slowly(struct weir_flow *event, size_t needed)
{
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return false;
    bool held = weir_stream_grip(thread, event->file, event->exclusive, &event->grip);
    if (held) {
        struct weir_stream *stream = event->grip.stream;
        bool reading = event->direction == WEIR_READ;
        int first =
            reading ? CELL_STDIO_F_READ_START_TIMESTAMP : CELL_STDIO_F_WRITE_START_TIMESTAMP;
        /* One long call is forgotten in time. */
        stream->margin = stream->margin > LEAST_MARGIN ? stream->margin / 16 * 15 : LEAST_MARGIN;
        needed = event->form >= WEIR_COUNTED ? stream->margin : needed;
        if (event->form >= WEIR_WIDE_CHARACTER || !weir_flow_fits(event, needed) ||
            !event->grip.cell->slots[first] || starts_burst(event))
            weir_call_begin(&event->call, &thread->system, event->grip.cell->name);
        else if ((event->untimed = weir_is_tracing()))
            event->call.start = weir_now();
    }
    weir_thread_leave(thread);
    return held;
}

/* What passed through the buffer since the last timed call is still in it, or some of it. */
static void count_text(const struct weir_flow *event)
{
    const struct weir_cell *cell = event->grip.cell;
    int64_t bytes = cell->slots[CELL_STDIO_BYTES_WRITTEN] - cell->own_order.mapped[WEIR_WRITE];
    int64_t size = event->file->_IO_buf_end - event->file->_IO_buf_base;
    int64_t filled = bytes < size ? bytes : size;
    if (filled >= WEIR_TEXT_LEAST && event->form < WEIR_WIDE_CHARACTER)
        weir_text_count(cell, &(struct weir_stretch){
                                  .start = (uint64_t)cell->slots[CELL_STDIO_F_WRITE_END_TIMESTAMP],
                                  .end = event->call.start,
                                  .bytes = bytes,
                                  .sample = event->file->_IO_buf_base + filled / 2,
                                  .is_printed = event->form == WEIR_COUNTED});
}

static void count_time(const struct weir_flow *event)
{
    struct weir_cell *cell = event->grip.cell;
    if (event->direction == WEIR_READ) {
        weir_cell_time(cell, WEIR_TIMER_READ, CELL_STDIO_F_READ_TIME, &event->call);
        weir_cell_stamp(cell, CELL_STDIO_F_READ_START_TIMESTAMP, CELL_STDIO_F_READ_END_TIMESTAMP,
                        &event->call);
    } else {
        count_text(event);
        weir_stream_time_write(cell, &event->call);
    }
    weir_stream_occupy(&event->grip, &event->call, WEIR_WORK_DATA);
}

void weir_flow_end_slowly(struct weir_flow *event, int64_t bytes)
{
    bool timed = event->call.start && !event->untimed;
    struct weir_thread *thread = timed ? weir_call_end(&event->call) : weir_thread_enter(event);
    if (!thread)
        return;
    struct weir_stream *stream = event->grip.stream;
    int64_t end = 0;
    if (bytes >= 0) {
        end = weir_stream_advance(&event->grip, bytes);
        bool buffered = (intptr_t)weir_stream_cursor(event->file, event->direction) ==
                        (intptr_t)event->cursor + bytes;
        /* Wherever a seek left an appending stream, its next buffer goes to the end of the file. */
        bool jumped = event->file->_flags & APPENDS && event->direction == WEIR_WRITE &&
                      event->cursor == event->file->_IO_write_base;
        if (timed && (!buffered || jumped) && stream->sharing != weir_process.sharing &&
            event->form < WEIR_WIDE_CHARACTER) {
            weir_stream_locate(stream, event->file);
            end = stream->position;
        }
        weir_stream_count(event->grip.cell, event->direction, 1, bytes, end);
    }
    /* fread consumes a last item that is cut short, but does not report it. */
    if (event->form == WEIR_ITEMS && event->size > 1 &&
        bytes != (int64_t)(event->size * event->count))
        stream->guessed[event->direction] = true;
    if (timed)
        count_time(event);
    if (weir_is_tracing())
        weir_flow_trace(thread, event, bytes, end);
    weir_stream_release(&event->grip, event->file, event->exclusive);
    weir_thread_leave(thread);
}

static int64_t encoded_length(const wchar_t *text)
{
    int saved = errno;
    mbstate_t state = {0};
    size_t length = wcsrtombs(NULL, &text, 0, &state);
    errno = saved;
    return length == (size_t)-1 ? (int64_t)wcslen(text) : (int64_t)length;
}

int64_t weir_flow_wide_bytes(enum weir_form form, const wchar_t *text, intptr_t result)
{
    switch (form) {
    case WEIR_WIDE_CHARACTER:
        if ((wint_t)result == L'\0')
            return 1;
        return (wint_t)result == WEOF ? -1 : encoded_length((wchar_t[]){(wchar_t)result, 0});
    case WEIR_WIDE_STRING:
        return result < 0 ? -1 : encoded_length(text);
    case WEIR_WIDE_LINE:
        return result ? encoded_length((const wchar_t *)result) : -1;
    default:
        return result > 0 ? result : -1;
    }
}
