/* Loops of calls on descriptors and paths. A third argument is a shell command to run afterwards,
 * while this process and its counts are still there. */
#include "loop.h"

#include <aio.h>
#include <dirent.h>
#include <fcntl.h>
#include <libaio.h>
#include <liburing.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 48, PIECES = 1000, PAGE = 4096 };

static char data[PIECE];
static int file, pipe_ends[2], socket_ends[2];

static off_t place(long index)
{
    return index * 379 % PIECES * PIECE;
}

static void pass_through(const int *ends)
{
    MUST(write(ends[1], data, PIECE) == PIECE && read(ends[0], data, PIECE) == PIECE);
}

static void step_write(long index)
{
    MUST(pwrite(file, data, PIECE, place(index)) == PIECE);
}

static void step_read(long index)
{
    MUST(pread(file, data, PIECE, place(index)) == PIECE);
}

static void step_vector(long index)
{
    struct iovec halves[] = {{data, PIECE / 2}, {data, PIECE / 2}};
    MUST(pwritev(file, halves, 2, place(index)) == PIECE);
}

static void step_seek(long index)
{
    MUST(lseek(file, place(index), SEEK_SET) >= 0);
}

static void step_open(long index)
{
    (void)index;
    MUST(close(open("data", O_RDONLY)) == 0);
}

static void step_stat(long index)
{
    (void)index;
    struct stat status;
    MUST(stat("data", &status) == 0);
}

static void step_missing(long index)
{
    (void)index;
    MUST(access("no/such/file", R_OK) != 0);
}

static void step_dup(long index)
{
    (void)index;
    MUST(close(dup(file)) == 0);
}

static void step_create(long index)
{
    char name[32];
    snprintf(name, sizeof name, "file.%ld", index);
    int made = open(name, O_CREAT | O_WRONLY, 0600);
    MUST(write(made, data, PIECE) == PIECE && close(made) == 0 && unlink(name) == 0);
}

static void step_rename(long index)
{
    (void)index;
    MUST(rename("data", "moved") == 0 && rename("moved", "data") == 0);
}

static void step_list(long index)
{
    (void)index;
    DIR *folder = opendir(".");
    MUST(folder != NULL);
    while (readdir(folder))
        continue;
    closedir(folder);
}

static void step_mmap(long index)
{
    (void)index;
    MUST(munmap(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, file, 0), PAGE) == 0);
}

static void step_mmap_anonymous(long index)
{
    (void)index;
    MUST(munmap(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), PAGE) == 0);
}

static void step_aio(long index)
{
    struct aiocb request = {
        .aio_fildes = file, .aio_buf = data, .aio_nbytes = PIECE, .aio_offset = place(index)};
    const struct aiocb *list[] = {&request};
    MUST(aio_read(&request) == 0 && aio_suspend(list, 1, NULL) == 0);
    MUST(aio_return(&request) == PIECE);
}

static void step_libaio(long index)
{
    static io_context_t context;
    if (index == 0)
        MUST(io_setup(1, &context) == 0);
    struct iocb request, *list[] = {&request};
    struct io_event event;
    io_prep_pread(&request, file, data, PIECE, place(index));
    MUST(io_submit(context, 1, list) == 1 && io_getevents(context, 1, 1, &event, NULL) == 1);
}

static void step_uring(long index)
{
    static struct io_uring ring;
    if (index == 0)
        MUST(io_uring_queue_init(2, &ring, 0) == 0);
    struct io_uring_cqe *done = NULL;
    io_uring_prep_read(io_uring_get_sqe(&ring), file, data, PIECE, place(index));
    MUST(io_uring_submit(&ring) == 1 && io_uring_wait_cqe(&ring, &done) == 0);
    io_uring_cqe_seen(&ring, done);
}

static void step_pipe(long index)
{
    (void)index;
    pass_through(pipe_ends);
}

static void step_socket(long index)
{
    (void)index;
    pass_through(socket_ends);
}

static const struct loop loops[] = {
    {"write", step_write},
    {"read", step_read},
    {"vector", step_vector},
    {"seek", step_seek},
    {"open", step_open},
    {"stat", step_stat},
    {"missing", step_missing},
    {"dup", step_dup},
    {"create", step_create},
    {"rename", step_rename},
    {"list", step_list},
    {"mmap", step_mmap},
    {"mmap-anonymous", step_mmap_anonymous},
    {"aio", step_aio},
    {"libaio", step_libaio},
    {"uring", step_uring},
    {"pipe", step_pipe},
    {"socket", step_socket},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    file = open("data", O_CREAT | O_RDWR, 0600);
    MUST(ftruncate(file, PIECES * PIECE) == 0);
    MUST(pipe(pipe_ends) == 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, socket_ends) == 0);
    run_loop(loops, argc, argv);
    return argc > 3 && system(argv[3]) != 0;
}
