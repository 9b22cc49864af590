/* A library to preload into weir. It kills the whole process group just before call number KILL_AT
 * among those that change files. With NO_TMPFILE set, it refuses unnamed files, as NFS does. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static long left;

__attribute__((constructor)) static void start(void)
{
    const char *moment = getenv("KILL_AT");
    left = moment ? atol(moment) : 0;
    unsetenv("LD_PRELOAD");
}

static void count(void)
{
    if (--left == 0)
        kill(0, SIGKILL);
}

/* The C library's headers give these parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int open(const char *path, int flags, ...)
{
    int unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    if (unnamed && getenv("NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

ssize_t write(int fd, const void *bytes, size_t size)
{
    count();
    return syscall(SYS_write, fd, bytes, size);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    count();
    return (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags)
{
    count();
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int unlinkat(int folder, const char *path, int flags)
{
    count();
    return (int)syscall(SYS_unlinkat, folder, path, flags);
}

int rmdir(const char *path)
{
    return unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
