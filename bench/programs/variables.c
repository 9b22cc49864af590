/* Loops of netCDF calls. */
#include "loop.h"

#include <netcdf.h>

enum { LENGTH = 300 };

static int file, variable, value;

static void step_put(long index)
{
    size_t start = index % LENGTH, count = 1;
    MUST(nc_put_vara_int(file, variable, &start, &count, &value) == 0);
}

static void step_get(long index)
{
    size_t start = index % LENGTH;
    MUST(nc_get_var1_int(file, variable, &start, &value) == 0);
}

static const struct loop loops[] = {
    {"put", step_put},
    {"get", step_get},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    int dimension = 0;
    MUST(nc_create("data.nc", NC_CLOBBER, &file) == 0);
    MUST(nc_def_dim(file, "x", LENGTH, &dimension) == 0);
    MUST(nc_def_var(file, "values", NC_INT, 1, &dimension, &variable) == 0);
    MUST(nc_enddef(file) == 0);
    run_loop(loops, argc, argv);
    return nc_close(file) != 0;
}
