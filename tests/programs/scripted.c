/* Makes the calls that its standard input lists, one a line: the name, the result to expect, three
 * numbers and two paths. Descriptors and streams go by slot; slot -1 is the working directory.
 * The lines between "thread" or "fork" and the matching "end" run in a new thread or process, and
 * those of a "race" in a thread that runs alongside until the next "join". */
#include <pthread.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "files.h"

enum { MOST_STEPS = 8192, SLOTS = 64 };

static struct step {
    char name[24], path[256], other[256];
    long expected, slot, a, b;
} steps[MOST_STEPS];
static int descriptors[SLOTS];
static FILE *streams[SLOTS];

#define IS(text) (strcmp(step->name, text) == 0)

static int descriptor(long slot)
{
    return slot < 0 ? AT_FDCWD : descriptors[slot];
}

static long keep(long slot, int fd)
{
    descriptors[slot] = fd;
    return fd < 0 ? -1 : 0;
}

static long call_on_stream(const struct step *step, char *data)
{
    FILE **file = &streams[step->slot];
    long a = step->a, moved = 0;
    if (IS("fopen"))
        return (*file = fopen(step->path, step->other)) ? 0 : -1;
    if (IS("fclose"))
        return fclose(*file);
    if (IS("fflush"))
        return fflush(*file);
    if (IS("fseek"))
        return fseek(*file, a, (int)step->b);
    if (IS("fwrite"))
        return (long)fwrite(data, 1, a, *file);
    if (IS("fprintf"))
        return fprintf(*file, "%*d", (int)a, 0);
    if (IS("fread"))
        return (long)fread(data, 1, a, *file);
    CHECK(IS("putc") || IS("getc"));
    if (step->b) /* threads share the stream */
        flockfile(*file);
    while (moved < a && (IS("putc") ? putc_unlocked(0, *file) : getc_unlocked(*file)) != EOF)
        moved++;
    if (step->b)
        funlockfile(*file);
    return moved;
}

static long call(const struct step *step)
{
    char data[1 << 15] = {0};
    long a = step->a, b = step->b;
    int fd = descriptor(step->slot);
    const char *path = step->path;
    struct iovec halves[] = {{data, a / 2}, {data + a / 2, a - a / 2}};
    struct stat info;
    /* clang-format off */
    if (IS("open")) return keep(a, open(path, (int)b, 0600));
    if (IS("openat")) return keep(a, openat(fd, path, (int)b, 0600));
    if (IS("dup")) return keep(a, dup(fd));
    if (IS("dupfd")) return keep(a, fcntl(fd, F_DUPFD_CLOEXEC, b));
    if (IS("dup2")) return keep(a, dup2(fd, descriptor(a)));
    if (IS("dup3")) return keep(a, dup3(fd, descriptor(a), O_CLOEXEC));
    if (IS("setfl")) return fcntl(fd, F_SETFL, a);
    if (IS("close")) return close(fd);
    if (IS("close_range")) return close_range(fd, fd, 0);
    if (IS("read")) return read(fd, data, a);
    if (IS("readv")) return readv(fd, halves, 2);
    if (IS("pread")) return pread(fd, data, a, b);
    if (IS("preadv")) return preadv(fd, halves, 2, b);
    if (IS("preadv2")) return preadv2(fd, halves, 2, b, 0);
    if (IS("write")) return write(fd, data, a);
    if (IS("writev")) return writev(fd, halves, 2);
    if (IS("pwrite")) return pwrite(fd, data, a, b);
    if (IS("pwritev")) return pwritev(fd, halves, 2, b);
    if (IS("pwritev2")) return pwritev2(fd, halves, 2, b, 0);
    if (IS("append")) return pwritev2(fd, halves, 2, b, RWF_APPEND);
    if (IS("lseek")) return lseek(fd, a, (int)b);
    if (IS("fstat")) return fstat(fd, &info);
    if (IS("ftruncate")) return ftruncate(fd, a);
    if (IS("truncate")) return truncate(path, a);
    if (IS("chdir")) return chdir(path);
    if (IS("fchdir")) return fchdir(fd);
    if (IS("unlink")) return unlink(path);
    if (IS("unlinkat")) return unlinkat(fd, path, 0);
    if (IS("rename")) return rename(path, step->other);
    if (IS("renameat")) return renameat(fd, path, descriptor(a), step->other);
    /* clang-format on */
    return call_on_stream(step, data);
}

static struct step *end_of(struct step *step)
{
    for (int depth = 1; depth;) {
        step++;
        depth += IS("thread") + IS("fork") + IS("race") - IS("end");
    }
    return step;
}

static void *perform(void *first) /* NOLINT(misc-no-recursion): blocks nest */
{
    pthread_t threads[SLOTS];
    int running = 0, status;
    for (struct step *step = first; !IS("end"); step++) {
        if (IS("thread") || IS("race") || IS("join")) {
            if (!IS("join"))
                CHECK(pthread_create(&threads[running++], NULL, perform, step + 1) == 0);
            while (!IS("race") && running)
                CHECK(pthread_join(threads[--running], NULL) == 0);
            step = IS("join") ? step : end_of(step);
        } else if (IS("fork")) {
            if (fork() == 0) {
                perform(step + 1);
                _exit(0);
            }
            CHECK(wait(&status) > 0 && status == 0);
            step = end_of(step);
        } else {
            check_that(call(step) == step->expected, step->name, (int)(step - steps) + 1);
        }
    }
    return NULL;
}

int main(void)
{
    for (struct step *step = steps;
         scanf("%23s %ld %ld %ld %ld %255s %255s", step->name, &step->expected, /* NOLINT */
               &step->slot, &step->a, &step->b, step->path, step->other) == 7;)
        CHECK(++step < steps + MOST_STEPS);
    perform(steps);
    return 0;
}
