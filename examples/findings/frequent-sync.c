/* Syncs its journal after every entry. `fixed` syncs it once, at the end. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { ENTRIES = 500 };
static char entry[256];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    int fd = open("journal.dat", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    for (int i = 1; i <= ENTRIES; i++)
        if (write(fd, entry, sizeof entry) != sizeof entry ||
            ((!fixed || i == ENTRIES) && fsync(fd) != 0))
            err(1, "journal.dat");
    return close(fd) || unlink("journal.dat");
}
