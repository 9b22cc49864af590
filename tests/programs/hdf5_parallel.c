/* Two ranks write a dataset collectively, and read it back alone. */
#include "check.h"

#include <hdf5.h>

int main(void)
{
    static int values[8 * 32];
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), together = H5Pcreate(H5P_DATASET_XFER);
    CHECK(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL) >= 0);
    CHECK(H5Pset_all_coll_metadata_ops(access, true) >= 0);
    CHECK(H5Pset_dxpl_mpio(together, H5FD_MPIO_COLLECTIVE) >= 0);
    hid_t file = H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t space = H5Screate_simple(2, (hsize_t[]){16, 32}, NULL);
    hid_t grid =
        H5Dcreate2(file, "grid", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hsize_t start[] = {rank ? 8 : 0, 0}, count[] = {8, 32};
    hid_t memory = H5Screate_simple(2, count, NULL);
    CHECK(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0);
    CHECK(H5Dwrite(grid, H5T_NATIVE_INT, memory, space, together, values) >= 0);
    if (rank == 1)
        CHECK(H5Dread(grid, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, values) >= 0);
    CHECK(H5Dclose(grid) >= 0 && H5Fclose(file) >= 0 && H5Pclose(access) >= 0);
    return MPI_Finalize();
}
