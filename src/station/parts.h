/* The folder beside a log where the hosts of its job meet, and leave their parts. It holds:
 *
 *   log           a link with the log's name, from the first to come
 *   open/TAG      a mark for each station that has yet to leave, and for an enclosing `weir run`
 *   *.part        the parts, named by their kind, launch and tag
 *   cut           there if some part was cut short
 *   clock         touched to learn the file system's time
 *   lock, joined  the first is held while joining; the second tells what the last join wrote
 *
 * and the files of each launch's roll call. */
#pragma once

#include "collect/ledger.h"
#include "log/destination.h"
#include "rewrite/join.h"

#define WEIR_PARTS_PREFIX "weir-"
#define WEIR_PARTS_SUFFIX ".parts"
#define WEIR_PART_SUFFIX ".part"
#define WEIR_PARTS_LOG "log"
#define WEIR_PARTS_OPEN "open"
#define WEIR_PARTS_CUT "cut"
#define WEIR_PARTS_FORCE "force"
#define WEIR_PARTS_LOCK "lock"

/* The hosts of a launch start within this long of each other. */
enum { WEIR_SECONDS_TO_MEET = 300 };

struct weir_parts {
    char path[PATH_MAX];
    int fd;
};

/* Each takes the ledger of a station or of a `weir run`, and finds the folder beside its log. */
bool weir_parts_exist(const struct weir_ledger *ledger);
bool weir_parts_open(struct weir_parts *parts, const struct weir_ledger *ledger);

/* Also makes the folder if need be, and leaves a mark. */
bool weir_parts_enter(struct weir_parts *parts, const struct weir_ledger *ledger,
                      struct weir_error *error);

/* Moves aside what an earlier launch of the same name left. */
void weir_parts_retire(const struct weir_ledger *ledger);

/* Only a folder of the caller's own is opened, and never through a link. */
bool weir_parts_open_path(struct weir_parts *parts, const char *path);
void weir_parts_close(struct weir_parts *parts);

bool weir_parts_has(const struct weir_parts *parts, const char *name);
bool weir_parts_mark(const struct weir_parts *parts, const char *name);

/* Has `fill` write a part, which replaces any of the same kind from the same ledger. */
bool weir_parts_add(const struct weir_parts *parts, const struct weir_ledger *ledger,
                    enum weir_part_kind kind, weir_log_filler *fill, void *context,
                    struct weir_error *error);

/* Whether the ledger's mark is there. */
bool weir_parts_await(const struct weir_ledger *ledger);

/* Removes the ledger's mark, and tells whether that was the last. */
bool weir_parts_leave(const struct weir_parts *parts, const struct weir_ledger *ledger);

/* Calls `found` with each folder of parts in `place`. */
void weir_parts_find(const char *place, weir_folder_finder *found, void *context);

/* Shows, once an hour, that the job lives, so that its parts are not cleared away as old. */
void weir_parts_keep(const struct weir_ledger *ledger);
