/* A little of all that weir report draws. Each rank owns a block of a square array, two blocks to a
 * row. Rank 0 also writes a series of files, whose names begin with the argument. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <weir/weir.h>

enum { SIDE = 256, STEPS = 20 };

static double block[SIDE][SIDE], halo[SIDE];

static void exchange(int rank, int size)
{
    WEIR_REGION("exchange");
    MPI_Sendrecv(block, SIDE, MPI_DOUBLE, (rank + 1) % size, 0, halo, SIDE, MPI_DOUBLE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void write_part(const char *stem, int step)
{
    char name[256];
    snprintf(name, sizeof name, "%s%d", stem, step);
    FILE *file = fopen(name, "w");
    if (!file || fwrite(block, 1024, step + 1, file) != (size_t)step + 1 || fclose(file) != 0)
        abort();
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_set_name(MPI_COMM_WORLD, argv[1]);

    MPI_Datatype mine;
    MPI_Type_create_subarray(2, (int[]){(size + 1) / 2 * SIDE, 2 * SIDE}, (int[]){SIDE, SIDE},
                             (int[]){rank / 2 * SIDE, rank % 2 * SIDE}, MPI_ORDER_C, MPI_DOUBLE,
                             &mine);
    MPI_Type_commit(&mine);
    MPI_File file;
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "access_style", "write_mostly");
    MPI_File_open(MPI_COMM_WORLD, "grid", MPI_MODE_CREATE | MPI_MODE_RDWR, hints, &file);
    MPI_Info_free(&hints);
    MPI_File_set_view(file, 0, MPI_DOUBLE, mine, "native", MPI_INFO_NULL);
    for (int step = 0; step < STEPS; step++) {
        WEIR_REGION("step");
        exchange(rank, size);
        MPI_File_write_all(file, block, SIDE * SIDE, MPI_DOUBLE, MPI_STATUS_IGNORE);
        if (rank == 0)
            write_part(argv[1], step);
    }
    MPI_File_read_at_all(file, 0, block, SIDE * SIDE, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Type_free(&mine);
    return MPI_Finalize();
}
