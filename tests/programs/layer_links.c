/* Cases for the links between layers. Each works on the file "data". */
#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <string.h>
#include <unistd.h>

static char buffer[4096];

/* Watches the block itself, so that no call finds the request running. */
static int unasked(void)
{
    struct aiocb block = {.aio_fildes = open("data", O_CREAT | O_WRONLY, 0600),
                          .aio_buf = buffer,
                          .aio_nbytes = sizeof buffer};
    if (aio_write(&block))
        return 1;
    while (__atomic_load_n(&block.__error_code, __ATOMIC_ACQUIRE) == EINPROGRESS)
        usleep(1000);
    (void)access("data", F_OK);
    return aio_return(&block) != sizeof buffer;
}

int main(int count, char **words)
{
    if (count < 2 || strcmp(words[1], "unasked") == 0)
        return unasked();
    MPI_File file;
    MPI_Request request;
    MPI_Init(&count, &words);
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    if (strcmp(words[1], "shared") == 0) {
        for (int i = 0; i < 3; i++)
            MPI_File_write_shared(file, buffer, sizeof buffer, MPI_BYTE, MPI_STATUS_IGNORE);
    } else {
        MPI_File_iwrite_at(file, 0, buffer, sizeof buffer, MPI_BYTE, &request);
        for (int done = 0; !done;)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    MPI_File_close(&file);
    return MPI_Finalize();
}
