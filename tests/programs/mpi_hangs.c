/* Usage: mpi_hangs CASE. Each case blocks for good, but for `file`, which ends once something has
 * opened the FIFO "gate". */
#include "files.h"
#include "mpi_cases.h"

static void receives(void)
{
    MPI_Recv(in, 1, MPI_INT, 1 - rank, 7 + rank, WORLD, MPI_STATUS_IGNORE);
}

/* On three ranks. The first and the last differ only in their tags. */
static void tags(void)
{
    MPI_Comm reversed = reversed_world();
    MPI_Comm_set_name(reversed, "back\033[2J");
    if (rank == 0)
        MPI_Recv(in, 1, MPI_INT, 0, 1, reversed, MPI_STATUS_IGNORE);
    else if (rank == 2)
        MPI_Ssend(out, 1, MPI_INT, 2, 2, reversed);
    else
        MPI_Barrier(WORLD);
}

static void waits(void)
{
    MPI_Request requests[3] = {MPI_REQUEST_NULL};
    MPI_Comm reversed = reversed_world();
    MPI_Irecv(in, 1, MPI_INT, rank ? MPI_ANY_SOURCE : 0, MPI_ANY_TAG, reversed, &requests[1]);
    MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, reversed, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

static void collectives(void)
{
    MPI_Comm twin;
    MPI_Comm_dup(WORLD, &twin);
    MPI_Barrier(rank ? twin : WORLD);
}

/* On three ranks. The first two would wait for each other, but the last could free them. */
static void idle(void)
{
    if (rank == 2)
        pause();
    MPI_Recv(in, 1, MPI_INT, rank ? 0 : MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
}

static void file(void)
{
    MPI_File shared;
    MPI_File_open(WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &shared);
    MPI_File_write_at(shared, rank * 4000, out, 1000, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&shared);
    MPI_Sendrecv(out, 100, MPI_INT, 1 - rank, 0, in, 100, MPI_INT, 1 - rank, 0, WORLD,
                 MPI_STATUS_IGNORE);
    if (rank == 0)
        CHECK(open("gate", O_RDONLY) >= 0);
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
}

static void collective_write(void)
{
    MPI_File shared;
    MPI_File_open(WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &shared);
    if (rank == 1)
        pause();
    MPI_File_write_all(shared, out, 1, MPI_INT, MPI_STATUS_IGNORE);
}

static void finalize(void)
{
    if (rank == 0)
        receives();
}

static void probes(void)
{
    MPI_Probe(1 - rank, 3, WORLD, MPI_STATUS_IGNORE);
}

static void outlives(void)
{
    MPI_Finalize();
    if (rank == 1)
        pause();
    exit(0);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    start_mpi(argv[1]);
    int status =
        RUN_CASE(argv[1], CASE(receives), CASE(tags), CASE(waits), CASE(collectives), CASE(idle),
                 CASE(file), CASE(collective_write), CASE(finalize), CASE(probes), CASE(outlives));
    MPI_Finalize();
    return status;
}
