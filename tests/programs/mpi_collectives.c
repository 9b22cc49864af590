/* Collectives on three ranks, in the form that a macro chooses, with junk wherever MPI ignores an
 * argument. test_mpi_collectives.py has the counts. */
#include "mpi_cases.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows few of the calls that make requests
 */

#if defined NONBLOCKING
static MPI_Request request;
#define CALL(blocking, nonblocking, ...)                                                           \
    (MPI_##nonblocking(__VA_ARGS__, &request), MPI_Wait(&request, MPI_STATUS_IGNORE))
#elif defined PERSISTENT
static MPI_Request request;
#define CALL(blocking, nonblocking, ...)                                                           \
    (MPI_##blocking##_init(__VA_ARGS__, MPI_INFO_NULL, &request), start_twice())

static void start_twice(void)
{
    for (int i = 0; i < 2; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}
#elif defined LARGE_COUNT
#define CALL(blocking, nonblocking, ...) MPI_##blocking##_c(__VA_ARGS__)
#else
#define CALL(blocking, nonblocking, ...) MPI_##blocking(__VA_ARGS__)
#endif

#ifdef LARGE_COUNT
typedef MPI_Count count_type;
typedef MPI_Aint place_type;
#else
typedef int count_type;
typedef int place_type;
#endif

static const count_type rising[] = {1, 2, 3, 4}, twos[] = {2, 2, 2, 2};
static const place_type places[] = {0, 64, 128, 192};
static const MPI_Aint addresses[] = {0, 64, 128, 192};

/* A buffer's arguments, which are junk unless `used`. */
#define TYPE(used) (used) ? MPI_INT : MPI_DATATYPE_NULL
#define PLAIN(used, buffer, count) buffer, (used) ? (count) : 12345, TYPE(used)
#define VARIED(used, buffer) buffer, (used) ? rising : NULL, (used) ? places : NULL, TYPE(used)

static void all(bool in_place)
{
    bool root = rank == 1, apart = !in_place, own = apart || !root;
    void *from = in_place ? MPI_IN_PLACE : out, *root_from = own ? out : MPI_IN_PLACE;
    void *root_to = own ? in : MPI_IN_PLACE;
    MPI_Datatype types[] = {MPI_DOUBLE, MPI_DOUBLE, MPI_DOUBLE};
    CALL(Bcast, Ibcast, in, 2, MPI_INT, 1, WORLD);
    CALL(Reduce, Ireduce, root_from, root ? in : NULL, 2, MPI_INT, MPI_SUM, 1, WORLD);
    CALL(Allreduce, Iallreduce, from, in, 2, MPI_INT, MPI_SUM, WORLD);
    CALL(Scan, Iscan, from, in, 2, MPI_INT, MPI_SUM, WORLD);
    CALL(Exscan, Iexscan, from, in, 2, MPI_INT, MPI_SUM, WORLD);
    CALL(Reduce_scatter, Ireduce_scatter, from, in, rising, MPI_INT, MPI_SUM, WORLD);
    CALL(Reduce_scatter_block, Ireduce_scatter_block, from, in, 2, MPI_INT, MPI_SUM, WORLD);
    CALL(Gather, Igather, PLAIN(own, root_from, 2), PLAIN(root, in, 2), 1, WORLD);
    CALL(Gatherv, Igatherv, PLAIN(own, root_from, rank + 1), VARIED(root, in), 1, WORLD);
    CALL(Scatter, Iscatter, PLAIN(root, out, 2), PLAIN(own, root_to, 2), 1, WORLD);
    CALL(Scatterv, Iscatterv, VARIED(root, out), PLAIN(own, root_to, rank + 1), 1, WORLD);
    CALL(Allgather, Iallgather, PLAIN(apart, from, 2), in, 2, MPI_INT, WORLD);
    CALL(Allgatherv, Iallgatherv, PLAIN(apart, from, rank + 1), VARIED(true, in), WORLD);
    CALL(Alltoall, Ialltoall, PLAIN(apart, from, 2), in, 2, MPI_INT, WORLD);
    CALL(Alltoallv, Ialltoallv, from, apart ? twos : NULL, apart ? places : NULL, TYPE(apart), in,
         twos, places, MPI_INT, WORLD);
    CALL(Alltoallw, Ialltoallw, from, apart ? twos : NULL, apart ? places : NULL,
         apart ? types : NULL, in, twos, places, types, WORLD);
}

static void two_buffers(void)
{
    all(false);
}

static void in_place(void)
{
    all(true);
}

/* Ranks 0 and 1 face rank 2, and rank 1 is the root. */
static void between_groups(void)
{
    MPI_Comm side, inter;
    bool root = rank == 1, far = rank == 2;
    int role = far ? 1 : root ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Comm_split(WORLD, far, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, far ? 0 : 2, 0, &inter);
    CALL(Bcast, Ibcast, in, 2, MPI_INT, role, inter);
    CALL(Reduce, Ireduce, out, in, 2, MPI_INT, MPI_SUM, role, inter);
    CALL(Gather, Igather, PLAIN(far, out, 2), PLAIN(root, in, 2), role, inter);
    CALL(Scatterv, Iscatterv, VARIED(root, out), PLAIN(far, in, 1), role, inter);
    CALL(Allgather, Iallgather, out, 2, MPI_INT, in, 2, MPI_INT, inter);
    CALL(Alltoall, Ialltoall, out, 2, MPI_INT, in, 2, MPI_INT, inter);
    CALL(Reduce_scatter_block, Ireduce_scatter_block, out, in, far ? 4 : 2, MPI_INT, MPI_SUM,
         inter);
    if (root)
        MPI_Send(out, 5, MPI_INT, 0, 0, inter);
    if (far)
        MPI_Recv(in, 5, MPI_INT, 1, 0, inter, MPI_STATUS_IGNORE);
}

static void among_neighbours(MPI_Comm comm)
{
    MPI_Datatype types[] = {MPI_INT, MPI_INT};
    CALL(Neighbor_allgather, Ineighbor_allgather, out, 2, MPI_INT, in, 2, MPI_INT, comm);
    CALL(Neighbor_allgatherv, Ineighbor_allgatherv, out, 2, MPI_INT, in, twos, places, MPI_INT,
         comm);
    CALL(Neighbor_alltoall, Ineighbor_alltoall, out, 2, MPI_INT, in, 2, MPI_INT, comm);
    CALL(Neighbor_alltoallv, Ineighbor_alltoallv, out, twos, places, MPI_INT, in, twos, places,
         MPI_INT, comm);
    CALL(Neighbor_alltoallw, Ineighbor_alltoallw, out, twos, addresses, types, in, twos, addresses,
         types, comm);
}

static void line(void)
{
    MPI_Comm comm;
    MPI_Cart_create(reversed_world(), 1, (int[]){3}, (int[]){0}, 0, &comm);
    among_neighbours(comm);
}

static void star(void)
{
    MPI_Comm comm;
    MPI_Graph_create(reversed_world(), 3, (int[]){2, 3, 4}, (int[]){1, 2, 0, 0}, 0, &comm);
    among_neighbours(comm);
}

static void one_way(void)
{
    MPI_Comm comm;
    int source = 2, target = 0, weight = 1;
    MPI_Dist_graph_create_adjacent(reversed_world(), rank == 2, &source, &weight, rank == 0,
                                   &target, &weight, MPI_INFO_NULL, 0, &comm);
    among_neighbours(comm);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

int main(int argc, char **argv)
{
    start_mpi(argv[argc - 1]);
    int status = RUN_CASE(argv[1], CASE(two_buffers), CASE(in_place), CASE(between_groups),
                          CASE(line), CASE(star), CASE(one_way));
    MPI_Finalize();
    return status;
}
