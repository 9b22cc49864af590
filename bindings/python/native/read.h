/* Reads a log into columns and JSON. None of it needs the GIL. */
#pragma once

#include "array.h"
#include "weir/format.h"
#include "weir/trace.h"

#include <stdio.h>

/* A log stays open while anything reads it, whichever thread closes it. */
struct weir_shared_log {
    atomic_size_t holders;
    struct weir_log *log;
    char path[];
};

struct weir_shared_log *weir_shared_log_open(const char *path, bool is_salvaging,
                                             struct weir_error *error);
void weir_shared_log_drop(struct weir_shared_log *shared);

/* Writes the "job", its "trace", the "summary", or a topic of `weir show`. */
bool weir_shared_log_describe(const struct weir_shared_log *shared, const char *subject, FILE *out,
                              struct weir_error *error);

struct weir_array *weir_read_records(const struct weir_log *log, const char *module_name,
                                     enum weir_rows rows, struct weir_error *error);

/* A trace, in tables of at most `size` rows. The last is empty. Threads may share it. */
struct weir_batches;
struct weir_batches *weir_batches_open(struct weir_shared_log *shared,
                                       const struct weir_trace_filter *filter, size_t size,
                                       struct weir_error *error);
struct weir_array *weir_batches_next(struct weir_batches *batches, struct weir_error *error);
void weir_batches_close(struct weir_batches *batches);
/* A batch with no rows, or NULL if memory ran out. */
struct weir_array *weir_batches_shape(void);
