/* libweirlog: the layouts of files on Lustre, one for each file however many ranks told of it. */
#pragma once

#include "log.h"

struct weir_stripes;

struct weir_component {
    int64_t start, end; /* its extent of the file; an end of -1 is the file's */
    int64_t stripe_size;
    const int64_t *targets;
    size_t target_count;
};

struct weir_striping {
    const struct weir_component *components; /* in file order */
    size_t count;
};

/* A log with no LUSTRE records that can be read has no layouts. */
WEIR_API struct weir_stripes *weir_stripes_new(const struct weir_log *log,
                                               struct weir_error *error);
WEIR_API void weir_stripes_free(struct weir_stripes *stripes);

/* The last layout given for a file, or NULL if it is not known to be on Lustre. */
WEIR_API const struct weir_striping *weir_stripes_find(const struct weir_stripes *stripes,
                                                       uint64_t id);
