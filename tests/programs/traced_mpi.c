/* Writes through views, by every kind of pointer. Each access fills its bytes with a value of its
 * own, which is its length in ints, so the file itself tells where it went. */
#include "mpi_cases.h"

static MPI_File file;
static unsigned char data[1024];

static int next_count(void)
{
    static int accesses;
    int count = ++accesses * ranks + rank;
    memset(data, count, sizeof data);
    return count;
}

static void use(const char *name, MPI_Datatype view, bool shared)
{
    MPI_Request request;
    CHECK(!MPI_File_open(WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    if (view != MPI_DATATYPE_NULL) {
        MPI_Type_commit(&view);
        CHECK(!MPI_File_set_view(file, 1000, MPI_INT, view, "native", MPI_INFO_NULL));
    }
    if (shared) {
        CHECK(!MPI_File_write_ordered(file, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
        for (int i = 0; i < 2; i++)
            CHECK(!MPI_File_write_shared(file, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
        MPI_Barrier(WORLD);
        CHECK(!MPI_File_write_ordered(file, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
        CHECK(!MPI_File_iwrite_shared(file, data, next_count(), MPI_INT, &request));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
        CHECK(!MPI_File_write_ordered_begin(file, data, next_count(), MPI_INT));
        CHECK(!MPI_File_write_ordered_end(file, data, MPI_STATUS_IGNORE));
    } else {
        int at = 10000 * (rank + 1);
        CHECK(!MPI_File_write_at(file, at + 5, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
        CHECK(!MPI_File_write_at_all(file, at + 1001, data, next_count(), MPI_INT,
                                     MPI_STATUS_IGNORE));
        CHECK(!MPI_File_seek(file, at + 2003, MPI_SEEK_SET));
        CHECK(!MPI_File_write(file, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
        CHECK(!MPI_File_write_all(file, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
        CHECK(!MPI_File_iwrite(file, data, next_count(), MPI_INT, &request));
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(!MPI_File_write(file, data, next_count(), MPI_INT, MPI_STATUS_IGNORE));
    }
    MPI_File_close(&file);
}

/* All ranks have one view, as a shared pointer demands. */
static void use_views(bool shared)
{
    MPI_Datatype view;
    use("plain", MPI_DATATYPE_NULL, shared);
    MPI_Type_vector(4, 3, 7, MPI_INT, &view);
    use("vector", view, shared);
    MPI_Type_create_subarray(2, (int[]){8, 10}, (int[]){3, 4}, (int[]){2, 5}, MPI_ORDER_C, MPI_INT,
                             &view);
    use("subarray", view, shared);
    MPI_Type_create_darray(
        4, 3, 2, (int[]){8, 12}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
        (int[]){MPI_DISTRIBUTE_DFLT_DARG, 2}, (int[]){2, 2}, MPI_ORDER_C, MPI_INT, &view);
    use("darray", view, shared);
}

static void individual(void)
{
    use_views(false);
}

static void shared(void)
{
    use_views(true);
}

static void messages(void)
{
    MPI_Request request;
    MPI_Datatype nothing;
    if (rank == 0) {
        MPI_Send(out, 5, MPI_INT, 1, 0, WORLD);
    } else {
        MPI_Irecv(in, 100, MPI_INT, 0, 0, WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(out, in, 3, MPI_INT, MPI_SUM, WORLD);
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 0, data, 10, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 4, data, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_Type_contiguous(0, MPI_INT, &nothing);
    MPI_Type_commit(&nothing);
    MPI_File_set_view(file, 0, MPI_INT, nothing, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, data, 0, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    start_mpi(argv[argc - 1]);
    int status = RUN_CASE(argv[1], CASE(individual), CASE(shared), CASE(messages));
    MPI_Finalize();
    return status;
}
