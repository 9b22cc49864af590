/* Rank 0 has most of the work, and the others wait for it at each step. `fixed` shares it evenly.
 * Run: mpiexec -n 2 */
#include <mpi.h>
#include <string.h>

enum { STEPS = 20, CELLS = 12000000 };

static double compute(long cells)
{
    double sum = 0;
    for (long i = 1; i <= cells; i++)
        sum = sum * 0.5 + 1 / (double)i;
    return sum;
}

int main(int argc, char **argv)
{
    int rank, ranks, is_fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long few = CELLS / 10 / ranks;
    long cells = is_fixed ? CELLS / ranks : rank == 0 ? CELLS - few * (ranks - 1) : few;
    for (int step = 0; step < STEPS; step++) {
        double sum = compute(cells);
        MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
