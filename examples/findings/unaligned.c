/* Updates pages that lie after a header of 100 bytes, so that each straddles two blocks. `fixed`
 * pads the header to a block. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PASSES = 50, SIZE = 16 << 20 };
static char page[SIZE];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    int fd = open("pages.dat", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    struct stat status;
    if (fstat(fd, &status) != 0)
        err(1, "pages.dat");
    off_t block = status.st_blksize, header = fixed ? block : 100;
    for (int pass = 0; pass < PASSES; pass++)
        for (off_t at = 0; at + block <= SIZE; at += block)
            if (pwrite(fd, page, (size_t)block, header + at) != block)
                err(1, "pages.dat");
    return close(fd) || unlink("pages.dat");
}
