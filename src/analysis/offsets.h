/* Offset against time, for the files of a trace that took longest. */
#pragma once

#include "analysis/use.h"

enum { WEIR_MOST_PLOTS = 16 };

/* One call, or the box around several that lie close together. All are doubles, so that strokes
 * can be handed on as one array of numbers. */
struct weir_stroke {
    double start, end, offset, end_offset;
    double first_rank, last_rank, calls, direction;
};

/* The calls on one file through one layer. */
struct weir_plot {
    uint64_t id;
    enum weir_layer layer;
    int64_t calls, bytes;
    double seconds;
    struct weir_stroke bounds;
    WEIR_VECTOR(struct weir_stroke) strokes;
    size_t most_strokes;
    int cells; /* along each side, of which each has one stroke each way; 0 if none are joined */
    struct weir_index places;
};

/* Start from zeros, and free even after a failure. */
struct weir_offsets {
    WEIR_VECTOR(struct weir_plot) plots; /* costliest first */
    size_t found;                        /* of which only the first have been kept */
};

/* `most_strokes` is for all plots together. */
bool weir_offsets_read(const struct weir_log *log, size_t most_strokes,
                       struct weir_offsets *offsets, struct weir_error *error);
void weir_offsets_free(struct weir_offsets *offsets);
