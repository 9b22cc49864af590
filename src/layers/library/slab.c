/* Keeps each shape once for all tallies, and only if one of them has room for it. */
#include "layers/library/slab.h"

#include "runtime/table.h"

void weir_slab_count_rare(struct weir_tally *tally, const struct weir_slab *slab)
{
    uint64_t hash = weir_hash_text(WEIR_BLOCK_SLAB, (const char *)slab, sizeof *slab);
    struct weir_slab_block *block = weir_table_find(hash, WEIR_BLOCK_SLAB);
    if (!block) {
        bool is_full = tally->many && tally->many->used == WEIR_TALLY_LIMIT;
        if (is_full || !(block = weir_spool_take(sizeof *block, WEIR_NEED_FILES)))
            return;
        block->slab = *slab;
        block = weir_table_add(&block->entry, hash, WEIR_BLOCK_SLAB);
    }
    weir_tally_add(tally, (intptr_t)block, WEIR_TALLY_LIMIT);
}
