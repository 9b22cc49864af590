/* Calls whose wrappers depend on the processor's calling convention. Each has more arguments than
 * there are registers, or returns twice. */
#include "cases.h"
#include "check.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define FORMAT "%d %d %d %d %d %d %d %d %d %g %g %g %g %g %g %g %g %g %Lg %s\n"
#define VALUES 1, 2, 3, 4, 5, 6, 7, 8, -9, .1, .2, .3, .4, .5, .6, .7, .8, .9, 1e400L, "end"
#define SHELL "sh", "-c", "echo \"$*$TAIL\" >>words", "sh", "1", "2", "3", "4", "5", "6", "7", NULL

static int print_list(FILE *stream, ...)
{
    va_list rest;
    va_start(rest, stream);
    int length = vfprintf(stream, FORMAT, rest);
    va_end(rest);
    return length;
}

static void formats(void)
{
    FILE *stream = fopen("stream", "w+");
    CHECK(stream && fprintf(stream, FORMAT, VALUES) > 0 && print_list(stream, VALUES) > 0);
    rewind(stream);
    char words[9][3];
    CHECK(fscanf(stream, "%2s %2s %2s %2s %2s %2s %2s %2s %2s", words[0], words[1], words[2],
                 words[3], words[4], words[5], words[6], words[7], words[8]) == 9);
    CHECK(strcmp(words[8], "-9") == 0 && fclose(stream) == 0);
    CHECK(dprintf(creat("descriptor", 0600), FORMAT, VALUES) > 0);
}

static void optional_arguments(void)
{
    umask(0);
    int fd = openat(AT_FDCWD, "data", O_RDWR | O_CREAT, 0654), copy = fcntl(fd, F_DUPFD, 77);
    CHECK(copy == 77 && write(copy, "12345", 5) == 5);
    long target = creat("copy", 0600);
    CHECK(syscall(SYS_copy_file_range, (long)fd, &(off_t){1}, target, NULL, 3L, 0L) == 3);
}

static void await_success(pid_t child)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static int append_byte(void *fd)
{
    return write(*(int *)fd, "c", 1) != 1;
}

static void children(void)
{
    int fd = open("data", O_WRONLY | O_CREAT | O_APPEND, 0600);
    for (volatile int form = 0; form < 3; form++) {
        pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
        if (child == 0) {
            /* NOLINTBEGIN(clang-analyzer-unix.Vfork) */
            if (form == 0)
                execl("/bin/sh", SHELL);
            else if (form == 1)
                execlp("sh", SHELL);
            else
                execle("/bin/sh", SHELL, (char *[]){"TAIL= 8", NULL});
            /* NOLINTEND(clang-analyzer-unix.Vfork) */
            _exit(1);
        }
        await_success(child);
        CHECK(write(fd, "p", 1) == 1);
    }
    static _Alignas(16) char stack[1 << 18];
    pid_t child = clone(append_byte, stack + sizeof stack, SIGCHLD, &fd);
    await_success(child);
    CHECK(write(fd, "p", 1) == 1);
}

int main(int count, char **words)
{
    return RUN_CASE(words[count - 1], CASE(formats), CASE(optional_arguments), CASE(children));
}
