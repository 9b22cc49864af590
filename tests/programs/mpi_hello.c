/* Usage: mpi_hello [open|uneven]. Only rank 0 prints. With "open" all ranks open a file through
 * MPI. With "uneven" rank 1 writes 3 bytes to each of 5000 files, and the others to none. */
#include "files.h"
#include "mpi_files.h"

int main(int argc, char **argv)
{
    const char *how = argc > 1 ? argv[1] : "";
    int rank = start_mpi();
    if (rank == 0)
        printf("hello\n");
    if (strcmp(how, "open") == 0) {
        MPI_File file = create_on(MPI_COMM_WORLD, "data");
        MPI_File_close(&file);
    }
    for (int i = 0; strcmp(how, "uneven") == 0 && rank == 1 && i < 5000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        make_file(name, 3);
    }
    return MPI_Finalize();
}
