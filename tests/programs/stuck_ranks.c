/* Usage: stuck_ranks HOW, on three ranks. Each writes 1000 bytes. Ranks 1 and 2 then block in
 * MPI_Recv and MPI_Barrier. A second later rank 0 calls MPI_Abort if HOW is "abort", prints a line
 * and blocks in MPI_Probe if it is "hang", and otherwise raises the signal of that number. */
#include <signal.h>

#include "files.h"
#include "mpi_files.h"

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    int rank = start_mpi();
    char name[16];
    snprintf(name, sizeof name, "data.%d", rank);
    put(create(name), 1000);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(name, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 2)
        MPI_Barrier(MPI_COMM_WORLD);
    sleep(1);
    if (strcmp(argv[1], "abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 7);
    if (strcmp(argv[1], "hang") == 0) {
        CHECK(write(STDOUT_FILENO, "ready\n", 6) == 6);
        MPI_Probe(1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return raise(atoi(argv[1]));
}
