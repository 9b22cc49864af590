/* What lies behind a reader of weir/trace.h. */
#pragma once

#include "log/reader.h"
#include "log/table_reader.h"
#include "log/trace_group.h"

enum { WEIR_TRACE_BATCH = 256 };

/* The layers that Darshan traces. */
enum { WEIR_DXT_LAYERS = 2 };
extern const struct weir_dxt_layer {
    const char *name;
    const struct weir_module *module;
} weir_dxt_layers[WEIR_DXT_LAYERS];

struct weir_trace_reader {
    const struct weir_log *log;
    struct weir_trace_filter filter; /* whose layer is no longer pointed to */
    uint64_t wanted_layers;
    struct weir_bytes texts;
    WEIR_VECTOR(struct weir_trace_function {
        size_t name; /* within the texts */
        size_t layer;
        int dxt_layer; /* or -1 */
        bool is_wanted;
    })
    functions;
    size_t own_functions; /* the rest stand for Darshan's, by layer and then direction */
    WEIR_VECTOR(struct weir_trace_thread) threads;
    enum weir_step step;
    struct weir_error failure;

    /* Weir's trace, and the row group in hand. */
    struct weir_table_reader *groups, *calls;
    size_t stream;
    uint64_t rows_left;
    struct weir_trace_past past;

    /* Darshan's, and the events in hand. */
    int dxt_layer;
    struct weir_cursor *row;
    bool has_row;
    size_t event_count, next_event;
    struct weir_trace_event events[WEIR_TRACE_BATCH];

    struct weir_traced_call batch[WEIR_TRACE_BATCH];
};

/* Reads all of Weir's trace and none of Darshan's. */
struct weir_trace_reader *weir_trace_reader_open_own(const struct weir_log *log,
                                                     struct weir_error *error);

/* The place in weir_dxt_layers of a call that Darshan would have traced, or -1. */
static inline int weir_trace_dxt_layer(const struct weir_trace_reader *reader,
                                       const struct weir_traced_call *call)
{
    return call->direction != WEIR_DIRECTIONS && call->size >= 0
               ? reader->functions.items[call->function].dxt_layer
               : -1;
}

static inline bool weir_trace_wants_rank(const struct weir_trace_reader *reader, int64_t rank)
{
    return reader->filter.rank == WEIR_ALL_RANKS || reader->filter.rank == rank;
}

static inline bool weir_trace_wants_time(const struct weir_trace_reader *reader, int64_t start,
                                         int64_t end)
{
    return end >= reader->filter.start && start <= reader->filter.end;
}
