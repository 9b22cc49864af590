/* Works out which MPI the program loaded. */
#include "layers/mpi/abi.h"

#define HANDLE_ROW(name, symbol, mpich, standard) {symbol, {0, mpich, standard}},
#define NUMBER_ROW(name, open_mpi, mpich, standard) {NULL, {open_mpi, mpich, standard}},

/* In Open MPI a handle is the address of a symbol. */
static const struct {
    const char *symbol;
    intptr_t values[WEIR_ABIS];
} constants[WEIR_MPI_CONSTANTS] = {WEIR_MPI_HANDLES(HANDLE_ROW) WEIR_MPI_NUMBERS(NUMBER_ROW)};

struct weir_mpi weir_mpi;

/* A library with its own ABI may have the standard one's function too; it then answers -1. */
static int find_abi(void)
{
    int major = -1, minor = -1;
    int (*get_version)(int *, int *) =
        weir_symbol_next(weir_mpi_abis[WEIR_ABI_STANDARD].mark, NULL);
    if (get_version && get_version(&major, &minor) == 0 && major > 0)
        return major == 1 ? WEIR_ABI_STANDARD : WEIR_ABIS;
    for (int i = 0; i < WEIR_ABI_STANDARD; i++)
        if (weir_symbol_next(weir_mpi_abis[i].mark, NULL))
            return i;
    return WEIR_ABIS;
}

static bool find_constants(int abi)
{
    for (int i = 0; i < WEIR_MPI_CONSTANTS; i++) {
        const char *symbol = abi == WEIR_ABI_OPEN_MPI ? constants[i].symbol : NULL;
        weir_mpi.constants[i] =
            symbol ? (weir_handle)weir_symbol_first(symbol) : (weir_handle)constants[i].values[abi];
        if (symbol && !weir_mpi.constants[i])
            return false;
    }
    return true;
}

/* Threads that race here store the same values. */
bool weir_mpi_detect(void)
{
    if (weir_process.image->bypasses & WEIR_BYPASS_UNKNOWN_MPI)
        return false;
    int abi = find_abi();
    if (abi == WEIR_ABIS || !find_constants(abi)) {
        weir_process.image->bypasses |= WEIR_BYPASS_UNKNOWN_MPI;
        return false;
    }
    weir_mpi.mask = weir_mpi_abis[abi].handle_size == sizeof(uint32_t) ? UINT32_MAX : UINTPTR_MAX;
    __atomic_store_n(&weir_mpi.abi, &weir_mpi_abis[abi], __ATOMIC_RELEASE);
    return true;
}

/* Both supported machines let a caller pass more arguments than a function takes. */
int weir_mpi_forward(enum weir_call_id id, const uintptr_t words[9])
{
    int (*real)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                uintptr_t, uintptr_t) = weir_real(id);
    return real(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                words[8]);
}

int64_t weir_mpi_ask_count(const void *status)
{
    int64_t bytes = -1;
    return weir_mpi_ask(Get_elements_x, status, weir_mpi.constants[WEIR_MPI_BYTE], &bytes) ? bytes
                                                                                           : -1;
}

void weir_mpi_learn_counts(void)
{
    const int64_t count = 0x123456789;
    struct weir_mpi_status status = {0};
    if (!weir_mpi_ask(Status_set_elements_x, &status, weir_mpi.constants[WEIR_MPI_BYTE], count))
        return;
    weir_mpi.count_form = weir_mpi.abi->count_form;
    if (weir_mpi_bytes_received(&status, INT64_MAX) != count)
        weir_mpi.count_form = WEIR_COUNT_HIDDEN;
}
