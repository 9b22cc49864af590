/* Writes a table that is not chunked column by column, so that HDF5 reads and rewrites all the rows
 * for each column. Fixed, a chunk holds one column.
 * Build: h5cc
 */
#include <hdf5.h>
#include <string.h>

enum { ROWS = 4096, COLUMNS = 256 };

static double column[ROWS];

int main(int argc, char **argv)
{
    hsize_t shape[] = {ROWS, COLUMNS}, one_column[] = {ROWS, 1};
    hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    if (argc > 1 && strcmp(argv[1], "fixed") == 0)
        H5Pset_chunk(layout, 2, one_column);

    hid_t file = H5Fcreate("table.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(2, shape, NULL), memory = H5Screate_simple(2, one_column, NULL);
    hid_t table =
        H5Dcreate2(file, "table", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    for (hsize_t each = 0; each < COLUMNS; each++) {
        H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0, each}, NULL, one_column, NULL);
        if (H5Dwrite(table, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, column) < 0)
            return 1;
    }
    return H5Dclose(table) < 0 || H5Fclose(file) < 0;
}
