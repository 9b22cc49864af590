/* Writes a file at each stage of a rank's life, and passes null datatypes where MPI ignores them.
 * A rank that cannot open its file through MPI carries on. */
#include <mpi.h>

#include "files.h"

__attribute__((constructor)) static void in_constructor(void)
{
    make_file("constructor", 1);
}

static void at_exit(void)
{
    make_file("exit-handler", 5);
}

static int in_finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    make_file("in-finalize", 3);
    return MPI_SUCCESS;
}

static void pass_null_types(int rank)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype null = MPI_DATATYPE_NULL, at_root = rank ? null : MPI_INT;
    int all[2] = {0}, mine = 0, ones[] = {1, 1}, places[] = {0, 1};
    all[rank] = rank + 1;
    CHECK(MPI_Allgather(MPI_IN_PLACE, 0, null, all, 1, MPI_INT, world) == MPI_SUCCESS);
    CHECK(all[0] == 1 && all[1] == 2);
    CHECK(MPI_Scatter(all, 1, at_root, &mine, 1, MPI_INT, 0, world) == MPI_SUCCESS);
    CHECK(mine == rank + 1);
    CHECK(MPI_Gather(&mine, 1, MPI_INT, all, 1, at_root, 0, world) == MPI_SUCCESS);
    CHECK(MPI_Gatherv(&mine, 1, MPI_INT, all, rank ? NULL : ones, rank ? NULL : places, at_root, 0,
                      world) == MPI_SUCCESS);
    CHECK(MPI_Alltoall(MPI_IN_PLACE, 0, null, all, 1, MPI_INT, world) == MPI_SUCCESS);
}

int main(void)
{
    int rank, key;
    MPI_File file;
    atexit(at_exit);
    make_file("before-init", 2);
    CHECK(MPI_Init(NULL, NULL) == MPI_SUCCESS);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, in_finalize, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    pass_null_types(rank);

    int error = MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                              MPI_INFO_NULL, &file);
    if (error == MPI_SUCCESS) {
        MPI_File_write_at_all(file, rank * 100L, block, 100, MPI_BYTE, MPI_STATUS_IGNORE);
        MPI_File_close(&file);
    }
    CHECK(error == MPI_SUCCESS || error == MPI_ERR_IO);
    CHECK(MPI_Finalize() == MPI_SUCCESS);
    make_file("after-finalize", 4);
    return 0;
}
