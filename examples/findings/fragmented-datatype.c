/* Neighbours swap the face of a cube whose values lie farthest apart. `fixed` splits the domain
 * along the other axis, so that the face is contiguous.
 * Run: mpiexec -n 2 */
#include <mpi.h>
#include <string.h>

enum { STEPS = 600, SIDE = 200 };

static double cube[SIDE][SIDE][SIDE];

static MPI_Datatype face(int axis, int place)
{
    int sizes[3] = {SIDE, SIDE, SIDE}, part[3] = {SIDE, SIDE, SIDE}, starts[3] = {0};
    part[axis] = 1;
    starts[axis] = place;
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, part, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

int main(int argc, char **argv)
{
    int rank, ranks, axis = argc > 1 && strcmp(argv[1], "fixed") == 0 ? 0 : 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    memset(cube, 1, sizeof cube);
    MPI_Datatype edge = face(axis, SIDE - 2), halo = face(axis, 0);
    for (int step = 0; step < STEPS; step++)
        MPI_Sendrecv(cube, 1, edge, (rank + 1) % ranks, 0, cube, 1, halo,
                     (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&edge);
    MPI_Type_free(&halo);
    return MPI_Finalize();
}
