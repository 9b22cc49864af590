/* Adds to the look-up table, and keeps handles in it. */
#include "runtime/table.h"

struct handle {
    struct weir_entry entry;
    max_align_t state[];
};

_Static_assert(offsetof(struct handle, state) == offsetof(struct weir_request_block, address),
               "readers find a request's block from its state");

struct weir_entry *weir_table_roots[1 << WEIR_TABLE_ROOT_BITS];

void weir_table_start(void)
{
    memset(weir_table_roots, 0, sizeof weir_table_roots);
}

void *weir_table_add(struct weir_entry *entry, uint64_t hash, enum weir_block_kind kind)
{
    entry->hash = hash;
    weir_spool_publish(&entry->block, kind);
    for (;;) {
        struct weir_entry **place, *equal = weir_table_search(hash, kind, &place);
        if (equal)
            return equal;
        if (__sync_bool_compare_and_swap(place, NULL, entry))
            return entry;
    }
}

static uint64_t hash_of(enum weir_handle_kind kind, uint64_t key)
{
    return weir_hash_word(weir_hash_word(key) + kind);
}

void *weir_handle_find(enum weir_handle_kind kind, uint64_t key)
{
    struct handle *handle = weir_table_find(hash_of(kind, key), WEIR_BLOCK_HANDLE);
    return handle ? handle->state : NULL;
}

void *weir_handle_get(enum weir_handle_kind kind, uint64_t key, size_t size)
{
    void *state = weir_handle_find(kind, key);
    struct handle *handle = state ? NULL : weir_spool_take(sizeof *handle + size, WEIR_NEED_TOTALS);
    if (!handle)
        return state;
    handle = weir_table_add(&handle->entry, hash_of(kind, key), WEIR_BLOCK_HANDLE);
    return handle->state;
}
