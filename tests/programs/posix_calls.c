/* Descriptor calls with known counts. Each function works on the file of its own name. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "files.h"

static void mixed(void)
{
    int fd = create("mixed");
    for (int i = 0; i < 3; i++)
        put(fd, 4096);
    CHECK(lseek(fd, 0, SEEK_SET) == 0);
    CHECK(read(fd, block, 4096) == 4096);
    CHECK(pread(fd, block + 1, 100, 10001) == 100);
    CHECK(read(fd, block, 4096) == 4096); /* at 4096, since pread leaves the position alone */
    put_at(fd, 7, 12288);

    struct stat status;
    CHECK(fstat(fd, &status) == 0);
    CHECK(stat("mixed", &status) == 0);
    CHECK(lstat("mixed", &status) == 0);
    CHECK(fsync(fd) == 0);
    CHECK(fdatasync(fd) == 0);
    CHECK(fdatasync(fd) == 0);
    CHECK(mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED);
    CHECK(close(dup(fd)) == 0);
    CHECK(close(fd) == 0);
}

static void consecutive(void)
{
    int fd = create("consecutive");
    put(fd, 50);
    for (off_t offset = 0; offset < 50; offset += 10)
        CHECK(pread(fd, block, 10, offset) == 10);
    CHECK(close(fd) == 0);
}

/* For n from 1 to 5: n writes of 10 * n bytes, each after a gap of 1000 * n bytes. */
static void strided(void)
{
    int fd = create("strided");
    off_t end = 2;
    put_at(fd, end, 0);
    for (off_t n = 1; n <= 5; n++) {
        for (int i = 0; i < n; i++) {
            put_at(fd, 10 * n, end + 1000 * n);
            end += 1010 * n;
        }
    }
    CHECK(close(fd) == 0);
}

static void many_sizes(void)
{
    int fd = create("many_sizes");
    for (int size = 1; size <= 32; size++)
        put(fd, size);
    for (int i = 0; i < 10; i++)
        put(fd, 33);
    put(fd, 5);
    CHECK(close(fd) == 0);
}

static void past_end(void)
{
    int fd = create("past_end");
    put(fd, 30);
    CHECK(pread(fd, block, 1000, 10) == 20);
    CHECK(pread(fd, block, 1000, 1 << 30) == 0);
    CHECK(close(fd) == 0);
}

static void refused(void)
{
    make_file("refused", 1);
    int fd = open("refused", O_RDONLY);
    CHECK(write(fd, block, 10) == -1 && errno == EBADF);
    CHECK(lseek(fd, -1, SEEK_SET) == -1 && errno == EINVAL);
    CHECK(open("refused", O_CREAT | O_EXCL | O_WRONLY, 0600) == -1 && errno == EEXIST);
    CHECK(close(fd) == 0);
}

static void renamed(void)
{
    make_file("draft", 10);
    CHECK(rename("draft", "renamed") == 0);
}

static void behind_stream(void)
{
    FILE *stream = fopen("behind_stream", "w");
    CHECK(stream != NULL);
    put(fileno(stream), 64);
    CHECK(fclose(stream) == 0);
}

static void *write_many(void *fd)
{
    for (int i = 0; i < 1000; i++)
        put(*(int *)fd, 8);
    return NULL;
}

static void threaded(void)
{
    int fd = create("threaded");
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, write_many, &fd) == 0);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(close(fd) == 0);
}

static void forked(void)
{
    int fd = create("forked");
    put(fd, 100);
    pid_t child = fork();
    if (child == 0) {
        put(fd, 20);
        _exit(0);
    }
    CHECK(waitpid(child, NULL, 0) == child);
    CHECK(close(fd) == 0);
}

int main(void)
{
    mixed();
    consecutive();
    strided();
    many_sizes();
    past_end();
    refused();
    renamed();
    behind_stream();
    threaded();
    forked();
    return 0;
}
