/* Plain file operations for the test programs. */
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "check.h"

static _Alignas(64) char block[8192];

static inline int create(const char *name)
{
    int fd = open(name, O_CREAT | O_RDWR, 0640);
    CHECK(fd >= 0);
    return fd;
}

static inline void put(int fd, ssize_t size)
{
    CHECK(write(fd, block, size) == size);
}

static inline void put_at(int fd, ssize_t size, off_t offset)
{
    CHECK(pwrite(fd, block, size, offset) == size);
}

static inline void make_file(const char *name, ssize_t size)
{
    int fd = create(name);
    put(fd, size);
    CHECK(close(fd) == 0);
}
