/* Regroups calls as Darshan's DXT records: by layer, rank and file, with writes before reads. */
#pragma once

#include "log/trace_reader.h"
#include "log/trace_sorter.h"

struct weir_dxt_record {
    int layer; /* a place in weir_dxt_layers */
    uint64_t id;
    int64_t rank, counts[WEIR_DIRECTIONS];
    char host[64 + 1]; /* of its first call */
};

/* Start from zeros, and set the folder of the sorter's spill. */
struct weir_dxt {
    struct weir_trace_sorter sorter;
    struct weir_index keys;
    WEIR_VECTOR(struct weir_dxt_record) records;
};

/* For a call to which weir_trace_dxt_layer gave this layer. */
bool weir_dxt_add(struct weir_dxt *dxt, int layer, const struct weir_trace_thread *from,
                  const struct weir_traced_call *call, struct weir_error *error);

/* Takes the next event, in order of starting. `segment` counts within its record and direction. */
typedef bool weir_dxt_taker(const struct weir_dxt_record *record, bool is_first, int64_t segment,
                            const struct weir_trace_event *event, void *context,
                            struct weir_error *error);
bool weir_dxt_drain(struct weir_dxt *dxt, weir_dxt_taker *take, void *context,
                    struct weir_error *error);

void weir_dxt_free(struct weir_dxt *dxt);

static inline struct weir_trace_event weir_dxt_event(const struct weir_traced_call *call)
{
    return (struct weir_trace_event){
        call->offset, call->size,     (double)call->start / 1e9, (double)call->end / 1e9,
        WEIR_UNKNOWN, call->direction};
}
