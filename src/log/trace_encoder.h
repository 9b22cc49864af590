/* Fills a row group of the trace, and compresses it. */
#pragma once

#include "log/trace_group.h"
#include "log/wire.h"

#include <zstd.h>

enum {
    WEIR_GROUP_ROWS = 1 << 14,
    /* For the longest varints, and a little more so that columns differ in their cache sets. */
    WEIR_COLUMN_ROOM = WEIR_GROUP_ROWS * 10 + 64,
};

/* Start from zeros and a context. Only as much of the arrays is touched as a group needs. */
struct weir_trace_encoder {
    ZSTD_CCtx *zstd;
    size_t rows;
    int64_t start, end; /* in ticks */
    struct weir_trace_past past;
    struct weir_bytes raw;
    uint8_t *ends[WEIR_CALL_COLUMNS];
    uint8_t columns[WEIR_CALL_COLUMNS][WEIR_COLUMN_ROOM];
    uint8_t stored[ZSTD_COMPRESSBOUND(WEIR_CALL_COLUMNS * WEIR_COLUMN_ROOM)];
};

void weir_trace_encoder_begin(struct weir_trace_encoder *group);

/* The calls must fit in the group. */
void weir_trace_encoder_add(struct weir_trace_encoder *group, const struct weir_traced_call *calls,
                            size_t count);

/* Fills `stored`, and all of the block but its offset. False if memory ran out. */
bool weir_trace_encoder_finish(struct weir_trace_encoder *group, struct weir_block *block);
