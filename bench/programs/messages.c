/* Loops of MPI calls. Any error is fatal, as MPI has it by default, except on files. */
#include "loop.h"

#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

enum { MOST_RANKS = 64, REQUESTS = 1000 };

static int rank, ranks, sent[REQUESTS], received[REQUESTS];
static int ones[MOST_RANKS], places[MOST_RANKS];
static MPI_File file;
static MPI_Win window;

static void step_sendrecv(long index)
{
    (void)index;
    MPI_Sendrecv(sent, 1, MPI_INT, (rank + 1) % ranks, 0, received, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void step_allreduce(long index)
{
    (void)index;
    MPI_Allreduce(sent, received, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static void step_alltoallv(long index)
{
    (void)index;
    MPI_Alltoallv(sent, ones, places, MPI_INT, received, ones, places, MPI_INT, MPI_COMM_WORLD);
}

static void step_allgatherv(long index)
{
    (void)index;
    MPI_Allgatherv(sent, 1, MPI_INT, received, ones, places, MPI_INT, MPI_COMM_WORLD);
}

static void step_waitall(long index)
{
    (void)index;
    static MPI_Request requests[REQUESTS];
    static MPI_Status statuses[REQUESTS];
    for (int i = 0; i < REQUESTS; i += 2) {
        MPI_Irecv(&received[i], 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[i]);
        MPI_Isend(&sent[i], 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[i + 1]);
    }
    MPI_Waitall(REQUESTS, requests, statuses);
}

static void step_testany(long index)
{
    /* Polls receives that nothing matches. */
    static MPI_Request requests[REQUESTS];
    for (int i = 0; index == 0 && i < REQUESTS; i++)
        MPI_Recv_init(&received[i], 1, MPI_INT, rank, 1, MPI_COMM_WORLD, &requests[i]);
    if (index == 0)
        MPI_Startall(REQUESTS, requests);
    int which = 0, is_done = 0;
    MPI_Testany(REQUESTS, requests, &which, &is_done, MPI_STATUS_IGNORE);
}

static void step_iprobe(long index)
{
    (void)index;
    int is_there = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &is_there, MPI_STATUS_IGNORE);
}

static void step_type(long index)
{
    MPI_Datatype type;
    MPI_Type_vector(1 + (int)(index % 200), 2, 5, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&type);
}

static void step_comm(long index)
{
    (void)index;
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_free(&copy);
}

static void step_put(long index)
{
    (void)index;
    MPI_Put(sent, 1, MPI_INT, (rank + 1) % ranks, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
}

static void step_write_at(long index)
{
    MUST(MPI_File_write_at(file, index % 1000 * 4, sent, 1, MPI_INT, MPI_STATUS_IGNORE) == 0);
}

static void step_write_all(long index)
{
    MUST(MPI_File_write_at_all(file, (index % 1000 * ranks + rank) * 4, sent, 1, MPI_INT,
                               MPI_STATUS_IGNORE) == 0);
}

static void step_shutdown(long index)
{
    char name[48];
    snprintf(name, sizeof name, "file.%d.%ld", rank, index);
    int made = open(name, O_CREAT | O_WRONLY, 0600);
    MUST(write(made, sent, 4) == 4 && close(made) == 0 && unlink(name) == 0);
}

static const struct loop loops[] = {
    {"sendrecv", step_sendrecv},   {"allreduce", step_allreduce},
    {"alltoallv", step_alltoallv}, {"allgatherv", step_allgatherv},
    {"waitall", step_waitall},     {"testany", step_testany},
    {"iprobe", step_iprobe},       {"type", step_type},
    {"comm", step_comm},           {"put", step_put},
    {"write-at", step_write_at},   {"write-all", step_write_all},
    {"shutdown", step_shutdown},   {NULL, NULL},
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MUST(ranks <= MOST_RANKS);
    for (int i = 0; i < ranks; i++) {
        ones[i] = 1;
        places[i] = i;
    }
    MUST(MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                       &file) == 0);
    int *exposed = NULL;
    MPI_Win_allocate(sizeof *exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
    MPI_Win_fence(0, window);
    run_loop(loops, argc, argv);
    MPI_Win_free(&window);
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    /* With no later stop, the time runs from here to the launcher's return. */
    if (strcmp(argv[1], "shutdown") == 0)
        mark("start");
    return MPI_Finalize();
}
