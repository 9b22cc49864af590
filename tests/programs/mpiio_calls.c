/* Usage: mpiio_calls [SIZE...], on one rank. MPI-IO calls with known counts; each function works
 * on the file of its own name. */
#include "check.h"
#include "mpi_files.h"

static char data[8192];

static void mixed(void)
{
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "access_style", "sequential");
    MPI_Datatype every_other;
    MPI_Type_vector(100, 1, 2, MPI_DOUBLE, &every_other);
    MPI_Type_commit(&every_other);

    MPI_File file;
    MPI_File_open(MPI_COMM_SELF, "mixed", CREATE_MODE, hints, &file);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", hints);
    MPI_File_write(file, data, 3, every_other, MPI_STATUS_IGNORE);
    MPI_File_write(file, data, 3, every_other, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_set_view(file, 8, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read(file, data, 10, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_write_all(file, data, 500, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_File_close(&file);
}

static void short_read(void)
{
    MPI_File file = create_on(MPI_COMM_SELF, "short_read");
    MPI_File_write_at(file, 0, data, 30, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 10, data, 1000, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void refused(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_SELF, "refused", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    CHECK(MPI_File_read(file, data, 10, MPI_BYTE, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    MPI_File_close(&file);
}

/* Writes each size once and reads it twice. */
static void sizes(char **words)
{
    MPI_File file = create_on(MPI_COMM_SELF, "sizes");
    for (; *words; words++) {
        int size = atoi(*words);
        char *buffer = calloc(size, 1);
        CHECK(buffer != NULL);
        MPI_File_write_at(file, 0, buffer, size, MPI_BYTE, MPI_STATUS_IGNORE);
        for (int i = 0; i < 2; i++)
            MPI_File_read_at(file, 0, buffer, size, MPI_BYTE, MPI_STATUS_IGNORE);
        free(buffer);
    }
    MPI_File_close(&file);
    MPI_File_delete("sizes", MPI_INFO_NULL);
}

int main(int argc, char **argv)
{
    start_mpi();
    if (argc > 1) {
        sizes(argv + 1);
    } else {
        mixed();
        short_read();
        refused();
    }
    return MPI_Finalize();
}
