/* How a REGION cell leaves word of a running interval, in case the process dies in it: the start is
 * in F_UNFINISHED_TIMESTAMP, and the thread's work until then in `own_order.latest`. */
#pragma once

#include "model/spool.h"

enum { WEIR_REGION_IO, WEIR_REGION_MPI, WEIR_REGION_WORKS };

static inline uint64_t weir_region_work(const struct weir_thread *thread, int work)
{
    return work == WEIR_REGION_MPI
               ? thread->work_time[WEIR_WORK_MESSAGES]
               : thread->work_time[WEIR_WORK_DATA] + thread->work_time[WEIR_WORK_META];
}
