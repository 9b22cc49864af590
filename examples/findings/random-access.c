/* Reads every record of a table in a shuffled order. `fixed` reads the table into memory in one
 * call, and shuffles there. */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { RECORD = 64, RECORDS = 1 << 19 };
static char table[RECORDS][RECORD];

int main(int argc, char **argv)
{
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    int fd = open("table.dat", O_RDWR | O_CREAT | O_TRUNC, 0644);
    if (write(fd, table, sizeof table) != sizeof table ||
        (fixed && pread(fd, table, sizeof table, 0) != sizeof table))
        err(1, "table.dat");
    long sum = 0;
    for (unsigned i = 0, at = 0; i < RECORDS; i++) {
        char record[RECORD];
        at = (at * 1664525 + 1013904223) % RECORDS; /* visits each once */
        if (fixed)
            memcpy(record, table[at], RECORD);
        else if (pread(fd, record, RECORD, (off_t)at * RECORD) != RECORD)
            err(1, "table.dat");
        sum += record[0];
    }
    printf("%ld\n", sum);
    return close(fd) || unlink("table.dat");
}
