/* The program must not notice the attendant. A go-between starts it: a child that sends no signal
 * when it ends, that wait() passes over, and that has descriptors of its own. */
#include "runtime/attendant.h"

#include "base/digits.h"
#include "base/syscall.h"
#include "model/usage.h"
#include "runtime/job.h"
#include "runtime/symbols.h"
#include "runtime/warn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND "/../bin/weir"

enum { PATIENCE_SECONDS = 30 };

struct reply {
    bool has_run;
    struct weir_kernel_io kernel;
    size_t length;
    char text[128 << 10]; /* entries of the environment, each ended by NUL */
    char command[PATH_MAX + sizeof COMMAND];
};

static struct weir_kernel_io unclaimed;

/* The library may have been reached through a link. */
static bool find_command(char *command)
{
    long fd = weir_syscall(SYS_openat, AT_FDCWD, weir_own_path(), O_PATH);
    char handle[sizeof "/proc/self/fd/" + WEIR_DIGITS_LONGEST];
    weir_digits_write((uint64_t)fd, stpcpy(handle, "/proc/self/fd/"));
    if (fd < 0 || weir_syscall(SYS_readlinkat, AT_FDCWD, handle, command, PATH_MAX) <= 0)
        return false;
    memcpy(strrchr(command, '/'), COMMAND, sizeof COMMAND);
    return true;
}

static void become_attendant(char *command, long founder, int output)
{
    char number[WEIR_DIGITS_LONGEST];
    weir_digits_write((uint64_t)founder, number);
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0)
            *entry = "LD_PRELOAD=";
    /* If the program has closed its streams, the pipe may be where warnings go. */
    if (weir_syscall(SYS_dup3, output, STDOUT_FILENO, 0) == STDOUT_FILENO)
        weir_syscall(SYS_close, output);
    weir_syscall(SYS_execve, command, ((char *[]){"weir", "attend", number, NULL}), environ);
    weir_syscall(SYS_exit_group, 1);
}

static void go_between(struct reply *reply, long founder)
{
    int ends[2] = {-1, -1}, status = -1;
    weir_syscall(SYS_rt_sigaction, SIGCHLD, (uint64_t[4]){0}, 0, sizeof(uint64_t));
    if (!find_command(reply->command) || weir_syscall(SYS_pipe2, ends, 0) != 0)
        return;
    long attendant = weir_syscall(SYS_clone, SIGCHLD);
    if (attendant == 0)
        become_attendant(reply->command, founder, ends[1]);
    weir_syscall(SYS_close, ends[1]);
    struct timespec patience = {.tv_sec = PATIENCE_SECONDS};
    long got = -1;
    while (attendant > 0 &&
           weir_syscall(SYS_ppoll, (&(struct pollfd){ends[0], POLLIN, 0}), 1, &patience) > 0 &&
           (got = weir_syscall(SYS_read, ends[0], reply->text + reply->length,
                               sizeof reply->text - 1 - reply->length)) > 0)
        reply->length += (size_t)got;
    if (got == 0)
        weir_syscall(SYS_wait4, attendant, &status, 0, 0);
    else if (attendant > 0)
        weir_syscall(SYS_kill, attendant, SIGKILL);
    reply->has_run = status == 0;
    reply->kernel = weir_kernel_io_read("/proc/self/io");
}

static void *map(size_t size, int sharing)
{
    long address =
        weir_syscall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    return weir_syscall_failed(address) ? NULL : (void *)address;
}

static bool is_named_in(char *const *entries, char *const *end, const char *entry)
{
    while (entries < end && strncmp(*entries, entry, strcspn(*entries, "=") + 1) != 0)
        entries++;
    return entries < end;
}

/* setenv would allocate, and free what another thread may be reading. */
static bool adopt(const struct reply *reply)
{
    size_t count = reply->length + 1;
    for (char **entry = environ; *entry; entry++)
        count++;
    char **entries = map(count * sizeof *entries + reply->length + 1, MAP_PRIVATE),
         **next = entries;
    if (!entries)
        return false;
    char *text = memcpy(entries + count, reply->text, reply->length);
    for (; *text; text += strlen(text) + 1)
        *next++ = text;
    char **given = next;
    for (char **entry = environ; *entry; entry++)
        if (!is_named_in(entries, given, *entry))
            *next++ = *entry;
    __atomic_store_n(&environ, entries, __ATOMIC_RELEASE);
    return true;
}

/* The keeper would become its child, and each might wait for the other to end. */
static bool adopts_orphans(long pid)
{
    int is_subreaper = 0;
    weir_syscall(SYS_prctl, PR_GET_CHILD_SUBREAPER, &is_subreaper);
    return pid == 1 || is_subreaper;
}

bool weir_attendant_consult(void)
{
    long pid = weir_syscall(SYS_getpid);
    if (adopts_orphans(pid)) {
        weir_warn(NULL, "an init process is profiled only under weir run", NULL);
        return false;
    }
    struct reply *reply = map(sizeof *reply, MAP_SHARED);
    if (!reply)
        return false;
    long child = weir_syscall(SYS_clone, 0);
    if (child == 0) {
        go_between(reply, pid);
        weir_syscall(SYS_exit_group, 0);
    }
    while (child > 0 && weir_syscall(SYS_wait4, child, 0, __WCLONE, 0) == -EINTR)
        continue;
    /* Every rank is likely to meet the same trouble, and the log names any that is missing. */
    if (!reply->has_run && weir_job_standing.rank == 0)
        weir_warn(NULL, "cannot run ", *reply->command ? reply->command : "the weir command",
                  "; this process is not profiled", NULL);
    unclaimed = reply->kernel;
    bool is_adopted = reply->has_run && reply->length && adopt(reply);
    weir_syscall(SYS_munmap, reply, sizeof *reply);
    return is_adopted;
}

int64_t weir_attendant_claim(enum weir_direction direction)
{
    return __atomic_exchange_n(&unclaimed.passed[direction], 0, __ATOMIC_RELAXED);
}
