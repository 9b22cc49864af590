/* Lends columns through Arrow's C data and stream interfaces, which fix these three layouts. */
#pragma once

#include "read.h"

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

/* Each fails only if memory ran out, and then leaves `out` released. */
bool weir_arrow_schema(const struct weir_array *array, struct ArrowSchema *out);
bool weir_arrow_array(struct weir_array *array, struct ArrowArray *out);
/* Streams the batches of `trace`, which are shaped like `table`, or if that is NULL the table
 * itself. Takes over both. */
bool weir_arrow_stream(struct weir_array *table, struct weir_batches *trace,
                       struct ArrowArrayStream *out);
