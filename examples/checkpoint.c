/* A toy simulation to profile: it computes, writes checkpoints with MPI-IO and keeps a text log.
 *
 *     mpicc -O2 -o checkpoint checkpoint.c
 *     weir run -- mpiexec -n 2 ./checkpoint
 */
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 1 << 20, STEPS = 200, STEPS_PER_CHECKPOINT = 50 };

/* This rank's part of a rod that is cooling down. */
static double temperature[CELLS];

/* Lets heat flow for one step, and returns the heat left in this part. */
static double diffuse(void)
{
    double left = 0, heat = 0;
    for (int i = 0; i < CELLS; i++) {
        double here = temperature[i];
        double right = i + 1 < CELLS ? temperature[i + 1] : 0;
        temperature[i] = (left + 2 * here + right) / 4;
        heat += temperature[i];
        left = here;
    }
    return heat;
}

/* All ranks write one file, each its own part. */
static void write_checkpoint(int step, int rank)
{
    char name[32];
    snprintf(name, sizeof name, "checkpoint-%03d.dat", step);

    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_Offset offset = rank * (MPI_Offset)sizeof temperature;
    MPI_File_write_at_all(file, offset, temperature, CELLS, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);

    FILE *log = rank == 0 ? fopen("checkpoint.log", "w") : NULL;
    if (rank == 0 && !log) {
        perror("checkpoint.log");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    for (int i = 0; i < CELLS; i++)
        temperature[i] = 100 + rank;

    for (int step = 1; step <= STEPS; step++) {
        double heat = diffuse(), total = 0;
        MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
        if (log)
            fprintf(log, "step %3d: heat %.1f\n", step, total);
        if (step % STEPS_PER_CHECKPOINT == 0)
            write_checkpoint(step, rank);
    }

    if (log)
        fclose(log);
    MPI_Finalize();
    return 0;
}
