/* Each rank owns some columns of an array, and all write it with one collective call. The flag
 * makes Open MPI write every row of every rank on its own. Fixed, it asks for the component
 * vulcan, which merges them. Dropping the flag is not enough: two ranks get "individual" anyway.
 *
 * Run: mpiexec --mca fcoll individual -n 2
 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1 << 16, COLUMNS = 16, STEPS = 4 };

static double part[ROWS][COLUMNS];

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "fixed") == 0)
        setenv("OMPI_MCA_fcoll", "vulcan", 1); /* as with mpiexec --mca fcoll vulcan */
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    MPI_Datatype columns;
    MPI_Type_create_subarray(2, (int[]){ROWS, ranks * COLUMNS}, (int[]){ROWS, COLUMNS},
                             (int[]){0, rank * COLUMNS}, MPI_ORDER_C, MPI_DOUBLE, &columns);
    MPI_Type_commit(&columns);

    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, "array.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_set_view(file, 0, MPI_DOUBLE, columns, "native", MPI_INFO_NULL);
    for (int step = 0; step < STEPS; step++)
        MPI_File_write_all(file, part, ROWS * COLUMNS, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Type_free(&columns);
    MPI_Finalize();
}
