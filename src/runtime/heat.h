/* A thread's heat map: amounts spread over the job's time axis. */
#pragma once

#include "runtime/process.h"

void weir_heat_spread(struct weir_thread *thread, int column, uint64_t start, uint64_t end,
                      int64_t amount);

WEIR_INLINE void weir_heat_add(struct weir_thread *thread, int column, uint64_t start, uint64_t end,
                               int64_t amount)
{
    if (weir_likely(start >= thread->bin_start && end < thread->bin_end))
        thread->bin[column] += amount;
    else
        weir_heat_spread(thread, column, start, end, amount);
}
