/* Regroups calls that come from no reader as Darshan's DXT records. */
#pragma once

#include "weir/trace.h"

/* As weir_dxt_add. `layer` is 0 for POSIX and 1 for MPI-IO. */
bool weir_dxt_put(struct weir_dxt *dxt, int layer, const struct weir_trace_thread *from,
                  const struct weir_traced_call *call, struct weir_error *error);
