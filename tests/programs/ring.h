/* One ring of liburing, for the test programs. */
#pragma once

#include <liburing.h>

#include "files.h"

enum { FIXED = IOSQE_FIXED_FILE, LINK = IOSQE_IO_LINK, SILENT = IOSQE_CQE_SKIP_SUCCESS };

static struct io_uring ring;
static struct io_uring_sqe *last;
static struct io_uring_cqe *end;

/* Every request has the tag 0. */
static inline struct io_uring_sqe *next(void)
{
    CHECK((last = io_uring_get_sqe(&ring)) != NULL);
    last->user_data = 0;
    return last;
}

static inline void add_write(int fd, unsigned size, off_t offset, int flags)
{
    io_uring_prep_write(next(), fd, block, size, offset);
    last->flags = flags;
}

/* The sum of the next results. */
static inline int reap(int count)
{
    int sum = 0;
    for (; count > 0; count--) {
        CHECK(io_uring_wait_cqe(&ring, &end) == 0);
        sum += end->res;
        io_uring_cqe_seen(&ring, end);
    }
    return sum;
}

static inline int finish(int count)
{
    CHECK(io_uring_submit(&ring) > 0);
    return reap(count);
}
