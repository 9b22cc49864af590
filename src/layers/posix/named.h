/* Calls that name a file, by path or by descriptor, and move no data. */
#pragma once

#include "layers/posix/transfer.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#pragma GCC visibility push(hidden)

/* How a function tells of failure. */
enum weir_failure { WEIR_FAILS_NEGATIVE, WEIR_FAILS_NULL, WEIR_FAILS_NONZERO, WEIR_FAILS_QUIETLY };

struct weir_named {
    struct weir_call call;
    int fd;             /* the file, or the directory that `path` starts from */
    int target_fd;      /* the same for `target` */
    const char *path;   /* NULL or empty if `fd` is the file */
    const char *target; /* of a rename; or a label for a sync that names no file */
    DIR *listing;       /* stands for `fd` */
    const void *info;
    struct weir_name *name; /* what `fd` led to before the call */
    int flags;
    unsigned mode;
    uint8_t slot; /* the counter to add to */
    uint8_t fails;
};

WEIR_INLINE bool weir_named_begin(struct weir_named *event)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_unlikely(!thread))
        return false;
    if (event->listing)
        event->fd = dirfd(event->listing);
    event->name = event->fd < 0 ? NULL : weir_descriptor_peek_name(thread, event->fd);
    weir_call_begin(&event->call, &thread->system, event->name);
    return true;
}

/* Ends the call and enters the thread, as weir_call_end does. A call that failed is counted here,
 * and gives NULL. */
struct weir_thread *weir_named_end(struct weir_named *event, intptr_t result);

/* The name that a successful call was made on; NULL if it is no file or directory. */
struct weir_name *weir_named_subject(struct weir_thread *thread, const struct weir_named *event);

/* Counts a call that failed on a path, with errno as it left it. */
void weir_meta_count_failure(struct weir_thread *thread, int at, const char *path,
                             const struct weir_call *call);

/* Counts a call in the META module. */
void weir_meta_count(struct weir_thread *thread, struct weir_name *name, int slot,
                     const struct weir_call *call);

void weir_meta_call(struct weir_named *event, intptr_t result);
void weir_meta_change(struct weir_named *event, intptr_t result);
void weir_meta_opendir(struct weir_named *event, intptr_t result);
void weir_meta_chdir(struct weir_named *event, intptr_t result);
void weir_posix_open(struct weir_named *event, intptr_t result);
void weir_posix_stat(struct weir_named *event, intptr_t result);
void weir_posix_statx(struct weir_named *event, intptr_t result);
void weir_posix_seek(struct weir_named *event, intptr_t result);
void weir_posix_sync(struct weir_named *event, intptr_t result);
void weir_posix_rename(struct weir_named *event, intptr_t result);

/* Counts the making of a descriptor. `slot` is its kind's own counter, if it is no plain open. */
struct weir_cell *weir_posix_count_open(struct weir_thread *thread, struct weir_name *name,
                                        int slot, const struct weir_call *call);

/* Counts a sync, which Darshan times as writing. */
void weir_posix_count_sync(struct weir_thread *thread, struct weir_name *name, int slot,
                           const struct weir_call *call);

#pragma GCC visibility pop
