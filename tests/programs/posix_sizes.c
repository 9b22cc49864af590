/* Usage: posix_sizes SIZE... Writes each size once and reads it twice, in one call each. */
#include <sys/uio.h>

#include "files.h"

enum { PIECE = 2 << 20, MOST_PIECES = 1024 };

int main(int argc, char **argv)
{
    /* Every piece is the same memory, so a gigabyte needs no large buffer. */
    static char piece[PIECE];
    static struct iovec pieces[MOST_PIECES];

    int fd = create("sizes");
    CHECK(unlink("sizes") == 0);
    for (int i = 1; i < argc; i++) {
        ssize_t size = atol(argv[i]);
        int count = 0;
        for (ssize_t left = size; left >= 0; left -= PIECE)
            pieces[count++] = (struct iovec){piece, left < PIECE ? left : PIECE};
        CHECK(pwritev(fd, pieces, count, 0) == size);
        CHECK(preadv(fd, pieces, count, 0) == size);
        CHECK(preadv(fd, pieces, count, 0) == size);
    }
    return close(fd);
}
