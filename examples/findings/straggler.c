/* Rank 0 gathers each snapshot and writes it while the others wait. Fixed, each rank writes its
 * own.
 *
 * Run: mpiexec -n 2
 */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PART = 16 << 20, STEPS = 24 };

static char part[PART];

/* Each snapshot takes the place of the last. */
static void save(int rank, const char *data, size_t size)
{
    char name[32];
    snprintf(name, sizeof name, "snapshot.%d", rank);
    unlink(name);
    int file = open(name, O_WRONLY | O_CREAT, 0644);
    if (file < 0 || write(file, data, size) != (ssize_t)size || close(file) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int is_fixed = argc > 1 && strcmp(argv[1], "fixed") == 0, rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    char *whole = malloc((size_t)ranks * PART);
    for (int step = 0; step < STEPS; step++) {
        memset(part, step, PART);
        if (is_fixed) {
            save(rank, part, PART);
        } else {
            MPI_Gather(part, PART, MPI_BYTE, whole, PART, MPI_BYTE, 0, MPI_COMM_WORLD);
            if (rank == 0)
                save(rank, whole, (size_t)ranks * PART);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    free(whole);
    MPI_Finalize();
}
