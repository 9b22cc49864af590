/* What the timed programs share. Each is run as PROGRAM LOOP COUNT, and marks on stderr the part
 * of its run that counts. */
#pragma once

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MUST(condition) must(condition, #condition)

struct loop {
    const char *name;
    void (*step)(long index);
};

static inline void must(int holds, const char *what)
{
    if (!holds)
        err(1, "%s", what);
}

static inline void mark(const char *edge)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    fprintf(stderr, "bench-%s %lld.%09ld\n", edge, (long long)now.tv_sec, now.tv_nsec);
}

/* The list ends with a NULL name. The first step is not timed: it binds symbols, and the like. */
static inline void run_loop(const struct loop *loop, int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: %s LOOP COUNT", argv[0]);
    while (loop->name && strcmp(loop->name, argv[1]) != 0)
        loop++;
    if (!loop->name)
        errx(2, "no loop is named %s", argv[1]);
    long count = strtol(argv[2], NULL, 10);
    loop->step(0);
    mark("start");
    for (long index = 1; index <= count; index++)
        loop->step(index);
    mark("stop");
}
