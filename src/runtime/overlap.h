/* Measures how far the calls of a process's threads overlaps, at instants some 30 microseconds
 * apart. Only a call that spans an instant touches anything that threads share. */
#pragma once

#include "runtime/process.h"

#pragma GCC visibility push(hidden)

void weir_overlap_start(void);
void weir_overlap_sample(uint64_t start, uint64_t end, bool is_io);

WEIR_INLINE void weir_overlap_add(uint64_t start, uint64_t end, bool is_io)
{
    if (weir_unlikely((start ^ end) >= weir_process.instant))
        weir_overlap_sample(start, end, is_io);
}

#pragma GCC visibility pop
