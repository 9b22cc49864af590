/* The counters that --total, --file and --perf need of a layer of I/O, such as POSIX. */
#pragma once

#include "weir/log.h"

/* Each is the number of a counter. Only `max_byte` may be absent, as -1. */
struct weir_layer {
    int bytes[WEIR_DIRECTIONS], max_byte[WEIR_DIRECTIONS], time[WEIR_DIRECTIONS], meta_time;
    struct weir_layer_extreme {
        int rank, bytes, time;
    } fastest, slowest;
};

/* False for a section of which darshan-parser prints no sums. */
bool weir_layer_find(const struct weir_section *section, struct weir_layer *layer);

int64_t weir_layer_bytes(const struct weir_layer *layer, const union weir_value *values);
double weir_layer_transfer_time(const struct weir_layer *layer, const union weir_value *values);
double weir_layer_time(const struct weir_layer *layer, const union weir_value *values);

/* A log may hold any numbers, so sums wrap round, as darshan-parser's do. */
static inline int64_t weir_wrapping_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

/* Sums pass over what is unknown, and so are unknown only if all their terms are. Any
 * negative amount is unknown, since some releases added up their -1s. */
static inline int64_t weir_add_known(int64_t a, int64_t b)
{
    return a < 0 ? (b < 0 ? WEIR_UNKNOWN : b) : b < 0 ? a : weir_wrapping_add(a, b);
}

static inline double weir_add_known_time(double a, double b)
{
    return a == WEIR_UNKNOWN ? b : b == WEIR_UNKNOWN ? a : a + b;
}
