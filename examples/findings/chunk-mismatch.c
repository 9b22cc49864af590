/* Stores images one to a chunk, and then reads the history of each pixel in a row, which takes
 * every chunk each time. Fixed, a chunk holds the whole history of one row.
 *
 * Build: h5cc
 */
#include <hdf5.h>
#include <string.h>

enum { TIMES = 64, SIDE = 256 };

static float images[TIMES][SIDE][SIDE], history[TIMES];

int main(int argc, char **argv)
{
    int is_fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    hsize_t shape[] = {TIMES, SIDE, SIDE}, one_pixel[] = {TIMES, 1, 1};
    hid_t layout = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(layout, 3, is_fixed ? (hsize_t[]){TIMES, 1, SIDE} : (hsize_t[]){1, SIDE, SIDE});

    hid_t file = H5Fcreate("movie.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(3, shape, NULL), memory = H5Screate_simple(3, one_pixel, NULL);
    hid_t movie =
        H5Dcreate2(file, "movie", H5T_NATIVE_FLOAT, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    if (H5Dwrite(movie, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, images) < 0)
        return 1;
    for (hsize_t pixel = 0; pixel < SIDE; pixel++) {
        hsize_t start[] = {0, SIDE / 2, pixel};
        H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, one_pixel, NULL);
        if (H5Dread(movie, H5T_NATIVE_FLOAT, memory, space, H5P_DEFAULT, history) < 0)
            return 1;
    }
    return H5Dclose(movie) < 0 || H5Fclose(file) < 0;
}
