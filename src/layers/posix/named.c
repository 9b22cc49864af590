/* Counts the POSIX module's calls that move no data: open, stat, seek, sync and rename. */
#include "layers/posix/named.h"

#include "runtime/paths.h"
#include "runtime/sites.h"

struct weir_cell *weir_posix_count_open(struct weir_thread *thread, struct weir_name *name,
                                        int slot, const struct weir_call *call)
{
    struct weir_cell *cell = weir_cell_of(thread, name, WEIR_POSIX);
    if (!cell)
        return NULL;
    cell->slots[CELL_POSIX_OPENS]++;
    cell->slots[slot] += slot != CELL_POSIX_OPENS;
    weir_cell_stamp(cell, CELL_POSIX_F_OPEN_START_TIMESTAMP, CELL_POSIX_F_OPEN_END_TIMESTAMP, call);
    weir_cell_time_meta(cell, CELL_POSIX_F_META_TIME, call);
    return cell;
}

void weir_posix_open(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    int fd = (int)result;
    bool unnamed = (event->flags & O_TMPFILE) == O_TMPFILE;
    struct weir_name *name = unnamed || !event->path
                                 ? weir_path_of_descriptor(thread, fd, false)
                                 : weir_path_name(thread, event->fd, event->path);
    name = name ? name : weir_names.everything;
    weir_descriptor_open(thread, fd, name, event->flags);
    weir_site_count_open(thread, &event->call, name);
    struct weir_cell *cell = weir_posix_count_open(thread, name, CELL_POSIX_OPENS, &event->call);
    if (cell) {
        cell->order->last_byte[WEIR_READ] = cell->order->last_byte[WEIR_WRITE] = 0;
        if ((unnamed || event->flags & O_CREAT) && event->mode)
            cell->slots[CELL_POSIX_MODE] = event->mode;
    }
    weir_thread_leave(thread);
}

static struct weir_cell *count_meta(struct weir_thread *thread, struct weir_name *name, int slot,
                                    const struct weir_call *call)
{
    struct weir_cell *cell = name ? weir_cell_of(thread, name, WEIR_POSIX) : NULL;
    if (cell) {
        cell->slots[slot]++;
        weir_cell_time_meta(cell, CELL_POSIX_F_META_TIME, call);
    }
    return cell;
}

static void count_stat(struct weir_thread *thread, const struct weir_named *event, mode_t mode)
{
    if (S_ISREG(mode))
        count_meta(thread, weir_named_subject(thread, event), CELL_POSIX_STATS, &event->call);
    else if (event->path || S_ISDIR(mode))
        weir_meta_count(thread, weir_named_subject(thread, event), CELL_META_LOOKUPS, &event->call);
    weir_thread_leave(thread);
}

void weir_posix_stat(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (thread)
        count_stat(thread, event, ((const struct stat *)event->info)->st_mode);
}

void weir_posix_statx(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (thread)
        count_stat(thread, event, ((const struct statx *)event->info)->stx_mode);
}

void weir_posix_seek(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    struct weir_name *name = weir_named_subject(thread, event);
    struct weir_descriptor *descriptor = weir_descriptor_peek(thread, event->fd);
    if (name && descriptor) {
        descriptor->position = result;
        descriptor->stream.sharing = 0;
        name->mover = descriptor;
    }
    count_meta(thread, name, CELL_POSIX_SEEKS, &event->call);
    weir_thread_leave(thread);
}

void weir_posix_count_sync(struct weir_thread *thread, struct weir_name *name, int slot,
                           const struct weir_call *call)
{
    struct weir_cell *cell = name ? weir_cell_of(thread, name, WEIR_POSIX) : NULL;
    if (!cell)
        return;
    cell->slots[slot]++;
    weir_cell_time(cell, WEIR_TIMER_WRITE, CELL_POSIX_F_WRITE_TIME, call);
    weir_trace_plain(thread, call, cell->name);
}

void weir_posix_sync(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    weir_posix_count_sync(thread,
                          event->target ? weir_name_label(event->target, WEIR_NEED_TOTALS)
                                        : weir_named_subject(thread, event),
                          event->slot, &event->call);
    weir_call_occupy(thread, &event->call, WEIR_WORK_DATA);
    weir_thread_leave(thread);
}

void weir_posix_rename(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    struct weir_name *source = weir_path_name(thread, event->fd, event->path);
    struct weir_name *target = weir_path_name(thread, event->target_fd, event->target);
    count_meta(thread, source, CELL_POSIX_RENAME_SOURCES, &event->call);
    struct weir_cell *cell = weir_cell_of(thread, target, WEIR_POSIX);
    if (cell && cell->slots[CELL_POSIX_RENAME_TARGETS]++ == 0)
        weir_cell_refer(cell, CELL_POSIX_RENAMED_FROM, source);
    weir_paths_note_change(source);
    weir_paths_note_change(target);
    weir_thread_leave(thread);
}
