/* libweirlog: writes a new log from one or more others.
 *
 * The new log is private to its owner, and appears whole or not at all. No input is ever changed.
 */
#pragma once

#include "types.h"

/* Start from zeros, and set at least `output`. */
struct weir_rewrite_options {
    const char *output; /* a file, or a folder for a log with a unique name */
    bool force;         /* an existing file may be replaced, unless it is an input */
    bool anonymize;
    const char *key_file; /* the secret for `anonymize`, or NULL for a random one */
    /* Once the log is written, told each thing that was left out or changed. May be NULL. */
    void (*note)(const char *text, void *context);
    void *context;
};

/* Writes a plain Darshan 3.41 log, except that an anonymised log keeps its trailer. */
WEIR_API bool weir_logs_convert(const char *path, const struct weir_rewrite_options *options,
                                struct weir_error *error);

/* Writes the log's trace, Weir's or Darshan's, in Perfetto's format. The output must be a file, and
 * `anonymize` is refused. */
WEIR_API bool weir_logs_to_perfetto(const char *path, const struct weir_rewrite_options *options,
                                    struct weir_error *error);

/* Joins logs, with their ranks side by side. The result has a trailer if any of them has one,
 * or has the counts of Darshan 2.x. */
WEIR_API bool weir_logs_merge(const char *const *paths, size_t count,
                              const struct weir_rewrite_options *options, struct weir_error *error);
