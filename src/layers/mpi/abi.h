/* What Weir needs to know of the MPI library that the program loaded, without its headers. */
#pragma once

#include "layers/mpi/abi_table.h"

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Any MPI handle, as passed in a register. Above a narrow handle's bits there may be junk. */
typedef uintptr_t weir_handle;

/* Room for a status of any ABI. */
struct weir_mpi_status {
    int64_t words[4];
};

struct weir_mpi {
    const struct weir_mpi_abi *abi;
    weir_handle constants[WEIR_MPI_CONSTANTS];
    int (*comm_rank)(weir_handle comm, int *rank);
    int (*comm_size)(weir_handle comm, int *size);
    int (*type_size)(weir_handle type, int64_t *size);
    int (*get_elements)(const void *status, weir_handle type, int64_t *count);
};

extern struct weir_mpi weir_mpi;

bool weir_mpi_detect(void);

/* Whether the library is one that Weir understands. If not, its calls are only forwarded. */
static inline bool weir_mpi_is_known(void)
{
    return __atomic_load_n(&weir_mpi.abi, __ATOMIC_ACQUIRE) || weir_mpi_detect();
}

static inline weir_handle weir_mpi_clean(weir_handle handle)
{
    return weir_mpi.abi->handle_size == sizeof(uint32_t) ? (uint32_t)handle : handle;
}

static inline weir_handle weir_mpi_handle_at(const void *array, int index)
{
    if (weir_mpi.abi->handle_size == sizeof(uint32_t))
        return ((const uint32_t *)array)[index];
    return ((const weir_handle *)array)[index];
}

static inline bool weir_mpi_is_ignored(const void *status)
{
    return (uintptr_t)status == weir_mpi.abi->status_ignore;
}

/* The bytes in `count` items. Call this only once MPI has accepted the type. */
int64_t weir_mpi_bytes(int64_t count, weir_handle type);

/* The bytes that a status reports, but at most `asked`. */
int64_t weir_mpi_bytes_received(const void *status, int64_t asked);

#pragma GCC visibility pop
