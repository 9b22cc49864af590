/* The MPI ABIs that Weir knows. Tests hold these rows against the libraries' real headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum weir_mpi_constant {
    WEIR_MPI_COMM_WORLD,
    WEIR_MPI_BYTE,
    WEIR_MPI_INFO_NULL,
    WEIR_MPI_CONSTANTS,
};

enum weir_mpi_abi_id { WEIR_ABI_OPEN_MPI, WEIR_ABI_MPICH, WEIR_ABI_STANDARD, WEIR_ABIS };

struct weir_mpi_abi {
    const char *mark; /* a symbol that gives the library away */
    size_t handle_size, status_size;
    uintptr_t status_ignore;
    /* A constant is a number, or the address of a symbol. */
    struct {
        uintptr_t number;
        const char *symbol;
    } constants[WEIR_MPI_CONSTANTS];
};

static const struct weir_mpi_abi weir_mpi_abis[WEIR_ABIS] = {
    [WEIR_ABI_OPEN_MPI] =
        {
            .mark = "ompi_mpi_comm_world",
            .handle_size = sizeof(void *),
            .status_size = 24,
            .status_ignore = 0,
            .constants = {[WEIR_MPI_COMM_WORLD] = {.symbol = "ompi_mpi_comm_world"},
                          [WEIR_MPI_BYTE] = {.symbol = "ompi_mpi_byte"},
                          [WEIR_MPI_INFO_NULL] = {.symbol = "ompi_mpi_info_null"}},
        },
    [WEIR_ABI_MPICH] =
        {
            .mark = "MPIR_Dup_fn",
            .handle_size = sizeof(int),
            .status_size = 20,
            .status_ignore = 1,
            .constants = {[WEIR_MPI_COMM_WORLD] = {.number = 0x44000000},
                          [WEIR_MPI_BYTE] = {.number = 0x4c00010d},
                          [WEIR_MPI_INFO_NULL] = {.number = 0x1c000000}},
        },
    [WEIR_ABI_STANDARD] =
        {
            .mark = "PMPI_Abi_get_version",
            .handle_size = sizeof(void *),
            .status_size = 32,
            .status_ignore = 0,
            .constants = {[WEIR_MPI_COMM_WORLD] = {.number = 0x101},
                          [WEIR_MPI_BYTE] = {.number = 0x247},
                          [WEIR_MPI_INFO_NULL] = {.number = 0x130}},
        },
};
