/* Uses of liburing, with counts known by construction. The argument picks a case. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "cases.h"
#include "ring.h"

static struct iovec parts[] = {{block, 50}, {block, 150}};

static void plain(void)
{
    int fd = create("data"), ends[2];
    add_write(fd, 1000, 0, 0);
    io_uring_prep_writev(next(), fd, parts, 2, 1000);
    CHECK(finish(2) == 1200);
    io_uring_prep_read(next(), fd, block, 4096, 1000);
    io_uring_prep_readv(next(), fd, parts, 2, 0);
    io_uring_prep_fsync(next(), fd, 0);
    io_uring_prep_fsync(next(), fd, IORING_FSYNC_DATASYNC);
    CHECK(finish(4) == 400);

    fd = open("appended", O_CREAT | O_WRONLY | O_APPEND, 0640);
    io_uring_prep_writev(next(), fd, parts, 2, 0);
    last->flags = LINK;
    add_write(fd, 100, 0, 0);
    CHECK(finish(2) == 300);

    CHECK(pipe(ends) == 0);
    add_write(ends[1], 77, 0, 0);
    CHECK(finish(1) == 77);
}

static void fixed(void)
{
    int fd = create("data");
    CHECK(io_uring_register_buffers(&ring, &(struct iovec){block, 4096}, 1) == 0);
    CHECK(io_uring_register_files(&ring, (int[]){-1, fd}, 2) == 0 && close(fd) == 0);
    io_uring_prep_write_fixed(next(), 1, block, 300, 0, 0);
    last->flags = FIXED | LINK;
    io_uring_prep_read_fixed(next(), 1, block, 4096, 0, 0);
    last->flags = FIXED;
    CHECK(finish(2) == 600);
}

static void position(void)
{
    int fd = create("data");
    for (int i = 0; i < 3; i++)
        add_write(fd, 100, -1, i < 2 ? LINK : 0);
    CHECK(finish(3) == 300);
}

/* The write ends after the last call of the library's. */
static void submit_late_write(void)
{
    static struct __kernel_timespec pause = {.tv_nsec = 100000000};
    io_uring_prep_timeout(next(), &pause, 0, 0);
    last->flags = IOSQE_IO_HARDLINK;
    add_write(create("data"), 300, 0, 0);
}

static void peek(void)
{
    submit_late_write();
    CHECK(io_uring_submit(&ring) == 2);
    while (io_uring_cq_ready(&ring) < 2)
        usleep(1000);
    CHECK(io_uring_peek_cqe(&ring, &end) == 0);
    io_uring_cq_advance(&ring, 2);
}

static void *reaper(void *unused)
{
    CHECK(reap(2) == 300 - ETIME);
    return unused;
}

static void other_thread(void)
{
    pthread_t thread;
    submit_late_write();
    CHECK(io_uring_submit(&ring) == 2);
    CHECK(pthread_create(&thread, NULL, reaper, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static void nested(void)
{
    submit_late_write();
    CHECK(io_uring_submit_and_wait_timeout(&ring, &end, 2, NULL, NULL) >= 0);
    CHECK(reap(2) == 300 - ETIME);
}

static void write_300(void)
{
    add_write(create("data"), 300, 0, 0);
    CHECK(finish(1) == 300);
}

static void not_inherited(void)
{
    int status;
    write_300();
    CHECK(io_uring_ring_dontfork(&ring) == 0);
    if (fork() == 0) {
        io_uring_queue_exit(&ring);
        exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
}

static void ended_twice(void)
{
    write_300();
    io_uring_queue_exit(&ring);
    io_uring_queue_exit(&ring);
}

static void unmapped(void)
{
    write_300();
    CHECK(munmap(ring.sq.ring_ptr, ring.sq.ring_sz) == 0);
}

static void remade(void)
{
    add_write(create("data"), 100, 0, 0);
    CHECK(finish(1) == 100 && munmap(ring.sq.ring_ptr, ring.sq.ring_sz) == 0);
    CHECK(io_uring_queue_init(8, &ring, 0) == 0);
    add_write(create("data"), 200, 100, 0);
    CHECK(finish(1) == 200);
}

static void no_array(void)
{
    io_uring_register_files_tags(&ring, NULL, NULL, 4);
    write_300();
}

static void silent(void)
{
    int fd = create("data"), many = create("many");
    make_file("short", 10);
    add_write(open("short", O_RDONLY), 4096, 0, SILENT | LINK);
    add_write(fd, 1000, 0, SILENT | LINK);
    add_write(fd, 2000, 0, 0);
    CHECK(finish(1) == -EBADF);
    io_uring_prep_read(next(), open("short", O_RDONLY), block, 4096, 0);
    last->flags = SILENT;
    CHECK(finish(1) == 10);
    io_uring_prep_writev(next(), fd, parts, 2, 0);
    last->flags = SILENT | LINK;
    add_write(fd, 100, 200, 0);
    CHECK(finish(1) == 100);
    for (off_t i = 0; i < 5000; i++) {
        add_write(many, 10, i * 10, SILENT | LINK);
        io_uring_prep_nop(next());
        CHECK(finish(1) == 0);
    }
}

static void same_tag(void)
{
    make_file("other", 0);
    add_write(create("data"), 300, 0, IOSQE_ASYNC);
    add_write(open("other", O_RDONLY), 300, 0, 0);
    CHECK(finish(2) == 300 - EBADF);
}

/* With no argument, prints the error number of making a ring. */
int main(int count, char **words)
{
    int error = -io_uring_queue_init(8, &ring, 0);
    if (count == 1)
        return printf("%d\n", error) < 0;
    CHECK(error == 0);
    return RUN_CASE(words[1], CASE(plain), CASE(fixed), CASE(position), CASE(peek),
                    CASE(other_thread), CASE(nested), CASE(not_inherited), CASE(ended_twice),
                    CASE(unmapped), CASE(remade), CASE(no_array), CASE(silent), CASE(same_tag));
}
