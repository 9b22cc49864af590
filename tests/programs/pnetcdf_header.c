/* Reads the header of data.nc, and nothing more. */
#include <mpi.h>
#include <pnetcdf.h>

int main(int count, char **words)
{
    int file;
    MPI_Init(&count, &words);
    int failed = ncmpi_open(MPI_COMM_WORLD, "data.nc", NC_NOWRITE, MPI_INFO_NULL, &file) ||
                 ncmpi_close(file);
    return MPI_Finalize() || failed;
}
