/* What the formats share while they print the calls of weir/trace.h. */
#pragma once

#include "cli/dump_trace.h"

struct weir_calls {
    struct weir_dump *dump;
    struct weir_trace_reader *reader;
    struct weir_stripes *stripes;
    struct weir_trace_batch batch;
    struct weir_text head, tail; /* what a run of like calls shares; the first is empty between */
    struct weir_trace trace;     /* for the lines of darshan-dxt-parser */
    bool has_comments, has_printed;
};

static inline const char *weir_direction_word(enum weir_direction direction)
{
    return direction == WEIR_READ ? "read" : direction == WEIR_WRITE ? "write" : NULL;
}

/* Only POSIX's accesses are known to be one stretch of the file. */
static inline const struct weir_striping *weir_calls_striping(const struct weir_calls *calls,
                                                              const char *dxt_module, uint64_t id)
{
    return dxt_module && strcmp(dxt_module, "DXT_POSIX") == 0
               ? weir_stripes_find(calls->stripes, id)
               : NULL;
}

/* A row of CSV or JSON. Fails only if the output does, or the head. */
bool weir_calls_print_row(struct weir_calls *calls, const struct weir_traced_call *call);
