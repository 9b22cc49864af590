/* Counts the opening, closing, seeking and flushing of streams. */
#include "layers/stdio/manage.h"

#include "layers/posix/named.h"
#include "runtime/paths.h"
#include "runtime/sites.h"

static void prepare(struct weir_thread *thread, struct weir_manage *event)
{
    FILE *file = event->file;
    bool closing = event->action == WEIR_STREAM_CLOSE;
    if (!file) {
        if (event->action == WEIR_STREAM_FLUSH)
            weir_streams_sweep(thread, false);
        return;
    }
    if (!weir_stream_grip(thread, file, event->exclusive || closing, &event->grip))
        return;
    if (closing || event->action == WEIR_STREAM_SEEK)
        weir_stream_reconcile(&event->grip, file);
    if (closing)
        weir_descriptor_forget(thread, file->_fileno);
}

bool weir_manage_begin(struct weir_manage *event)
{
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return false;
    prepare(thread, event);
    struct weir_cell *cell = event->grip.cell;
    bool watched = cell || event->mode || (!event->file && event->action == WEIR_STREAM_FLUSH);
    if (watched && event->action != WEIR_STREAM_ADJUST)
        weir_call_begin(&event->call, &thread->system, cell ? cell->name : NULL);
    weir_thread_leave(thread);
    return watched;
}

static void trace(struct weir_thread *thread, const struct weir_manage *event)
{
    weir_stream_trace(thread, &event->call, event->grip.cell->name, WEIR_DIRECTIONS, -1, -1);
}

static struct weir_cell *count_open(struct weir_thread *thread, struct weir_name *name,
                                    const struct weir_call *call)
{
    bool file = name && !weir_name_is(name, WEIR_NAME_NOT_A_FILE);
    struct weir_cell *cell = file ? weir_cell_of(thread, name, WEIR_STDIO) : NULL;
    if (!cell)
        return NULL;
    cell->slots[CELL_STDIO_OPENS]++;
    weir_cell_stamp(cell, CELL_STDIO_F_OPEN_START_TIMESTAMP, CELL_STDIO_F_OPEN_END_TIMESTAMP, call);
    weir_cell_time_meta(cell, CELL_STDIO_F_META_TIME, call);
    return cell;
}

void weir_stdio_open(struct weir_manage *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    const FILE *file = (FILE *)result;
    if (file) {
        struct weir_name *name = event->path
                                     ? weir_path_name(thread, AT_FDCWD, event->path)
                                     : weir_path_of_descriptor(thread, file->_fileno, false);
        name = name ? name : weir_names.pipes;
        weir_descriptor_open(thread, file->_fileno, name, *event->mode == 'a' ? O_APPEND : 0);
        count_open(thread, name, &event->call);
        weir_site_count_open(thread, &event->call, name);
    } else {
        weir_meta_count_failure(thread, AT_FDCWD, event->path, &event->call);
    }
    weir_thread_leave(thread);
}

void weir_stdio_fdopen(struct weir_manage *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    struct weir_name *name;
    struct weir_descriptor *descriptor =
        result ? weir_descriptor_get(thread, event->fd, &name) : NULL;
    struct weir_cell *cell = descriptor ? count_open(thread, name, &event->call) : NULL;
    if (cell)
        cell->slots[CELL_STDIO_FDOPENS]++;
    if (descriptor && *event->mode == 'a') {
        descriptor->append = true;
        weir_descriptor_share(descriptor);
    }
    weir_thread_leave(thread);
}

void weir_stdio_close(struct weir_manage *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    struct weir_cell *cell = event->grip.cell;
    /* Calls that stayed in the buffer since the last timed one ended at about this time. */
    if (cell->slots[CELL_STDIO_BYTES_WRITTEN] > cell->own_order.mapped[WEIR_WRITE])
        weir_cell_raise(cell, CELL_STDIO_F_WRITE_END_TIMESTAMP, (int64_t)event->call.start);
    weir_cell_stamp(cell, CELL_STDIO_F_CLOSE_START_TIMESTAMP, CELL_STDIO_F_CLOSE_END_TIMESTAMP,
                    &event->call);
    weir_cell_time(cell, WEIR_TIMER_META, CELL_STDIO_F_META_TIME, &event->call);
    weir_stream_occupy(&event->grip, &event->call, WEIR_WORK_META);
    trace(thread, event);
    weir_thread_leave(thread);
}

void weir_stdio_seek(struct weir_manage *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    if (result == 0) {
        event->grip.cell->slots[CELL_STDIO_SEEKS]++;
        weir_stream_locate(event->grip.stream, event->file);
    }
    weir_cell_time(event->grip.cell, WEIR_TIMER_META, CELL_STDIO_F_META_TIME, &event->call);
    weir_stream_occupy(&event->grip, &event->call, WEIR_WORK_META);
    trace(thread, event);
    weir_stream_release(&event->grip, event->file, false);
    weir_thread_leave(thread);
}

void weir_stdio_flush(struct weir_manage *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    if (event->file) {
        event->grip.cell->slots[CELL_STDIO_FLUSHES] += result == 0;
        weir_stream_time_write(event->grip.cell, &event->call);
        weir_stream_occupy(&event->grip, &event->call, WEIR_WORK_DATA);
        trace(thread, event);
        weir_stream_release(&event->grip, event->file, event->exclusive);
    } else {
        weir_streams_sweep(thread, false);
        weir_call_occupy(thread, &event->call, WEIR_WORK_DATA);
        weir_trace_plain(thread, &event->call, NULL);
    }
    weir_thread_leave(thread);
}

void weir_stdio_adjust(struct weir_manage *event, intptr_t result)
{
    (void)result;
    weir_stream_release(&event->grip, event->file, event->exclusive);
}

/* A byte that is put back will be counted when it is read again. */
void weir_stdio_unget(struct weir_manage *event, intptr_t result)
{
    if (result != EOF && event->grip.cell->slots[CELL_STDIO_BYTES_READ] > 0)
        weir_stream_count(event->grip.cell, WEIR_READ, 0, -1,
                          weir_stream_advance(&event->grip, -1));
    weir_stdio_adjust(event, result);
}

/* Darshan counts this as the opening of a descriptor. It takes no time worth a clock. */
void weir_stdio_fileno(struct weir_manage *event, intptr_t result)
{
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return;
    struct weir_name *name = weir_descriptor_peek_name(thread, (int)result);
    event->call.start = event->call.end = weir_is_tracing() ? weir_now() : thread->now;
    if (name && !weir_name_is(name, WEIR_NAME_NOT_A_FILE))
        weir_posix_count_open(thread, name, CELL_POSIX_FILENOS, &event->call);
    weir_thread_leave(thread);
}

void weir_latch_begin(struct weir_latch *event)
{
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return;
    struct weir_grip grip;
    if (weir_stream_grip(thread, event->file, true, &grip))
        weir_stream_release(&grip, event->file, true);
    weir_thread_leave(thread);
}

void weir_stdio_latched(struct weir_latch *event, intptr_t result)
{
    if (result == 0)
        weir_latch_begin(event);
}
