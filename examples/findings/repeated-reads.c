/* Reads its whole table again at every step. `fixed` reads it once. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 300 };
static char table[16 << 20];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    int fd = open("table.dat", O_RDWR | O_CREAT | O_TRUNC, 0644);
    if (write(fd, table, sizeof table) != sizeof table)
        err(1, "table.dat");
    long sum = 0;
    for (int step = 0; step < STEPS; step++) {
        if ((!fixed || step == 0) && pread(fd, table, sizeof table, 0) != sizeof table)
            err(1, "table.dat");
        sum += table[step];
    }
    printf("%ld\n", sum);
    return close(fd) || unlink("table.dat");
}
