/* Each rank writes some columns of one dataset, with an independent transfer. */
#include <hdf5.h>

enum { ROWS = 1 << 17, COLUMNS = 8 };

static double part[ROWS][COLUMNS];

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    hid_t file = H5Fcreate("columns.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hsize_t whole[] = {ROWS, (hsize_t)ranks * COLUMNS}, own[] = {ROWS, COLUMNS};
    hid_t space = H5Screate_simple(2, whole, NULL), memory = H5Screate_simple(2, own, NULL);
    hid_t table =
        H5Dcreate2(file, "table", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hsize_t start[] = {0, (hsize_t)rank * COLUMNS};
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, own, NULL);
    if (H5Dwrite(table, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, part) < 0 ||
        H5Dclose(table) < 0 || H5Fclose(file) < 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
}
