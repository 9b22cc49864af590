/* Sorts any number of calls in a few MiB, by merging runs from a temporary file. */
#pragma once

#include "base/vector.h"
#include "log/spill.h"
#include "weir/trace.h"

struct weir_sorted_call {
    uint64_t group;    /* the first thing to sort by; the call's start is the second */
    uint64_t sequence; /* of adding */
    struct weir_traced_call call;
};

/* Start from zeros, and set the spill's folder. */
struct weir_trace_sorter {
    /* Whether `a` goes first though both start together. If NULL, the first that was added does. */
    bool (*breaks_tie)(const struct weir_sorted_call *a, const struct weir_sorted_call *b);
    struct weir_spill spill;
    uint64_t count;
    WEIR_VECTOR(struct weir_sorted_call) held;
    WEIR_VECTOR(struct weir_sorter_run *) runs; /* a heap, by their next calls */
};

bool weir_trace_sorter_add(struct weir_trace_sorter *sorter, uint64_t group,
                           const struct weir_traced_call *call, struct weir_error *error);

/* Hands over every call in order, once, and fails as soon as `take` does. */
typedef bool weir_sorted_taker(const struct weir_sorted_call *next, void *context,
                               struct weir_error *error);
bool weir_trace_sorter_drain(struct weir_trace_sorter *sorter, weir_sorted_taker *take,
                             void *context, struct weir_error *error);

void weir_trace_sorter_free(struct weir_trace_sorter *sorter);
