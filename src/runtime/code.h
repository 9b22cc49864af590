/* Tells which loaded file an address of code lies in. */
#pragma once

#include "runtime/thread.h"

struct weir_code {
    struct weir_block block;
    struct weir_code *next;
    uintptr_t start, end;
    uint64_t offset;        /* of `start` in the file */
    struct weir_name *file; /* a label: its inode number, a space and its path */
};

/* NULL if it lies in no file. The thread must have been entered. */
__attribute__((visibility("hidden"))) const struct weir_code *
weir_code_at(struct weir_thread *thread, const void *address);

static inline bool weir_code_holds(const struct weir_code *code, const void *address)
{
    return (uintptr_t)address - code->start < code->end - code->start;
}
