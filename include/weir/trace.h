/* libweirlog: reads the trace of a log, whether it is Weir's or Darshan's DXT modules. */
#pragma once

#include "log.h"

/* One call. Times are nanoseconds since the job began. */
struct weir_traced_call {
    int64_t start, end;
    int64_t offset, size; /* or WEIR_UNKNOWN */
    uint64_t object;      /* a record id, or 0 */
    int32_t function;
    int32_t enclosing;             /* the function that it was called from, or WEIR_UNKNOWN */
    enum weir_direction direction; /* WEIR_DIRECTIONS if no data moved */
};
