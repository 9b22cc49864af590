/* Counts how often each of the first distinct values occurs. */
#pragma once

#include "runtime/process.h"

#pragma GCC visibility push(hidden)

void weir_tally_add_rare(struct weir_tally *tally, int64_t value, uint32_t most);

/* `most` is how many values to tell apart, up to WEIR_TALLY_LIMIT. */
WEIR_INLINE void weir_tally_add(struct weir_tally *tally, int64_t value, uint32_t most)
{
    if (weir_likely(!tally->many && tally->few[0].value == value))
        tally->few[0].count++;
    else
        weir_tally_add_rare(tally, value, most);
}

#pragma GCC visibility pop
