/* Neighbours swap an edge one value at a time. `fixed` swaps it in one message.
 * Run: mpiexec -n 2 */
#include <mpi.h>
#include <string.h>

enum { STEPS = 100, EDGE = 8192 };

static double edge[EDGE], halo[EDGE];

int main(int argc, char **argv)
{
    int rank, ranks, count = argc > 1 && strcmp(argv[1], "fixed") == 0 ? EDGE : 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int step = 0; step < STEPS; step++)
        for (int i = 0; i < EDGE; i += count)
            MPI_Sendrecv(edge + i, count, MPI_DOUBLE, (rank + 1) % ranks, 0, halo + i, count,
                         MPI_DOUBLE, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
