/* Loops of HDF5 calls. */
#include "loop.h"

#include <hdf5.h>

enum { LENGTH = 16 };

static int values[LENGTH];
static hid_t file, space, dataset;

static hid_t create(const char *name)
{
    return H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

static void step_write(long index)
{
    (void)index;
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
}

static void step_hyperslab(long index)
{
    hsize_t start = index % LENGTH, count = 1;
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, NULL, &count, NULL) >= 0);
    MUST(H5Dread(dataset, H5T_NATIVE_INT, space, space, H5P_DEFAULT, values) >= 0);
}

static void step_create(long index)
{
    char name[32];
    snprintf(name, sizeof name, "set.%ld", index);
    MUST(H5Dclose(create(name)) >= 0);
}

static const struct loop loops[] = {
    {"write", step_write},
    {"hyperslab", step_hyperslab},
    {"create", step_create},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    hsize_t length = LENGTH;
    file = H5Fcreate("data.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    space = H5Screate_simple(1, &length, NULL);
    dataset = create("values");
    step_write(0);
    run_loop(loops, argc, argv);
    return H5Dclose(dataset) < 0 || H5Fclose(file) < 0;
}
