/* Follows datatype handles. One is looked into at its first use, once MPI has accepted it. */
#pragma once

#include "layers/mpi/guard.h"

#pragma GCC visibility push(hidden)

struct weir_type_handle {
    weir_handle handle; /* 0 until it has been looked into, and once it is freed */
    int64_t size;
    struct weir_name *name; /* of its TYPE record; NULL for a predefined type */
};

/* An amount of data, with the derived type that describes it, if any. */
struct weir_payload {
    int64_t bytes;
    struct weir_name *type;
};

/* NULL if memory has run out. */
struct weir_type_handle *weir_type_find(struct weir_thread *thread, weir_handle handle);
void weir_type_forget(weir_handle handle);

/* `count` items. With none, the type is not looked at, since MPI may not have checked it. */
WEIR_INLINE struct weir_payload weir_payload_of(struct weir_thread *thread, struct weir_site *site,
                                                int64_t count, weir_handle handle)
{
    struct weir_type_handle *type = site->type;
    int64_t bytes;
    if (weir_unlikely(count <= 0))
        return (struct weir_payload){0};
    if (weir_unlikely(!type || type->handle != weir_mpi_clean(handle)) &&
        !(type = site->type = weir_type_find(thread, weir_mpi_clean(handle))))
        return (struct weir_payload){0};
    return (struct weir_payload){__builtin_mul_overflow(count, type->size, &bytes) ? 0 : bytes,
                                 type->name};
}

void weir_type_count_use(struct weir_thread *thread, struct weir_payload payload);

/* Notes a view that MPI has accepted. The guard must still be up. */
void weir_type_count_view(struct weir_thread *thread, struct weir_name *file, weir_handle etype,
                          weir_handle filetype);

WEIR_INLINE void weir_payload_count(struct weir_thread *thread, struct weir_payload payload)
{
    if (weir_unlikely(payload.type))
        weir_type_count_use(thread, payload);
}

#pragma GCC visibility pop
