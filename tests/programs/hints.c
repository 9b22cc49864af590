/* Gives MPI-IO hints. `aggregate` is for four ranks, and the other cases for one. */
#include "cases.h"
#include "check.h"

#include <mpi.h>

static MPI_Info info_of(const char *const *texts)
{
    MPI_Info info;
    MPI_Info_create(&info);
    for (; *texts; texts += 2)
        MPI_Info_set(info, texts[0], texts[1]);
    return info;
}

#define INFO(...) info_of((const char *const[]){__VA_ARGS__, NULL})

static MPI_File open_with(const char *path, MPI_Info info)
{
    MPI_File file;
    CHECK(MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_CREATE | MPI_MODE_RDWR, info, &file) == 0);
    return file;
}

static void aggregate(void)
{
    enum { PIECE = 4096, PIECES = 64 };
    static char data[PIECE * PIECES];
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_File file = open_with("shared", INFO("cb_nodes", "2", "cb_config_list", "*:*", "odd=;\\",
                                             "\"a;\tb\xff", "romio_ds_write", "perhaps"));
    MPI_File_set_info(file, INFO("cb_buffer_size", "65536"));
    MPI_Datatype strided;
    MPI_Type_vector(PIECES, PIECE, 4 * PIECE, MPI_BYTE, &strided);
    MPI_Type_commit(&strided);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_set_view(file, (MPI_Offset)rank * PIECE, MPI_BYTE, strided, "native",
                      INFO("romio_cb_write", "enable"));
    CHECK(MPI_File_write_all(file, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE) == 0);
    MPI_File_close(&file);

    file = open_with("plain", MPI_INFO_NULL);
    if (rank != 1)
        CHECK(MPI_File_write_at(file, rank, data, 1, MPI_BYTE, MPI_STATUS_IGNORE) == 0);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1)
        CHECK(MPI_File_read_at(file, 0, data, 1, MPI_BYTE, MPI_STATUS_IGNORE) == 0);
    MPI_File_close(&file);
}

/* Both MPIs hand out the number of a freed info object again, so a leak shows in the last one. */
static void many(void)
{
    MPI_Info info = INFO("cb_buffer_size", "65536");
    for (int i = 0; i < 200; i++) {
        char path[32];
        snprintf(path, sizeof path, "file-%d", i / 2);
        MPI_File file = open_with(path, info);
        MPI_File_close(&file);
    }
    printf("%d\n", MPI_Info_c2f(INFO("a", "b")) & 0xffff);
}

static void large(void)
{
    char value[201] = {0}, key[16];
    memset(value, 'v', sizeof value - 1);
    MPI_Info info = INFO("cb_nodes", "1");
    for (int i = 0; i < 50; i++) {
        snprintf(key, sizeof key, "key%d", i);
        MPI_Info_set(info, key, value);
    }
    MPI_File file = open_with("large", info);
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    MPI_Init(NULL, NULL);
    int status = RUN_CASE(argv[argc - 1], CASE(aggregate), CASE(many), CASE(large));
    MPI_Finalize();
    return status;
}
