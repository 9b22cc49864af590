/* Holds the column ABI of Weir's table against the header and the library that it is built with. */
#include "../../src/layers/mpi/abi_table.h"
#include "check.h"

#include <dlfcn.h>
#include <mpi.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define HANDLE(name, symbol, mpich, standard)                                                      \
    holds(#name, (intptr_t)MPI_##name, (intptr_t)dlsym(RTLD_DEFAULT, symbol), mpich, standard);
#define NUMBER(name, ...) holds(#name, (intptr_t)MPI_##name, __VA_ARGS__);
/* NOLINTEND(bugprone-macro-parentheses) */

#ifndef ABI
#define ABI WEIR_ABI_MPICH
#endif

static int rows;

static void holds(const char *name, intptr_t real, intptr_t open_mpi, intptr_t mpich,
                  intptr_t standard)
{
    const intptr_t values[WEIR_ABIS] = {
        [WEIR_ABI_OPEN_MPI] = open_mpi, [WEIR_ABI_MPICH] = mpich, [WEIR_ABI_STANDARD] = standard};
    if (values[ABI] != real)
        printf("MPI_%s is %ld, not %ld\n", name, (long)real, (long)values[ABI]);
    rows++;
}

int main(void)
{
    WEIR_MPI_HANDLES(HANDLE)
    WEIR_MPI_NUMBERS(NUMBER)
    CHECK(rows == WEIR_MPI_CONSTANTS);

    const struct weir_mpi_abi *abi = &weir_mpi_abis[ABI];
    CHECK(dlsym(RTLD_DEFAULT, abi->mark) != NULL);
    const size_t sizes[] = {sizeof(MPI_Comm), sizeof(MPI_Datatype), sizeof(MPI_Group),
                            sizeof(MPI_Info), sizeof(MPI_Op),       sizeof(MPI_Request),
                            sizeof(MPI_Win)};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        CHECK(sizes[i] == abi->handle_size);
    CHECK(sizeof(MPI_Status) == abi->status_size);
    CHECK(offsetof(MPI_Status, MPI_ERROR) == abi->error_offset);

    uint32_t halves[8] = {0};
    MPI_Status status = {0};
    CHECK(MPI_Init(NULL, NULL) == MPI_SUCCESS);
    CHECK(MPI_Status_set_elements_x(&status, MPI_BYTE, 0x300000007) == MPI_SUCCESS);
    memcpy(halves, &status, sizeof status);
    CHECK(abi->count_form != WEIR_COUNT_SPLIT || (halves[0] == 7 && halves[1] >> 1 == 3));
    CHECK(abi->count_form != WEIR_COUNT_LAST || (halves[4] == 7 && halves[5] == 3));
    return MPI_Finalize();
}
