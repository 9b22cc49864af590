/* Turns the paths that a program passes into names. Links in the directory part are followed, so a
 * file has one name whatever the working directory; the last component is taken as written. */
#pragma once

#include "runtime/names.h"

#pragma GCC visibility push(hidden)

/* Where something led, for a second or until a directory may have changed. */
struct weir_memo {
    struct weir_name *directory;
    uint64_t checked;
};

struct weir_name *weir_memo_recall(const struct weir_thread *thread, const struct weir_memo *memo);
void weir_memo_keep(const struct weir_thread *thread, struct weir_memo *memo,
                    struct weir_name *directory);

void weir_paths_start(void);

/* The name for a path that the kernel has accepted, relative to `at` as in openat. */
struct weir_name *weir_path_name(struct weir_thread *thread, int at, const char *path);

/* The directory that holds it, making no name for the path itself. */
struct weir_name *weir_path_parent(struct weir_thread *thread, int at, const char *path);

/* The name that the kernel gives an open file or directory; NULL if it is not in any directory. */
struct weir_name *weir_path_of_descriptor(struct weir_thread *thread, int fd, bool directory);

/* Forgets where paths lead, after a link or directory may have changed. */
void weir_paths_forget(void);

/* Notes that the name now leads somewhere else, or nowhere. */
void weir_paths_note_change(struct weir_name *name);

/* Forgets the working directory. While `roaming` has gone up more than down, it is not kept. */
void weir_paths_leave_directory(int roaming);

#pragma GCC visibility pop
