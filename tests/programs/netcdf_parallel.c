/* Has each rank write a record of a parallel netCDF file, in the format that the argument names.
 * Then one rank reads alone, and would wait for ever if Weir made netCDF communicate. */
#include "mpi_cases.h"

#include <netcdf.h>
#include <netcdf_par.h>

#define OK(call) CHECK((call) == NC_NOERR)

int main(int argc, char **argv)
{
    int mode = argc > 1 && strcmp(argv[1], "netcdf4") == 0 ? NC_NETCDF4 : 0;
    int file, dimensions[2], v;
    start_mpi(NULL);
    size_t start[] = {(size_t)rank, 0}, count[] = {1, 256};
    OK(nc_create_par("data.nc", mode, WORLD, MPI_INFO_NULL, &file));
    OK(nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    OK(nc_def_dim(file, "x", 256, &dimensions[1]));
    OK(nc_def_var(file, "v", NC_INT, 2, dimensions, &v));
    for (char name[] = "a"; *name <= 'z'; ++*name)
        OK(nc_put_att_int(file, v, name, NC_INT, 2000, out));
    OK(nc_enddef(file) || nc_var_par_access(file, v, NC_COLLECTIVE));
    OK(nc_put_vara_int(file, v, start, count, out));
    OK(nc_get_var_int(file, v, in) || nc_close(file));

    OK(nc_open_par("data.nc", NC_NOWRITE, WORLD, MPI_INFO_NULL, &file));
    OK(nc_var_par_access(file, v, NC_INDEPENDENT));
    if (rank == 1)
        OK(nc_get_vara_int(file, v, start, count, in));
    OK(nc_close(file));
    return MPI_Finalize();
}
