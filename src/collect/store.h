/* Gets spools out of a job's folder. A job of many short processes would fill the disk with them,
 * so those of ended processes are compressed into one pack while it runs. */
#pragma once

#include "base/hash.h"
#include "collect/ledger.h"

#include <sys/types.h>

/* Packs the spools of ended processes, if there are many. Returns whether they are piling up. */
bool weir_store_tidy(const struct weir_folder *folder);

/* Tells the processes whether the spools together have outgrown this many bytes. */
void weir_store_ration(const struct weir_folder *folder, uint64_t allowance);

struct weir_spool {
    const char *bytes; /* aligned as by malloc */
    size_t size;
    bool live;
    /* From the file's name, for a spool that stayed empty. */
    int32_t pid;
    uint64_t start;
};

/* What a spool's file name tells. */
struct weir_spool weir_spool_named(const char *name, bool live);

/* Tells a job's spools apart, by their names or by their images. */
static inline uint64_t weir_spool_key(int32_t pid, uint64_t start)
{
    return weir_hash_word(start) + (uint64_t)pid;
}

/* Calls `take` with every spool, packed or not. After a kill, one may come twice. */
typedef void weir_spool_taker(void *context, const struct weir_spool *spool);
bool weir_store_read(const struct weir_folder *folder, weir_spool_taker *take, void *context,
                     struct weir_error *error);

/* Calls `take` with each spool that the pack holds from `offset` on, and moves that past them. */
bool weir_store_read_pack(const struct weir_folder *folder, weir_spool_taker *take, void *context,
                          off_t *offset);
