/* Watches what an MPI library does beneath a call that uses a file's shared pointer. */
#pragma once

#include "calls.h"
#include "model/spool.h"

/* An access that is about to be made, or has been. */
static inline void weir_shared_note_access(struct weir_shared_access *shared,
                                           const struct weir_name *name, int64_t offset)
{
    if (name == shared->file && shared->first_byte < 0)
        shared->first_byte = offset;
}

/* Whether the call wrote from one buffer, which is still there. */
static inline bool weir_shared_is_plain_write(uint32_t id)
{
    return id == CALL_pwrite || id == CALL_pwrite64 || id == CALL_write;
}

/* ROMIO keeps the pointer in a hidden file, and writes it back once it has moved it on. */
static inline void weir_shared_note_write(struct weir_shared_access *shared,
                                          const struct weir_name *name, const void *buffer,
                                          int64_t size)
{
    if (size == sizeof shared->next_position && name != shared->file && *name->leaf == '.' &&
        strstr(name->leaf, ".shfp."))
        memcpy(&shared->next_position, buffer, sizeof shared->next_position);
}
