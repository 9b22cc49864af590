/* A row group of the trace, whose columns hold how each call differs from what was expected.
 * docs/log-format.md specifies it. The arithmetic is unsigned, so any values survive it. */
#pragma once

#include "log/trailer.h"
#include "weir/trace.h"

#include <libdeflate.h>
#include <string.h>

enum { WEIR_TRACE_TICK = 100 /* ns */, WEIR_TRACE_MOST_FUNCTIONS = 1 << 16 };

/* The columns of the trace's four tables. */
enum {
    WEIR_CALL_FUNCTION,
    WEIR_CALL_ENCLOSING,
    WEIR_CALL_DIRECTION,
    WEIR_CALL_OBJECT,
    WEIR_CALL_OFFSET,
    WEIR_CALL_SIZE,
    WEIR_CALL_GAP,
    WEIR_CALL_DURATION,
    WEIR_CALL_COLUMNS
};
enum { WEIR_GROUP_STREAM, WEIR_GROUP_START, WEIR_GROUP_END, WEIR_GROUP_LAYERS, WEIR_GROUP_COLUMNS };
enum {
    WEIR_STREAM_PROCESS,
    WEIR_STREAM_RANK,
    WEIR_STREAM_THREAD,
    WEIR_STREAM_STOP,
    WEIR_STREAM_COLUMNS
};

/* What earlier rows lead one to expect. Each group starts from zeros. */
struct weir_trace_past {
    uint64_t end; /* in ticks */
    struct weir_trace_habit {
        uint64_t object, next_offset, size;
    } habits[256]; /* by the low byte of the function */
};

static inline struct weir_trace_habit weir_trace_habit_after(const struct weir_traced_call *call)
{
    uint64_t size = (uint64_t)call->size;
    return (struct weir_trace_habit){call->object,
                                     (uint64_t)call->offset + (call->offset < 0 ? 0 : size), size};
}

/* A layer's bit in the set that a group has. Two layers may share one. */
static inline uint64_t weir_trace_layer_bit(const char *layer)
{
    return 1ULL << libdeflate_crc32(0, layer, strlen(layer)) % 64;
}
