/* Works out which MPI the program loaded. */
#include "layers/mpi/abi.h"

#include "runtime/symbols.h"

struct weir_mpi weir_mpi;

/* A library with its own ABI may have the standard one's function too; it then answers -1. */
static const struct weir_mpi_abi *find_abi(void)
{
    int major = -1, minor = -1;
    int (*get_version)(int *, int *) =
        weir_symbol_next(weir_mpi_abis[WEIR_ABI_STANDARD].mark, NULL);
    if (get_version && get_version(&major, &minor) == 0 && major > 0)
        return major == 1 ? &weir_mpi_abis[WEIR_ABI_STANDARD] : NULL;
    for (int i = 0; i < WEIR_ABI_STANDARD; i++)
        if (weir_symbol_next(weir_mpi_abis[i].mark, NULL))
            return &weir_mpi_abis[i];
    return NULL;
}

static bool find_parts(const struct weir_mpi_abi *abi)
{
    bool complete = true;
    for (int i = 0; i < WEIR_MPI_CONSTANTS; i++) {
        const char *symbol = abi->constants[i].symbol;
        weir_mpi.constants[i] =
            symbol ? (weir_handle)weir_symbol_first(symbol) : abi->constants[i].number;
        complete = complete && weir_mpi.constants[i];
    }
    weir_mpi.comm_rank = weir_symbol_next("PMPI_Comm_rank", NULL);
    weir_mpi.comm_size = weir_symbol_next("PMPI_Comm_size", NULL);
    weir_mpi.type_size = weir_symbol_next("PMPI_Type_size_x", NULL);
    weir_mpi.get_elements = weir_symbol_next("PMPI_Get_elements_x", NULL);
    return complete && weir_mpi.comm_rank && weir_mpi.comm_size && weir_mpi.type_size &&
           weir_mpi.get_elements;
}

/* Threads that race here store the same values. */
bool weir_mpi_detect(void)
{
    if (weir_process.image->bypasses & WEIR_BYPASS_UNKNOWN_MPI)
        return false;
    const struct weir_mpi_abi *abi = find_abi();
    if (abi && find_parts(abi)) {
        __atomic_store_n(&weir_mpi.abi, abi, __ATOMIC_RELEASE);
        return true;
    }
    weir_process.image->bypasses |= WEIR_BYPASS_UNKNOWN_MPI;
    return false;
}

int64_t weir_mpi_bytes(int64_t count, weir_handle type)
{
    int64_t size = 0, bytes;
    if (count <= 0 || weir_mpi.type_size(type, &size) != 0 || size < 0 ||
        __builtin_mul_overflow(count, size, &bytes))
        return 0;
    return bytes;
}

int64_t weir_mpi_bytes_received(const void *status, int64_t asked)
{
    int64_t bytes = -1;
    if (asked > 0)
        weir_mpi.get_elements(status, weir_mpi.constants[WEIR_MPI_BYTE], &bytes);
    return bytes >= 0 && bytes < asked ? bytes : asked;
}
