/* Every way to move data with MPI-IO, each on a file named after its write call. A rank writes 50
 * integers and reads 20. With -DLARGE_COUNT it makes the calls that end in _c.
 * mpiio_families.F90 does the same in Fortran. */
#include "check.h"
#include "mpi_files.h"

#ifdef LARGE_COUNT
#define CALL(name) MPI_File_##name##_c
#else
#define CALL(name) MPI_File_##name
#endif

/* Writes ignore their status and reads do not, since a profiler must handle both. */
#define WRITTEN data, 50, MPI_INT
#define READ data, 20, MPI_INT
#define IGNORE MPI_STATUS_IGNORE

static int data[50];
static MPI_File file;
static MPI_Request request;
static MPI_Status status;

static void begin(const char *name)
{
    file = create_on(MPI_COMM_WORLD, name);
    request = MPI_REQUEST_NULL;
    memset(&status, 0, sizeof status);
}

/* Ends the writing. Setting a view puts both file pointers back at the start. */
static void turn(void)
{
    MPI_Wait(&request, IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void end(void)
{
    int count;
    if (request != MPI_REQUEST_NULL) {
        MPI_Wait(&request, &status);
    } else {
        MPI_Get_count(&status, MPI_INT, &count);
        CHECK(count == 20);
    }
    MPI_File_close(&file);
}

/* `last` is the call's last argument when writing, and `last_read` when reading. */
#define BY_POINTER(write, read, last, last_read)                                                   \
    begin(#write);                                                                                 \
    CALL(write)(file, WRITTEN, last);                                                              \
    turn();                                                                                        \
    CALL(read)(file, READ, last_read);                                                             \
    end()

#define BY_OFFSET(write, read, last, last_read)                                                    \
    begin(#write);                                                                                 \
    CALL(write)(file, offset, WRITTEN, last);                                                      \
    turn();                                                                                        \
    CALL(read)(file, offset, READ, last_read);                                                     \
    end()

#define SPLIT(kind, ...)                                                                           \
    begin("write_" #kind "_begin");                                                                \
    CALL(write_##kind##_begin)(__VA_ARGS__, WRITTEN);                                              \
    MPI_File_write_##kind##_end(file, data, IGNORE);                                               \
    turn();                                                                                        \
    CALL(read_##kind##_begin)(__VA_ARGS__, READ);                                                  \
    MPI_File_read_##kind##_end(file, data, &status);                                               \
    end()

int main(void)
{
    MPI_Offset offset = start_mpi() * (MPI_Offset)sizeof data;

    BY_POINTER(write, read, IGNORE, &status);
    BY_POINTER(write_shared, read_shared, IGNORE, &status);
    BY_POINTER(write_all, read_all, IGNORE, &status);
    BY_POINTER(write_ordered, read_ordered, IGNORE, &status);
    BY_OFFSET(write_at, read_at, IGNORE, &status);
    BY_OFFSET(write_at_all, read_at_all, IGNORE, &status);

    SPLIT(all, file);
    SPLIT(ordered, file);
    SPLIT(at_all, file, offset);

    BY_POINTER(iwrite, iread, &request, &request);
    BY_POINTER(iwrite_shared, iread_shared, &request, &request);
    BY_POINTER(iwrite_all, iread_all, &request, &request);
    BY_OFFSET(iwrite_at, iread_at, &request, &request);
    BY_OFFSET(iwrite_at_all, iread_at_all, &request, &request);

    return MPI_Finalize();
}
