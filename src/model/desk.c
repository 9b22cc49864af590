/* Only raw system calls are made here. */
#include "model/desk.h"

#include "base/digits.h"
#include "base/syscall.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FLAGS = O_NONBLOCK | O_CLOEXEC | O_NOFOLLOW, SECONDS_TO_CLOSE = 60 };

char *weir_desk_path(const char *folder, const char *name, long number, char path[WEIR_DESK_PATH])
{
    char *end = stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
    if (number >= 0)
        weir_digits_write((uint64_t)number, end);
    return path;
}

/* Returns the slash before the process's id. */
static char *spell_entry(const char *folder, const char *list, long pid, char *path)
{
    char *slash = strchr(weir_desk_path(folder, list, -1, path), '\0');
    weir_digits_write((uint64_t)pid, stpcpy(slash, "/"));
    return slash;
}

bool weir_desk_sign_in(const char *folder, const char *list, long pid)
{
    char path[WEIR_DESK_PATH];
    spell_entry(folder, list, pid, path);
    long result = weir_syscall(SYS_mknodat, AT_FDCWD, path, S_IFREG | 0600, 0);
    return result == 0 || result == -EEXIST;
}

bool weir_desk_sign_out(const char *folder, const char *list, long pid)
{
    char path[WEIR_DESK_PATH], *slash = spell_entry(folder, list, pid, path);
    if (weir_syscall(SYS_unlinkat, AT_FDCWD, path, 0) != 0)
        return false;
    *slash = '\0';
    return weir_syscall(SYS_unlinkat, AT_FDCWD, path, AT_REMOVEDIR) == 0;
}

/* Opening it only to write fails unless the keeper is reading. */
static long open_bell(const char *folder, int access)
{
    char path[WEIR_DESK_PATH];
    return weir_syscall(SYS_openat, AT_FDCWD, weir_desk_path(folder, WEIR_BELL, -1, path),
                        access | OPEN_FLAGS);
}

bool weir_desk_is_staffed(const char *folder)
{
    long fd = open_bell(folder, O_WRONLY);
    return fd >= 0 && weir_syscall(SYS_close, fd) == 0;
}

/* Being a reader too, the writer cannot meet SIGPIPE. */
bool weir_desk_ring(const char *folder, struct weir_errand request)
{
    long fd = weir_desk_is_staffed(folder) ? open_bell(folder, O_RDWR) : -1;
    if (fd < 0)
        return false;
    bool has_rung = weir_syscall(SYS_write, fd, &request, sizeof request) == sizeof request;
    weir_syscall(SYS_close, fd);
    return has_rung;
}

/* A writer is told of an error once the last reader has gone. */
bool weir_desk_close(const char *folder)
{
    long fd = open_bell(folder, O_WRONLY);
    struct timespec patience = {.tv_sec = SECONDS_TO_CLOSE};
    if (fd >= 0) {
        weir_desk_ring(folder, (struct weir_errand){.kind = WEIR_ASK_TO_CLOSE});
        while (weir_syscall(SYS_ppoll, (&(struct pollfd){.fd = (int)fd}), 1, &patience) == -EINTR)
            continue;
        weir_syscall(SYS_close, fd);
    }
    return weir_syscall(SYS_faccessat, AT_FDCWD, folder, F_OK) != 0;
}
