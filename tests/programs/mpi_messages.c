/* Point-to-point calls on two ranks. test_mpi_messages.py has the counts. */
#include "mpi_cases.h"

#include <pthread.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows few of the calls that end requests */
enum { ROOM = 100 };
static char attached[4096];

static void post(int tag, MPI_Request *request)
{
    MPI_Irecv(in + (ptrdiff_t)tag * ROOM, ROOM, MPI_INT, MPI_ANY_SOURCE, tag, WORLD, request);
}

static void modes(void)
{
    MPI_Request requests[12];
    for (int i = 0; rank == 1 && i < 12; i++)
        post(i, &requests[i]);
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPI_Waitall(12, requests, MPI_STATUSES_IGNORE);
        return;
    }
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Send(out, 1, MPI_INT, 1, 0, WORLD);
    MPI_Bsend(out, 2, MPI_INT, 1, 1, WORLD);
    MPI_Rsend(out, 3, MPI_INT, 1, 2, WORLD);
    MPI_Ssend(out, 4, MPI_INT, 1, 3, WORLD);
    MPI_Isend(out, 5, MPI_INT, 1, 4, WORLD, &requests[0]);
    MPI_Ibsend(out, 6, MPI_INT, 1, 5, WORLD, &requests[1]);
    MPI_Irsend(out, 7, MPI_INT, 1, 6, WORLD, &requests[2]);
    MPI_Issend(out, 8, MPI_INT, 1, 7, WORLD, &requests[3]);
    MPI_Send_init(out, 9, MPI_INT, 1, 8, WORLD, &requests[4]);
    MPI_Bsend_init(out, 10, MPI_INT, 1, 9, WORLD, &requests[5]);
    MPI_Rsend_init(out, 11, MPI_INT, 1, 10, WORLD, &requests[6]);
    MPI_Ssend_init(out, 12, MPI_INT, 1, 11, WORLD, &requests[7]);
    MPI_Startall(4, requests + 4);
    MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
}

static void receives(void)
{
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    int found = 0;
    for (int count = 0; rank == 0 && count < 4; count++)
        MPI_Send(out, count, MPI_INT, 1, 0, WORLD);
    if (rank == 1) {
        MPI_Recv(in, ROOM, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        CHECK(status.MPI_SOURCE == 0);
        MPI_Mprobe(0, 0, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(in, ROOM, MPI_INT, &message, MPI_STATUS_IGNORE);
        while (!found)
            MPI_Improbe(0, 0, WORLD, &found, &message, MPI_STATUS_IGNORE);
        MPI_Imrecv(in, ROOM, MPI_INT, &message, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Sendrecv(out, 5 + rank, MPI_INT, !rank, 0, in, ROOM, MPI_INT, !rank, 0, WORLD, &status);
    MPI_Sendrecv_replace(in, 7, MPI_INT, rank ? MPI_PROC_NULL : 1, 0, rank ? 0 : MPI_PROC_NULL, 0,
                         WORLD, MPI_STATUS_IGNORE);
}

static void nothing_moves(void)
{
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    int cancelled;
    MPI_Send(out, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(in, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 9, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 9, MPI_INT, &message, MPI_STATUS_IGNORE);
    post(0, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    CHECK(cancelled);
    post(0, &request);
    MPI_Cancel(&request);
    MPI_Request_free(&request);
    MPI_Send_init(out, 9, MPI_INT, !rank, 0, WORLD, &request);
    MPI_Request_free(&request);
}

/* Gives how many of the four requests ended. */
static int complete(int form, MPI_Request *requests, MPI_Status *one, MPI_Status *all)
{
    int flag = 1, index = 0, count = 0, indices[4];
    MPI_Request *next = requests[1] != MPI_REQUEST_NULL ? &requests[1] : &requests[3];
    switch (form) {
    case 0:
        return MPI_Wait(next, one), 1;
    case 1:
        return MPI_Test(next, &flag, one), flag;
    case 2:
        return MPI_Waitany(4, requests, &index, one), 1;
    case 3:
        return MPI_Testany(4, requests, &index, &flag, one), flag;
    case 4:
        return MPI_Waitall(4, requests, all), 2;
    case 5:
        return MPI_Testall(4, requests, &flag, all), 2 * flag;
    case 6:
        return MPI_Waitsome(4, requests, &count, indices, all), count;
    default:
        return MPI_Testsome(4, requests, &count, indices, all), count;
    }
}

/* Each list has a null request, an inactive one and two receives, which a test first finds empty.
 */
static void completions(void)
{
    MPI_Request requests[4] = {MPI_REQUEST_NULL};
    MPI_Status statuses[4];
    MPI_Recv_init(in, ROOM, MPI_INT, !rank, 9, WORLD, &requests[2]);
    for (int round = 0; round < 16; round++) {
        MPI_Status *one = round < 8 ? statuses : MPI_STATUS_IGNORE;
        MPI_Status *all = round < 8 ? statuses : MPI_STATUSES_IGNORE;
        post(1, &requests[1]);
        post(2, &requests[3]);
        CHECK(round % 2 == 0 || complete(round % 8, requests, one, all) == 0);
        MPI_Barrier(WORLD);
        MPI_Send(out, 1 + round, MPI_INT, !rank, 2, WORLD);
        MPI_Send(out, 50, MPI_INT, !rank, 1, WORLD);
        for (int ended = 0; ended < 2;)
            ended += complete(round % 8, requests, one, all);
        complete(round % 8, requests, one, all);
    }
}

static void persistent(void)
{
    MPI_Comm comm = reversed_world();
    MPI_Datatype type;
    MPI_Request requests[2];
    MPI_Type_contiguous(3, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Send_init(out, 2, type, rank, 0, comm, &requests[0]);
    MPI_Recv_init(in, 9, type, MPI_ANY_SOURCE, 0, comm, &requests[1]);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    for (int i = 0; i < 5; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    MPI_Start(&requests[1]);
    MPI_Cancel(&requests[1]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
}

static void version_4(void)
{
#if MPI_VERSION >= 4
    MPI_Request request;
    if (rank == 0)
        MPI_Psend_init(out, 4, 5, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(in, 2, 10, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 3; i++) {
        MPI_Start(&request);
        if (rank == 0)
            MPI_Pready_range(0, 3, request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Sendrecv_c(out, 3, MPI_INT, !rank, 0, in, ROOM, MPI_INT, !rank, 0, WORLD,
                   MPI_STATUS_IGNORE);
    MPI_Send_c(out, 1L << 33, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Isendrecv(out, 6, MPI_INT, !rank, 0, in, 6, MPI_INT, !rank, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Isendrecv_replace(in, 7, MPI_INT, !rank, 0, !rank, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
}

/* Each thread talks to its own rank, so that none waits for another to be scheduled. */
static void *exchange(void *first)
{
    static int tags;
    int tag = __atomic_add_fetch(&tags, 1, __ATOMIC_RELAXED);
    MPI_Wait(first, MPI_STATUS_IGNORE);
    for (int i = 0; i < 20000; i++) {
        MPI_Request receive, send;
        post(tag, &receive);
        MPI_Issend(out, 2, MPI_INT, rank, tag, WORLD, &send);
        MPI_Wait(i % 2 ? &send : &receive, MPI_STATUS_IGNORE);
        MPI_Wait(i % 2 ? &receive : &send, MPI_STATUS_IGNORE);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t each[4];
    MPI_Request firsts[4];
    for (int i = 0; i < 4; i++) {
        post(10 + i, &firsts[i]);
        CHECK(pthread_create(&each[i], NULL, exchange, &firsts[i]) == 0);
        MPI_Send(out, 25, MPI_INT, rank, 10 + i, WORLD);
    }
    for (int i = 0; i < 4; i++)
        pthread_join(each[i], NULL);
}

static void ring(void)
{
    for (int i = 0; i < 10; i++)
        MPI_Sendrecv(out, rank + 1, MPI_INT, (rank + 1) % ranks, i, in, ROOM, MPI_INT,
                     MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
}

static void paused(void)
{
    ring();
    MPI_Pcontrol(0);
    MPI_Comm comm = reversed_world();
    ring();
    MPI_Pcontrol(2);
    ring();
    MPI_Pcontrol(1);
    MPI_Barrier(comm);
    ring();
}

static void tell(const char *what, int code)
{
    int class;
    MPI_Error_class(code, &class);
    printf("%s: %d%s\n", what, class, code == class ? "" : " with detail");
}

/* The last message of each round shows that the others have arrived. */
static void send_too_much(void)
{
    for (int round = 0; round < 16; round++) {
        MPI_Barrier(WORLD);
        MPI_Send(out, 2 * ROOM, MPI_INT, 0, 1, WORLD);
        MPI_Send(out, 3, MPI_INT, 0, 2, WORLD);
        MPI_Send(out, 0, MPI_INT, 0, 3, WORLD);
    }
}

/* Prints all that the program can see of calls that fail. */
static void failures(void)
{
    if (rank == 1) {
        send_too_much();
        return;
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm world = WORLD;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    tell("rank", MPI_Send(out, 1, MPI_INT, 99, 0, WORLD));
    tell("type", MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
    tell("count", MPI_Recv(in, -1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE));
    tell("comm", MPI_Barrier(MPI_COMM_NULL));
    tell("root", MPI_Bcast(in, 1, MPI_INT, 99, WORLD));
    tell("wait", MPI_Wait(NULL, MPI_STATUS_IGNORE));
    tell("free", MPI_Comm_free(&world));
    for (int round = 0; round < 16; round++) {
        int form = round % 8, flag, index, count, indices[2];
        MPI_Status *one = round < 8 ? statuses : MPI_STATUS_IGNORE;
        MPI_Status *all = round < 8 ? statuses : MPI_STATUSES_IGNORE;
        post(1, &requests[0]);
        post(2, &requests[1]);
        MPI_Barrier(WORLD);
        MPI_Recv(in, 0, MPI_INT, 1, 3, WORLD, MPI_STATUS_IGNORE);
        printf("round %d ", round);
        tell("truncated", form == 0   ? MPI_Wait(requests, one)
                          : form == 1 ? MPI_Test(requests, &flag, one)
                          : form == 2 ? MPI_Waitany(2, requests, &index, one)
                          : form == 3 ? MPI_Testany(2, requests, &index, &flag, one)
                          : form == 4 ? MPI_Waitall(2, requests, all)
                          : form == 5 ? MPI_Testall(2, requests, &flag, all)
                          : form == 6 ? MPI_Waitsome(2, requests, &count, indices, all)
                                      : MPI_Testsome(2, requests, &count, indices, all));
        for (int i = 0; i < 2; i++)
            tell(requests[i] == MPI_REQUEST_NULL ? "ended" : "left", MPI_Wait(&requests[i], one));
    }
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

int main(int argc, char **argv)
{
    start_mpi(argv[argc - 1]);
    int status = RUN_CASE(argv[1], CASE(modes), CASE(receives), CASE(nothing_moves),
                          CASE(completions), CASE(persistent), CASE(version_4), CASE(threads),
                          CASE(ring), CASE(paused), CASE(failures));
    MPI_Finalize();
    return status;
}
