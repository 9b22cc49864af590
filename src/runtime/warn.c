/* The runtime's one warning, which must do the program no harm. */
#include "runtime/warn.h"

#include "model/spool.h"
#include "runtime/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* The first process of a job to warn leaves a mark in its folder. One that has no right to cannot
 * know whether it is the first, and leaves it to the log. */
static bool has_job_warned(const char *folder)
{
    static char mark[WEIR_SPOOL_FOLDER_LONGEST + sizeof "/warned"];
    memcpy(stpcpy(mark, folder), "/warned", sizeof "/warned");
    long result = weir_syscall(SYS_mknodat, AT_FDCWD, mark, S_IFREG | 0600, 0);
    return result < 0 && result != -ENOSPC && result != -EDQUOT && result != -ENOENT;
}

/* A closed pipe or a limit on file size raises a signal, which is ours to take back. */
static void print_unnoticed(const struct iovec *parts, size_t count)
{
    uint64_t signals = weir_signals_block(), pending = 0;
    weir_syscall(SYS_rt_sigpending, &pending, sizeof pending);
    long result = weir_syscall(SYS_writev, STDERR_FILENO, parts, count);
    uint64_t raised = result == -EPIPE   ? 1U << (SIGPIPE - 1)
                      : result == -EFBIG ? 1U << (SIGXFSZ - 1)
                                         : 0;
    if (raised & ~pending)
        weir_syscall(SYS_rt_sigtimedwait, &raised, 0, &(struct timespec){0}, sizeof raised);
    weir_signals_restore(signals);
}

void weir_warn(const char *folder, const char *text, ...)
{
    static bool warned;
    if (warned || (folder && has_job_warned(folder)))
        return;
    warned = true;
    struct iovec parts[10] = {{"weir: ", strlen("weir: ")}};
    size_t count = 1;
    va_list rest;
    va_start(rest, text);
    for (; text && count + 1 < sizeof parts / sizeof *parts; text = va_arg(rest, const char *))
        parts[count++] = (struct iovec){(void *)text, strlen(text)};
    va_end(rest);
    parts[count++] = (struct iovec){"\n", 1};
    print_unnoticed(parts, count);
}
