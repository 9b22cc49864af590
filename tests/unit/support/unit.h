/* cmocka, and what unit tests share: seeded random numbers and a scratch file. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The same sequence on every machine, for any first value of `state`. */
uint64_t random_word(uint64_t *state);
size_t random_below(uint64_t *state, size_t bound);

/* A file in memory, with a path that opens it. */
struct scratch {
    int fd;
    char path[32];
};

struct scratch scratch_open(void);
size_t scratch_size(const struct scratch *file);
/* The whole content, with a NUL after it. Free it when done. */
char *scratch_content(const struct scratch *file);
void scratch_cut(const struct scratch *file, size_t size);
void scratch_flip(const struct scratch *file, size_t bit);
