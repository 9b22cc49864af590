/* The layouts of files on Lustre, which tell the storage targets that a traced access touched. */
#pragma once

#include "base/index.h"
#include "cli/dump.h"

/* A file's components end to end: each is these words, and then its targets. */
enum { WEIR_EXTENT_START, WEIR_EXTENT_END, WEIR_STRIPE_SIZE, WEIR_STRIPE_COUNT, WEIR_TARGETS };
struct weir_striping {
    int64_t *items;
    size_t count, capacity;
};

/* Start from zeros. */
struct weir_stripings {
    struct weir_index ids;
    WEIR_VECTOR(struct weir_striping) files; /* for each of the ids */
};

/* Reads the layouts that bear on a trace: none, unless it is of POSIX. */
bool weir_stripings_read(struct weir_stripings *stripes, const struct weir_dump *dump,
                         const struct weir_section *trace, struct weir_error *error);
void weir_stripings_free(struct weir_stripings *stripes);

/* NULL for a file that is not known to be on Lustre. */
const struct weir_striping *weir_stripings_find(const struct weir_stripings *stripes, uint64_t id);

/* Appends the comment lines that describe the file's components. */
void weir_striping_describe(const struct weir_striping *file, struct weir_text *out);

/* Appends the event's targets in file order, with `first` before the first and `between` before
 * each other. False if there is none. */
bool weir_striping_put_targets(const struct weir_striping *file,
                               const struct weir_trace_event *event, const char *first,
                               const char *between, struct weir_text *out);
