/* The MPI ABIs that Weir knows. Tests hold these rows against the libraries' real headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum weir_mpi_abi_id { WEIR_ABI_OPEN_MPI, WEIR_ABI_MPICH, WEIR_ABI_STANDARD, WEIR_ABIS };

/* Each row has a name, less its MPI_, and then its value in each ABI. */
/* clang-format off */
#define WEIR_MPI_HANDLES(ROW)                                       \
    ROW(COMM_WORLD,    "ompi_mpi_comm_world",    0x44000000, 0x101) \
    ROW(COMM_SELF,     "ompi_mpi_comm_self",     0x44000001, 0x102) \
    ROW(COMM_NULL,     "ompi_mpi_comm_null",     0x04000000, 0x100) \
    ROW(BYTE,          "ompi_mpi_byte",          0x4c00010d, 0x247) \
    ROW(DATATYPE_NULL, "ompi_mpi_datatype_null", 0x0c000000, 0x200) \
    ROW(INFO_NULL,     "ompi_mpi_info_null",     0x1c000000, 0x130) \
    ROW(REQUEST_NULL,  "ompi_request_null",      0x2c000000, 0x180) \
    ROW(ERRORS_RETURN, "ompi_mpi_errors_return", 0x54000001, 0x143) \
    ROW(NO_OP,         "ompi_mpi_op_no_op",      0x5800000e, 0x03d)

#define WEIR_MPI_TYPE_NUMBERS(ROW)                \
    ROW(ORDER_C,                  0,     56,  12) \
    ROW(DISTRIBUTE_BLOCK,         0,    121,  17) \
    ROW(DISTRIBUTE_CYCLIC,        1,    122,  18) \
    ROW(DISTRIBUTE_DFLT_DARG,    -1, -49767,  19) \
    ROW(COMBINER_NAMED,           0,      1, 101) \
    ROW(COMBINER_DUP,             1,      2, 102) \
    ROW(COMBINER_CONTIGUOUS,      2,      3, 103) \
    ROW(COMBINER_VECTOR,          3,      4, 104) \
    ROW(COMBINER_HVECTOR,         5,      6, 105) \
    ROW(COMBINER_INDEXED,         6,      7, 106) \
    ROW(COMBINER_HINDEXED,        8,      9, 107) \
    ROW(COMBINER_INDEXED_BLOCK,   9,     10, 108) \
    ROW(COMBINER_HINDEXED_BLOCK, 18,     19, 109) \
    ROW(COMBINER_STRUCT,         11,     12, 110) \
    ROW(COMBINER_SUBARRAY,       12,     13, 111) \
    ROW(COMBINER_DARRAY,         13,     14, 112) \
    ROW(COMBINER_F90_REAL,       14,     15, 113) \
    ROW(COMBINER_F90_COMPLEX,    15,     16, 114) \
    ROW(COMBINER_F90_INTEGER,    16,     17, 115) \
    ROW(COMBINER_RESIZED,        17,     18, 116)

#define WEIR_MPI_NUMBERS(ROW)          \
    WEIR_MPI_TYPE_NUMBERS(ROW)         \
    ROW(STATUS_IGNORE,  0,  1,   0)    \
    ROW(IN_PLACE,       1, -1,   1)    \
    ROW(PROC_NULL,     -2, -1,  -3)    \
    ROW(ROOT,          -4, -3,  -4)    \
    ROW(CART,           1,  2, 211)    \
    ROW(GRAPH,          2,  1, 212)    \
    ROW(DIST_GRAPH,     3,  3, 213)    \
    ROW(ERR_IN_STATUS, 18, 17,  19)
/* clang-format on */

#define WEIR_MPI_ID(name, ...) WEIR_MPI_##name,
enum weir_mpi_constant {
    WEIR_MPI_HANDLES(WEIR_MPI_ID) WEIR_MPI_NUMBERS(WEIR_MPI_ID) WEIR_MPI_CONSTANTS
};

/* Where a status keeps the number of bytes. */
enum weir_mpi_count_form {
    WEIR_COUNT_HIDDEN,
    WEIR_COUNT_SPLIT, /* the low half first, then the high half above one bit */
    WEIR_COUNT_LAST,  /* in the last word */
};

static const struct weir_mpi_abi {
    const char *mark; /* a symbol that gives the library away */
    size_t handle_size, status_size, error_offset;
    enum weir_mpi_count_form count_form;
} weir_mpi_abis[WEIR_ABIS] = {
    [WEIR_ABI_OPEN_MPI] = {"ompi_mpi_comm_world", sizeof(void *), 24, 8, WEIR_COUNT_LAST},
    [WEIR_ABI_MPICH] = {"MPIR_Dup_fn", sizeof(int), 20, 16, WEIR_COUNT_SPLIT},
    [WEIR_ABI_STANDARD] = {"PMPI_Abi_get_version", sizeof(void *), 32, 8, WEIR_COUNT_HIDDEN},
};
