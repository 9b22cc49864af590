/* The runtime's only memory: zeroed blocks in a file mapping, within one budget, never freed. */
#pragma once

#include "model/spool.h"

#include <sys/types.h>

/* As memory runs out, the needs are refused in this order. */
enum weir_need { WEIR_NEED_FILES, WEIR_NEED_DIRECTORIES, WEIR_NEED_TOTALS };

/* Returns 0 or a negated error number. */
long weir_spool_start(const char *folder, pid_t pid, uint64_t now);

/* Returns a block with its size set, or NULL. Safe in any thread and in signal handlers. */
void *weir_spool_take(size_t size, enum weir_need need);

/* The same, on cache lines of its own, for what one thread writes at every call. */
void *weir_spool_take_lines(size_t size, enum weir_need need);

/* The process's soft limit on a resource. */
size_t weir_spool_limit_on(int resource);

/* Shows a filled block to the collector. */
static inline void weir_spool_publish(struct weir_block *block, enum weir_block_kind kind)
{
    __atomic_store_n(&block->kind, (uint8_t)kind, __ATOMIC_RELEASE);
}
