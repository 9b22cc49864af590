/* Updates pages that lie after a header of 100 bytes, so that each straddles two blocks. `fixed`
 * pads the header to a block. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { PAGES = 2048, PASSES = 100 };
static char page[4096];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    off_t header = fixed ? sizeof page : 100;
    int fd = open("pages.dat", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    for (int pass = 0; pass < PASSES; pass++)
        for (off_t i = 0; i < PAGES; i++)
            if (pwrite(fd, page, sizeof page, header + i * (off_t)sizeof page) != sizeof page)
                err(1, "pages.dat");
    return close(fd) || unlink("pages.dat");
}
