/* The process's one look-up table, for names, handles and all else. It is a trie over 64-bit
 * hashes that only ever grows, so it needs no lock. The hash stands for the key. */
#pragma once

#include "base/hash.h"
#include "runtime/spool.h"

#pragma GCC visibility push(hidden)

enum { WEIR_TABLE_ROOT_BITS = 11 };

extern struct weir_entry *weir_table_roots[1 << WEIR_TABLE_ROOT_BITS];

void weir_table_start(void);

/* The entry with this hash and kind, or NULL; `place` is where it is or would be linked. */
static inline void *weir_table_search(uint64_t hash, enum weir_block_kind kind,
                                      struct weir_entry ***place)
{
    *place = &weir_table_roots[hash >> (64 - WEIR_TABLE_ROOT_BITS)];
    for (uint64_t route = hash << WEIR_TABLE_ROOT_BITS;; route <<= 2) {
        struct weir_entry *entry = __atomic_load_n(*place, __ATOMIC_ACQUIRE);
        if (!entry || (entry->hash == hash && entry->block.kind == kind))
            return entry;
        *place = &entry->children[route >> 62];
    }
}

static inline void *weir_table_find(uint64_t hash, enum weir_block_kind kind)
{
    struct weir_entry **place;
    return weir_table_search(hash, kind, &place);
}

/* Publishes and links a filled entry. Returns it, or its equal if another thread was first. */
void *weir_table_add(struct weir_entry *entry, uint64_t hash, enum weir_block_kind kind);

/* State that the runtime attaches to something of the program's or its own. */
enum weir_handle_kind {
    WEIR_HANDLE_CELL,
    WEIR_HANDLE_DESCRIPTOR_PAGE,
    WEIR_HANDLE_CODE,
    WEIR_HANDLE_STRIPING,
    WEIR_HANDLE_SITE,
    WEIR_HANDLE_MPI_COMM,
    WEIR_HANDLE_MPI_WINDOW,
    WEIR_HANDLE_MPI_TWIN,
    WEIR_HANDLE_MPI_PEER,
    WEIR_HANDLE_MPI_TYPE,
    WEIR_HANDLE_MPI_TYPE_RECORD,
    WEIR_HANDLE_MPI_TYPE_STATE,
    WEIR_HANDLE_MPI_FILE,
    WEIR_HANDLE_MPI_REQUEST,
    WEIR_HANDLE_REQUESTS,
    WEIR_HANDLE_NC_DIMENSION,
    WEIR_HANDLE_NC_FILE,
    WEIR_HANDLE_NC_REQUESTS,
    WEIR_HANDLE_NC_VARIABLE,
    WEIR_HANDLE_SHMEM_PES,
    WEIR_HANDLE_HDF5_COPY,
    WEIR_HANDLE_HDF5_FILE,
    WEIR_HANDLE_HDF5_ADDRESS,
    WEIR_HANDLE_RING,
    WEIR_HANDLE_RING_FILE,
};

/* The state attached to a key, or NULL. */
void *weir_handle_find(enum weir_handle_kind kind, uint64_t key);

/* The same, attaching `size` zeroed bytes if there are none. NULL if memory has run out. */
void *weir_handle_get(enum weir_handle_kind kind, uint64_t key, size_t size);

#pragma GCC visibility pop
