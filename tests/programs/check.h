/* Ends a test program at the first call that does not do what was expected. */
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_that(condition, #condition, __LINE__)

static inline void check_that(int holds, const char *text, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s is false (errno: %s)\n", line, text, strerror(errno));
    exit(EXIT_FAILURE);
}
