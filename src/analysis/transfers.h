/* The calls of a trace that moved bytes of one of the program's files. */
#pragma once

#include "analysis/use.h"
#include "weir/trace.h"

struct weir_transfer {
    enum weir_layer layer;
    int64_t rank; /* a process that is no rank counts as rank 0 */
    const struct weir_traced_call *call;
    double start, end; /* in seconds */
};

typedef bool weir_transfer_visitor(const struct weir_transfer *transfer, void *context,
                                   struct weir_error *error);
bool weir_transfers_visit(const struct weir_log *log, weir_transfer_visitor *visit, void *context,
                          struct weir_error *error);
