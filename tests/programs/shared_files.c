/* Rank r writes r + 1 blocks of 1000 bytes to each of the files "posix", "stdio" and "mpiio", and
 * reads one block of "posix". It also writes a file of its own, and all but rank 0 write "some". */
#include "files.h"
#include "mpi_files.h"

enum { BLOCK = 1000, BLOCKS_PER_RANK = 10 };

int main(void)
{
    int rank = start_mpi();
    off_t start = (off_t)rank * BLOCKS_PER_RANK * BLOCK;

    int fd = create("posix");
    FILE *stream = fopen("stdio", "a");
    CHECK(stream != NULL);
    MPI_File file = create_on(MPI_COMM_WORLD, "mpiio");
    for (off_t offset = start; offset <= start + rank * BLOCK; offset += BLOCK) {
        put_at(fd, BLOCK, offset);
        CHECK(fwrite(block, 1, BLOCK, stream) == BLOCK);
        MPI_File_write_at(file, offset, block, BLOCK, MPI_BYTE, MPI_STATUS_IGNORE);
    }
    CHECK(pread(fd, block, BLOCK, start) == BLOCK);
    CHECK(close(fd) == 0);
    CHECK(fclose(stream) == 0);
    MPI_File_close(&file);

    char name[32];
    snprintf(name, sizeof name, "own-%d", rank);
    make_file(name, 100 + rank);
    if (rank > 0)
        make_file("some", 10 + rank);
    return MPI_Finalize();
}
