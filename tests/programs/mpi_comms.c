/* Communicators, windows and callbacks. test_mpi_comms.py has the counts. */
#include "mpi_cases.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows few of the calls that make requests
 */
static MPI_Comm named(MPI_Comm comm, const char *name)
{
    MPI_Comm_set_name(comm, name);
    return comm;
}

/* On six ranks. */
static void family(void)
{
    MPI_Comm back = named(reversed_world(), "back"), half, inter, merged;
    MPI_Comm_split(back, rank % 2, rank, &half);
    MPI_Intercomm_create(named(half, rank % 2 ? "odd" : "even"), 0, WORLD, !(rank % 2), 0, &inter);
    MPI_Intercomm_merge(named(inter, "inter"), rank % 2 == 0, &merged);
    MPI_Barrier(named(merged, "merged"));
    MPI_Barrier(MPI_COMM_SELF);
}

/* The ranks first use two copies in opposite orders, and never use a third. */
static void copies(void)
{
    MPI_Comm comms[3];
    MPI_Request requests[3];
    for (int i = 0; i < 3; i++)
        MPI_Comm_idup(WORLD, &comms[i], &requests[i]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++)
        MPI_Ibcast(in + 9L * i, 1 + (i ^ rank), MPI_INT, i ^ rank, comms[i ^ rank], &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Allreduce(out, in, 100, MPI_INT, MPI_SUM, comms[0]);
}

/* One site sees one handle stand for two orders of the ranks. */
static void reuse(void)
{
    for (int i = 0; i < 6; i++) {
        MPI_Comm comm;
        MPI_Comm_split(WORLD, 0, i % 2 ? -rank : rank, &comm);
        if (rank == i % 2)
            MPI_Send(out, 1 + i % 2, MPI_INT, 1, 0, comm);
        else
            MPI_Recv(in, 2, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        MPI_Comm_free(&comm);
    }
}

/* On three ranks: world rank 0 works on world rank 2. */
static void window(void)
{
    MPI_Comm comm = named(reversed_world(), "back");
    MPI_Win win;
    MPI_Request requests[4];
    int *base;
    MPI_Win_allocate(4096, 4, MPI_INFO_NULL, comm, &base, &win);
    MPI_Comm_free(&comm);
    if (rank == 0) {
        MPI_Win_lock_all(0, win);
        MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Put(out, 9, MPI_INT, MPI_PROC_NULL, 0, 9, MPI_INT, win);
        MPI_Get(in, 2, MPI_INT, 0, 10, 2, MPI_INT, win);
        MPI_Accumulate(out, 3, MPI_INT, 0, 20, 3, MPI_INT, MPI_SUM, win);
        MPI_Get_accumulate(NULL, 99, MPI_DATATYPE_NULL, in + 10, 4, MPI_INT, 0, 30, 4, MPI_INT,
                           MPI_NO_OP, win);
        MPI_Fetch_and_op(out, in + 20, MPI_INT, 0, 40, MPI_SUM, win);
        MPI_Compare_and_swap(out, out + 1, in + 30, MPI_INT, 0, 50, win);
        MPI_Rput(out, 5, MPI_INT, 0, 60, 5, MPI_INT, win, &requests[0]);
        MPI_Rget(in + 40, 6, MPI_INT, 0, 70, 6, MPI_INT, win, &requests[1]);
        MPI_Raccumulate(out, 7, MPI_INT, 0, 80, 7, MPI_INT, MPI_SUM, win, &requests[2]);
        MPI_Rget_accumulate(out, 8, MPI_INT, in + 50, 8, MPI_INT, 0, 90, 8, MPI_INT, MPI_SUM, win,
                            &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        MPI_Win_unlock_all(win);
    }
    if (rank == 2)
        MPI_Send(out, 10, MPI_INT, 0, 0, WORLD);
    if (rank == 0)
        MPI_Recv(in, 10, MPI_INT, 2, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Win_free(&win);
}

static int on_free(MPI_Comm comm, int key, void *value, void *state)
{
    (void)key, (void)value, (void)state;
    CHECK(MPI_Allreduce(out, in, 3, MPI_INT, MPI_SUM, comm) == MPI_SUCCESS);
    return MPI_SUCCESS;
}

static int on_finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    MPI_File file;
    CHECK(!MPI_File_open(WORLD, "last", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file));
    CHECK(!MPI_File_write_at_all(file, 20L * rank, out, 5, MPI_INT, MPI_STATUS_IGNORE));
    CHECK(!MPI_File_close(&file));
    return MPI_SUCCESS;
}

static void on_error(MPI_Comm *comm, int *code, ...)
{
    (void)code;
    CHECK(MPI_Bcast(in, 7, MPI_INT, 0, *comm) == MPI_SUCCESS);
}

static void callbacks(void)
{
    int key;
    MPI_Errhandler handler;
    MPI_Comm comm = named(reversed_world(), "back");
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    CHECK(MPI_Send(out, 1, MPI_INT, 99, 0, comm) != MPI_SUCCESS);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &key, NULL);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Comm_free(&comm);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static long spool_bytes(void)
{
    long bytes = 0;
    char line[4400], *end;
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps != NULL);
    while (fgets(line, sizeof line, maps))
        if (strstr(line, " rw-s ") && strstr(line, "weir")) {
            unsigned long start = strtoul(line, &end, 16);
            bytes += (long)(strtoul(end + 1, NULL, 16) - start);
        }
    fclose(maps);
    return bytes;
}

/* On one rank. */
static void churn(void)
{
    for (int i = 1; i <= 1000000; i++) {
        MPI_Comm comm;
        MPI_Datatype type;
        MPI_Request requests[2];
        MPI_Comm_dup(WORLD, &comm);
        MPI_Type_contiguous(1 + i % 2, MPI_INT, &type);
        MPI_Type_commit(&type);
        MPI_Irecv(in, 1, type, 0, 0, comm, &requests[0]);
        MPI_Send_init(out, 1, type, 0, 0, comm, &requests[1]);
        MPI_Start(&requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Request_free(&requests[1]);
        MPI_Type_free(&type);
        MPI_Comm_free(&comm);
        if (i == 10000 || i == 1000000)
            printf("%ld\n", spool_bytes());
    }
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

int main(int argc, char **argv)
{
    start_mpi(argv[argc - 1]);
    int status = RUN_CASE(argv[1], CASE(family), CASE(copies), CASE(reuse), CASE(window),
                          CASE(callbacks), CASE(churn));
    MPI_Finalize();
    return status;
}
