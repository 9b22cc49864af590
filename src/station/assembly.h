/* Turns a folder of parts into the log. While a host may yet leave a part, the folder stays, and a
 * later join replaces the log with a fuller one. */
#pragma once

#include "station/parts.h"

struct weir_assembly {
    const char *output;  /* where the log goes instead, or NULL; it has been checked */
    bool force;          /* for that */
    bool is_final;       /* no rank can start later, as in MPI */
    char path[PATH_MAX]; /* the result; empty if there was nothing new to write */
};

/* Keeps others from joining, until the result is closed. It is -1 if the folder is gone. */
int weir_parts_lock(const struct weir_parts *parts);

/* The caller holds the lock. */
bool weir_parts_assemble(const struct weir_parts *parts, struct weir_assembly *assembly,
                         struct weir_error *error);

/* The log that the folder is for. */
bool weir_parts_destination(const struct weir_parts *parts, char path[PATH_MAX]);

/* Whether the folder at `path` is for a log of that name, or gave one. */
bool weir_parts_are_for(const char *path, const char *name);
