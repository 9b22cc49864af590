/* Counts work on names and directories in the META module, failed look-ups included. */
#include "layers/posix/named.h"

#include "runtime/paths.h"

#include <errno.h>

void weir_meta_count(struct weir_thread *thread, struct weir_name *name, int slot,
                     const struct weir_call *call)
{
    struct weir_cell *cell = name ? weir_cell_of(thread, name, WEIR_META) : NULL;
    if (!cell)
        return;
    cell->slots[slot]++;
    weir_cell_time_meta(cell, CELL_META_F_TIME, call);
}

/* A directory of a system folder counts with its files. */
static struct weir_name *as_subject(struct weir_name *directory)
{
    return weir_name_is(directory, WEIR_NAME_SYSTEM) ? weir_name_folded(directory) : directory;
}

void weir_meta_count_failure(struct weir_thread *thread, int at, const char *path,
                             const struct weir_call *call)
{
    /* Only after these is the path known to be readable. */
    bool looked_up = errno == ENOENT || errno == EEXIST || errno == ENOTDIR || errno == EACCES ||
                     errno == EISDIR || errno == ENOTEMPTY || errno == ENODATA;
    if (looked_up && path && *path)
        weir_meta_count(thread, as_subject(weir_path_parent(thread, at, path)), CELL_META_FAILURES,
                        call);
}

struct weir_thread *weir_named_end(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    bool failed = event->fails == WEIR_FAILS_NEGATIVE ? result < 0
                  : event->fails == WEIR_FAILS_NULL   ? !result
                                                    : event->fails == WEIR_FAILS_NONZERO && result;
    if (weir_likely(!failed) || !thread)
        return thread;
    weir_meta_count_failure(thread, event->fd, event->path, &event->call);
    weir_thread_leave(thread);
    return NULL;
}

struct weir_name *weir_named_subject(struct weir_thread *thread, const struct weir_named *event)
{
    if (event->path && (*event->path || event->fd == AT_FDCWD))
        return weir_path_name(thread, event->fd, event->path);
    struct weir_name *name = event->name ? event->name : weir_descriptor_name(thread, event->fd);
    return name && !weir_name_is(name, WEIR_NAME_NOT_A_FILE) ? name : NULL;
}

void weir_meta_call(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    weir_meta_count(thread, weir_named_subject(thread, event), event->slot, &event->call);
    weir_thread_leave(thread);
}

/* A call that makes the name lead somewhere else. */
void weir_meta_change(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    struct weir_name *name = weir_named_subject(thread, event);
    weir_meta_count(thread, name, event->slot, &event->call);
    if (name && !(event->flags & AT_REMOVEDIR))
        weir_paths_note_change(name);
    weir_thread_leave(thread);
}

void weir_meta_opendir(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    struct weir_name *name = weir_named_subject(thread, event);
    weir_descriptor_open(thread, dirfd((DIR *)result), name, O_RDONLY);
    weir_meta_count(thread, name, CELL_META_LOOKUPS, &event->call);
    weir_thread_leave(thread);
}

void weir_meta_chdir(struct weir_named *event, intptr_t result)
{
    struct weir_thread *thread = weir_named_end(event, result);
    if (!thread)
        return;
    weir_paths_leave_directory(0);
    weir_meta_count(thread, weir_path_name(thread, AT_FDCWD, "."), CELL_META_LOOKUPS, &event->call);
    weir_thread_leave(thread);
}
