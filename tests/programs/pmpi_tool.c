/* A classic PMPI tool, which notes each call that it sees as one line of the file "seen". With
 * FAIL_FILES it stands for a file system on which MPI-IO does not work. */
#include <mpi.h>

#include "files.h"

static void note(const char *call)
{
    int fd = open("seen", O_CREAT | O_WRONLY | O_APPEND, 0600);
    CHECK(dprintf(fd, "%s\n", call) > 0 && close(fd) == 0);
}

int MPI_Init(int *count, char ***words)
{
    note("Init");
    return PMPI_Init(count, words);
}

int MPI_Finalize(void)
{
    note("Finalize");
    return PMPI_Finalize();
}

#ifdef FAIL_FILES
/* Every other MPI_File call needs the handle that these never give. */
#define PMPI_FAILS(name, ...)                                                                      \
    int P##name(__VA_ARGS__) __attribute__((alias(#name)));                                        \
    int name(__VA_ARGS__)                                                                          \
    {                                                                                              \
        note(#name);                                                                               \
        return MPI_ERR_IO;                                                                         \
    }
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
PMPI_FAILS(MPI_File_open, MPI_Comm comm, const char *name, int mode, MPI_Info info, MPI_File *file)
PMPI_FAILS(MPI_File_delete, const char *name, MPI_Info info)
/* NOLINTEND(misc-unused-parameters) */
#else
int MPI_File_write_at_all(MPI_File file, MPI_Offset offset, const void *data, int count,
                          MPI_Datatype type, MPI_Status *status)
{
    note("write");
    return PMPI_File_write_at_all(file, offset, data, count, type, status);
}
#endif
