/* POSIX aio, libaio and raw forks, with counts known by construction. The argument picks a case. */
#include <aio.h>
#include <libaio.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "cases.h"
#include "files.h"

static struct aiocb control(int fd, int operation, size_t size, off_t offset)
{
    return (struct aiocb){.aio_fildes = fd,
                          .aio_lio_opcode = operation,
                          .aio_buf = block,
                          .aio_nbytes = size,
                          .aio_offset = offset};
}

static ssize_t await(struct aiocb *request)
{
    while (aio_error(request) == EINPROGRESS)
        aio_suspend((const struct aiocb *[]){request}, 1, NULL);
    return aio_return(request);
}

static void posix(void)
{
    int fd = create("data");
    struct aiocb a = control(fd, 0, 1000, 0), b = control(fd, LIO_READ, 300, 0);
    CHECK(aio_write(&a) == 0 && await(&a) == 1000);
    a = control(fd, 0, 4096, 900);
    CHECK(aio_read(&a) == 0 && await(&a) == 100);
    a = control(fd, LIO_WRITE, 200, 1000);
    CHECK(lio_listio(LIO_WAIT, (struct aiocb *[]){&a, NULL, &b}, 3, NULL) == 0);
    CHECK(aio_fsync(O_SYNC, &a) == 0 && await(&a) == 0);
    CHECK(aio_fsync(O_DSYNC, &a) == 0 && await(&a) == 0);
    a = control(open("data", O_RDONLY), 0, 50, 0);
    CHECK(aio_write(&a) == 0 && await(&a) == -1);

    a = b = control(open("appended", O_CREAT | O_WRONLY | O_APPEND, 0640), LIO_WRITE, 150, 0);
    CHECK(lio_listio(LIO_WAIT, (struct aiocb *[]){&a, &b}, 2, NULL) == 0);
}

static io_context_t context;

static void exchange(struct iocb *a, struct iocb *b, long total)
{
    struct io_event ends[2];
    CHECK(io_submit(context, 2, (struct iocb *[]){a, b}) == 2);
    CHECK(io_getevents(context, 2, 2, ends, NULL) == 2);
    CHECK((long)(ends[0].res + ends[1].res) == total);
}

static void kernel(void)
{
    int fd = create("data");
    struct iocb a, b;
    struct iovec parts[] = {{block, 50}, {block, 100}, {block, 50}};
    CHECK(io_setup(8, &context) == 0);
    io_prep_pwrite(&a, fd, block, 1000, 0);
    io_prep_pwritev(&b, fd, parts, 3, 1000);
    exchange(&a, &b, 1200);
    io_prep_pread(&a, fd, block, 4096, 1000);
    io_prep_preadv(&b, fd, parts, 3, 0);
    exchange(&a, &b, 400);
    io_prep_fsync(&a, fd);
    io_prep_fdsync(&b, fd);
    exchange(&a, &b, 0);
    io_prep_pwrite(&a, open("data", O_RDONLY), block, 50, 0);
    CHECK(io_submit(context, 1, (struct iocb *[]){&a}) == -EBADF);

    fd = open("appended", O_CREAT | O_WRONLY | O_APPEND, 0640);
    io_prep_pwritev(&a, fd, parts, 2, 0);
    io_prep_pwrite(&b, fd, block, 150, 0);
    exchange(&a, &b, 300);
}

static void unmapped(void)
{
    char *hole = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct iocb good, vectored;
    struct io_event end;
    CHECK(io_setup(8, &context) == 0);
    CHECK(io_submit(context, 1, (struct iocb **)hole) == -EFAULT);
    io_prep_pwritev(&vectored, open("data", O_CREAT | O_WRONLY | O_APPEND, 0640), (void *)hole, 1,
                    0);
    CHECK(io_submit(context, 1, (struct iocb *[]){&vectored}) == -EFAULT);
    io_prep_pwrite(&good, create("data"), block, 100, 0);
    CHECK(io_submit(context, 2, (struct iocb *[]){&good, (void *)hole}) == 1);
    CHECK(io_getevents(context, 1, 1, &end, NULL) == 1);
}

static void raw_fork(void)
{
    int fd = create("data");
    put(fd, 100);
    long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        CHECK(syscall(SYS_lseek, fd, 5000, SEEK_SET) == 5000);
        _exit(0);
    }
    CHECK(wait(NULL) == child);
    put(fd, 100);
}

/* This program is not linked with liburing. */
extern int io_uring_queue_init(unsigned, void *, unsigned) __attribute__((weak));
extern int io_uring_submit(void *) __attribute__((weak));

static void probe(void)
{
    CHECK(!io_uring_queue_init || io_uring_queue_init(8, block, 0) == -ENOSYS);
    CHECK(!io_uring_submit || io_uring_submit(block) == -ENOSYS);
}

int main(int count, char **words)
{
    CHECK(count == 2);
    return RUN_CASE(words[1], CASE(posix), CASE(kernel), CASE(unmapped), CASE(raw_fork),
                    CASE(probe));
}
