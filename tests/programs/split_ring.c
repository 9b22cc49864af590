/* Passes a message round a named communicator, which is made from another of the program's. */
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Comm copy, ring;
    int rank, size, received;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_split(copy, 0, rank, &ring);
    MPI_Comm_set_name(ring, "private_ring");
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &received, 1, MPI_INT,
                 (rank + size - 1) % size, 0, ring, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
