/* Seeded random numbers and scratch files. */
#include "unit.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

uint64_t random_word(uint64_t *state)
{
    *state = weir_hash_word(*state + 1);
    return weir_hash_fold(*state, 0);
}

size_t random_below(uint64_t *state, size_t bound)
{
    return random_word(state) % bound;
}

struct scratch scratch_open(void)
{
    struct scratch file = {.fd = memfd_create("scratch", MFD_CLOEXEC)};
    assert_true(file.fd >= 0);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

size_t scratch_size(const struct scratch *file)
{
    return (size_t)lseek(file->fd, 0, SEEK_END);
}

char *scratch_content(const struct scratch *file)
{
    size_t size = scratch_size(file);
    char *content = calloc(size + 1, 1);
    assert_int_equal(pread(file->fd, content, size, 0), size);
    return content;
}

void scratch_cut(const struct scratch *file, size_t size)
{
    assert_int_equal(ftruncate(file->fd, (off_t)size), 0);
}

void scratch_flip(const struct scratch *file, size_t bit)
{
    uint8_t byte = 0;
    assert_int_equal(pread(file->fd, &byte, 1, (off_t)(bit / 8)), 1);
    byte ^= 1U << bit % 8;
    assert_int_equal(pwrite(file->fd, &byte, 1, (off_t)(bit / 8)), 1);
}
