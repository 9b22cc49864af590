/* Counts how often each of the first 32 distinct values occurs. */
#pragma once

#include "runtime/process.h"

void weir_tally_add_rare(struct weir_tally *tally, int64_t value);

WEIR_INLINE void weir_tally_add(struct weir_tally *tally, int64_t value)
{
    if (!tally->many && tally->few[0].value == value)
        tally->few[0].count++;
    else
        weir_tally_add_rare(tally, value);
}
