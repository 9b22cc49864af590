/* Counts the shapes of accesses to datasets and variables. */
#pragma once

#include "runtime/tally.h"

#pragma GCC visibility push(hidden)

void weir_slab_count_rare(struct weir_tally *tally, const struct weir_slab *slab);

/* `tally` is the cell's for the ACCESS counters of slabs.rows. */
WEIR_INLINE void weir_slab_count(struct weir_tally *tally, const struct weir_slab *slab)
{
    const struct weir_slab_block *first = tally->many ? NULL : (void *)tally->few[0].value;
    if (weir_likely(first && memcmp(&first->slab, slab, sizeof *slab) == 0))
        tally->few[0].count++;
    else
        weir_slab_count_rare(tally, slab);
}

#pragma GCC visibility pop
