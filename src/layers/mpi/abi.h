/* What Weir needs to know of the MPI library that the program loaded, without its headers. */
#pragma once

#include "layers/mpi/abi_table.h"
#include "runtime/symbols.h"

#pragma GCC visibility push(hidden)

/* Any MPI handle, as passed in a register. Above a narrow handle's bits there may be junk. */
typedef uintptr_t weir_handle;

/* Room for a status of any ABI. */
struct weir_mpi_status {
    int64_t words[4];
};

struct weir_mpi {
    const struct weir_mpi_abi *abi;
    weir_handle mask;
    enum weir_mpi_count_form count_form;
    weir_handle constants[WEIR_MPI_CONSTANTS];
};

extern struct weir_mpi weir_mpi;

bool weir_mpi_detect(void);

/* Whether the library is one that Weir understands. If not, its calls are only forwarded. */
static inline bool weir_mpi_is_known(void)
{
    return __atomic_load_n(&weir_mpi.abi, __ATOMIC_ACQUIRE) || weir_mpi_detect();
}

/* Asks the library something, uncounted, and gives whether it answered. Every argument must be a
 * word or narrower, and the handles must be ones that MPI has accepted: an error may be fatal. */
#define weir_mpi_ask(function, ...)                                                                \
    (weir_mpi_forward(CALL_PMPI_##function, (const uintptr_t[9]){WEIR_WORDS(__VA_ARGS__)}) == 0)
#define WEIR_WORDS(...) WEIR_NINE_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define WEIR_NINE_WORDS(a, b, c, d, e, f, g, h, i, ...)                                            \
    (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d), (uintptr_t)(e),                \
        (uintptr_t)(f), (uintptr_t)(g), (uintptr_t)(h), (uintptr_t)(i)
int weir_mpi_forward(enum weir_call_id id, const uintptr_t words[9]);

static inline weir_handle weir_mpi_clean(weir_handle handle)
{
    return handle & weir_mpi.mask;
}

static inline bool weir_mpi_is(weir_handle handle, enum weir_mpi_constant constant)
{
    return weir_mpi_clean(handle) == weir_mpi.constants[constant];
}

static inline int weir_mpi_number(enum weir_mpi_constant constant)
{
    return (int)weir_mpi.constants[constant];
}

static inline bool weir_mpi_points_to(const void *pointer, enum weir_mpi_constant constant)
{
    return (uintptr_t)pointer == weir_mpi.constants[constant];
}

static inline weir_handle weir_mpi_handle_at(const void *array, int index)
{
    if (weir_mpi.mask == UINT32_MAX)
        return ((const uint32_t *)array)[index];
    return ((const weir_handle *)array)[index];
}

int64_t weir_mpi_ask_count(const void *status);

/* The bytes that a status reports, but at most `asked`. */
static inline int64_t weir_mpi_bytes_received(const void *status, int64_t asked)
{
    uint32_t halves[6];
    memcpy(halves, status, weir_mpi.count_form == WEIR_COUNT_LAST ? 24 : 8);
    uint64_t bytes =
        weir_mpi.count_form == WEIR_COUNT_SPLIT  ? halves[0] | (uint64_t)(halves[1] >> 1) << 32
        : weir_mpi.count_form == WEIR_COUNT_LAST ? halves[4] | (uint64_t)halves[5] << 32
        : asked > 0                              ? (uint64_t)weir_mpi_ask_count(status)
                                                 : 0;
    return bytes < (uint64_t)asked ? (int64_t)bytes : asked;
}

/* Once MPI has started, holds the ABI's way of keeping a count against the library's own. */
void weir_mpi_learn_counts(void);

#pragma GCC visibility pop
