/* Finds the files under some paths. The lists live in a temporary database, so that they take no
 * more memory as they grow, and come out in an order that the threads' timing cannot change. */
#pragma once

#include "archive/archive.h"
#include "archive/crew.h"

#include <limits.h>
#include <sys/stat.h>

struct weir_walk {
    const struct weir_search *search;
    struct weir_progress *progress;
    const struct stat *shunned; /* a file to leave out, or NULL */
    struct weir_crew crew;      /* its lock guards all of this */
    sqlite3 *lists;
    sqlite3_stmt *add_folder, *add_file, *add_problem, *folders, *files;
    int64_t depth;
};

enum { WEIR_STAMP_ROOM = 96 };

struct weir_found {
    char path[PATH_MAX];
    char stamp[WEIR_STAMP_ROOM]; /* changes with the file's content, but not with its name */
    bool is_argument;
};

/* Set the first four members beforehand, and close `lists` afterwards. */
bool weir_walk_run(struct weir_walk *walk, struct weir_error *error);

/* Gives each file once, in the order that the search asks for. */
enum weir_step weir_walk_next(struct weir_walk *walk, struct weir_found *found,
                              struct weir_error *error);

/* Keeps a problem, to be told with the others by weir_walk_complain. */
bool weir_walk_note(struct weir_walk *walk, const struct weir_error *problem,
                    struct weir_error *error);
bool weir_walk_complain(struct weir_walk *walk, struct weir_error *error);
