/* Puts the file "data" in a ring's slot, in the way that the argument names, and writes to it. */
#include "cases.h"
#include "ring.h"

static void updated(void)
{
    int fd = create("data");
    CHECK(io_uring_register_files(&ring, (int[]){create("other")}, 1) == 0);
    io_uring_prep_files_update(next(), &fd, 1, 0);
    CHECK(finish(1) == 1);
    add_write(0, 300, 0, FIXED);
    CHECK(finish(1) == 300);
}

static void register_afresh(void)
{
    CHECK(io_uring_register_files(&ring, (int[]){create("other")}, 1) == 0);
    CHECK(io_uring_unregister_files(&ring) == 0 && io_uring_register_files_sparse(&ring, 1) == 0);
}

static void allocated(void)
{
    register_afresh();
    io_uring_prep_openat(next(), AT_FDCWD, "data", O_CREAT | O_RDWR, 0640);
    last->file_index = IORING_FILE_INDEX_ALLOC;
    CHECK(finish(1) == 0);
    add_write(0, 300, 0, FIXED);
    CHECK(finish(1) == 300);
}

static void direct(void)
{
    register_afresh();
    io_uring_prep_openat_direct(next(), AT_FDCWD, (char *)8192, O_RDWR, 0, 0);
    CHECK(finish(1) == -EFAULT);
    io_uring_prep_openat_direct(next(), AT_FDCWD, "data", O_CREAT | O_RDWR, 0640, 0);
    last->flags = LINK;
    add_write(0, 300, 0, FIXED | LINK);
    io_uring_prep_close_direct(next(), 0);
    CHECK(finish(3) == 300);
}

static void unknown_slot(void)
{
    int fd = create("data");
    register_afresh();
    io_uring_prep_files_update(next(), &fd, 1, (int)IORING_FILE_INDEX_ALLOC);
    CHECK(finish(1) == 1);
    add_write(fd, 300, 0, FIXED);
    CHECK(finish(1) == 300);
}

int main(int count, char **words)
{
    CHECK(count == 2 && io_uring_queue_init(8, &ring, 0) == 0);
    return RUN_CASE(words[1], CASE(updated), CASE(allocated), CASE(direct), CASE(unknown_slot));
}
