/* Follows descriptors as they are closed, duplicated and replaced. */
#include "layers/posix/table.h"

#include "layers/async/uring.h"
#include "runtime/paths.h"

#include <sys/mman.h>

/* Newer than the oldest headers that Weir builds with. */
enum { RANGE_ON_EXEC_ONLY = 4 };

bool weir_close_begin(struct weir_close *event)
{
    struct weir_thread *thread = weir_thread_self();
    if (!thread)
        return false;
    int fd = event->listing ? dirfd(event->listing) : event->fd;
    event->name = weir_descriptor_peek_name(thread, fd);
    weir_descriptor_forget(thread, fd);
    if (!event->name || event->listing || weir_name_is(event->name, WEIR_NAME_NOT_A_FILE))
        return false;
    weir_call_begin(&event->call, &thread->system, event->name);
    return true;
}

void weir_posix_close(struct weir_close *event, intptr_t result)
{
    (void)result; /* even a close that fails gives the descriptor up */
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    struct weir_cell *cell = weir_cell_of(thread, event->name, WEIR_POSIX);
    if (cell) {
        cell->order->last_byte[WEIR_READ] = cell->order->last_byte[WEIR_WRITE] = 0;
        weir_cell_stamp(cell, CELL_POSIX_F_CLOSE_START_TIMESTAMP, CELL_POSIX_F_CLOSE_END_TIMESTAMP,
                        &event->call);
        weir_cell_time_meta(cell, CELL_POSIX_F_META_TIME, &event->call);
    }
    weir_thread_leave(thread);
}

void weir_discard_begin(const struct weir_discard *event)
{
    struct weir_thread *thread = event->flags & RANGE_ON_EXEC_ONLY ? NULL : weir_thread_self();
    if (thread)
        weir_descriptors_forget(thread, event->first, event->last);
}

static bool is_duplication(int command)
{
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC;
}

static bool is_locking(int command)
{
    return (command >= F_GETLK && command <= F_SETLKW) ||
           (command >= F_OFD_GETLK && command <= F_OFD_SETLKW);
}

bool weir_control_begin(struct weir_control *event)
{
    int command = event->command;
    return (is_duplication(command) || is_locking(command) || command == F_SETFL) &&
           weir_posix_begin(&event->call, event->fd);
}

/* Append mode belongs to the open file, so it changes for every duplicate. */
static void set_append(const struct weir_thread *thread, int fd, bool append)
{
    struct weir_descriptor *descriptor = weir_descriptor_peek(thread, fd);
    struct weir_name *name = weir_descriptor_peek_name(thread, fd);
    if (name && (descriptor->append == append || weir_name_is(name, WEIR_NAME_NOT_A_FILE)))
        return;
    if (name)
        weir_descriptor_share(descriptor);
    weir_descriptors_recheck_append(thread);
}

static void apply_control(struct weir_thread *thread, const struct weir_control *event, int result)
{
    if (event->command == F_SETFL) {
        set_append(thread, event->fd, event->argument & O_APPEND);
        return;
    }
    struct weir_name *name = weir_descriptor_name(thread, event->fd);
    if (is_duplication(event->command))
        weir_descriptor_duplicate(thread, event->fd, result);
    if (!name || weir_name_is(name, WEIR_NAME_NOT_A_FILE))
        return;
    if (is_duplication(event->command))
        weir_posix_count_open(thread, name, CELL_POSIX_DUPS, &event->call);
    else
        weir_meta_count(thread, name, CELL_META_LOCKS, &event->call);
}

void weir_posix_control(struct weir_control *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    if (result >= 0)
        apply_control(thread, event, (int)result);
    weir_thread_leave(thread);
}

void weir_posix_channel(struct weir_channel *event, intptr_t result)
{
    struct weir_thread *thread = result < 0 ? NULL : weir_thread_enter(event);
    if (!thread)
        return;
    for (int i = 0; i < (event->ends ? 2 : 1); i++)
        weir_descriptor_open(thread, event->ends ? event->ends[i] : (int)result, weir_names.pipes,
                             0);
    weir_thread_leave(thread);
}

bool weir_mapping_begin(struct weir_mapping *event)
{
    return event->fd >= 0 && !(event->flags & MAP_ANONYMOUS) &&
           weir_posix_begin(&event->call, event->fd);
}

void weir_posix_mapping(struct weir_mapping *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    struct weir_name *name;
    bool known = result != (intptr_t)MAP_FAILED && weir_descriptor_get(thread, event->fd, &name);
    if (known && name == weir_names.pipes && event->offset == WEIR_URING_SUBMISSIONS_OFFSET)
        weir_ring_note_raw();
    if (known && !weir_name_is(name, WEIR_NAME_NOT_A_FILE)) {
        struct weir_cell *cell = weir_cell_of(thread, name, WEIR_POSIX);
        if (cell) {
            cell->slots[CELL_POSIX_MMAPS]++;
            weir_cell_time_meta(cell, CELL_POSIX_F_META_TIME, &event->call);
        }
        if ((cell = weir_cell_of(thread, name, WEIR_META)))
            cell->slots[CELL_META_MAPPED_BYTES] += (int64_t)event->length;
    }
    weir_thread_leave(thread);
}

bool weir_roam_begin(struct weir_roam *event)
{
    if (event->flags & FTW_CHDIR)
        weir_paths_leave_directory(1);
    return event->flags & FTW_CHDIR;
}

void weir_posix_roam(struct weir_roam *event, intptr_t result)
{
    (void)event, (void)result;
    weir_paths_leave_directory(-1);
}
