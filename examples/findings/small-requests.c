/* Writes records of 64 bytes, each with a call of its own. `fixed` gathers 1 MiB for each call. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { RECORD = 64, TOTAL = 32 << 20 };
static char buffer[1 << 20];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    size_t size = fixed ? sizeof buffer : RECORD;
    int fd = open("records.dat", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    for (size_t done = 0; done < TOTAL; done += size)
        if (write(fd, buffer, size) != (ssize_t)size)
            err(1, "records.dat");
    return close(fd) || unlink("records.dat");
}
