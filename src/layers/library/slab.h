/* Counts the shapes of accesses to datasets and variables. */
#pragma once

#include "runtime/tally.h"

#pragma GCC visibility push(hidden)

void weir_slab_count_rare(struct weir_tally *tally, const struct weir_slab *slab);

/* Word by word: wider loads would stall on the stores that have just filled `b`. */
WEIR_INLINE bool weir_slab_equals(const struct weir_slab *a, const volatile struct weir_slab *b)
{
    int64_t difference = a->size ^ b->size;
#pragma GCC unroll 5
    for (int i = 0; i < WEIR_SLAB_DIMENSIONS; i++)
        difference |= (a->lengths[i] ^ b->lengths[i]) | (a->strides[i] ^ b->strides[i]);
    return !difference;
}

/* `tally` is the cell's for the ACCESS counters of slabs.rows. */
WEIR_INLINE void weir_slab_count(struct weir_tally *tally, const struct weir_slab *slab)
{
    const struct weir_slab_block *first = tally->many ? NULL : (void *)tally->few[0].value;
    if (weir_likely(first && weir_slab_equals(&first->slab, slab)))
        tally->few[0].count++;
    else
        weir_slab_count_rare(tally, slab);
}

#pragma GCC visibility pop
