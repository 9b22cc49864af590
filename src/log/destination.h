/* Where a log goes, and how it gets there whole or not at all. */
#pragma once

#include "base/error.h"

#include <limits.h>

/* Gives the absolute path for a log, having checked that it can be written. `wanted` is a file; or
 * a folder, or empty, for a unique name that begins with `stem`. */
bool weir_destination_choose(const char *wanted, const char *stem, bool force, char path[PATH_MAX],
                             struct weir_error *error);

/* A word as it may stand in a log's name. */
enum { WEIR_LONGEST_STEM = 64 };
void weir_destination_stem(const char *word, char stem[WEIR_LONGEST_STEM + 1]);

/* A number that no other user can foresee. */
uint64_t weir_random_tag(void);

/* Gives a fresh name for a draft of the log at `path`. */
void weir_draft_name(const char *path, char draft[PATH_MAX]);

/* Deletes a draft, if there is one. */
void weir_draft_discard(const char *draft);

/* Has `fill` write the private file `draft`, and renames that to `path`. Without `force`, a file
 * that has appeared there is kept, and `path` is changed to a name beside it. */
typedef bool weir_log_filler(void *context, int fd, struct weir_error *error);
bool weir_destination_publish(char path[PATH_MAX], const char *draft, bool force,
                              weir_log_filler *fill, void *context, struct weir_error *error);

/* The renaming alone. */
bool weir_destination_place(const char *draft, char path[PATH_MAX], bool force);
