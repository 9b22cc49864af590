/* A signal sent to the process group, as by a terminal or a scheduler, reaches the command by
 * itself; one sent to `weir run` alone must be passed on. They look the same on arrival, so an idle
 * process in the group bears witness: what it received too is not passed on. */
#include "launch/child.h"

#include "model/usage.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WITNESS_PATIENCE_NANOSECONDS = 20000000 };

static void do_nothing(int number)
{
    (void)number;
}

/* Unlike an order to ignore the signal, a handler does not outlast exec. */
void weir_survive_failed_writes(void)
{
    const int numbers[] = {SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], do_nothing) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

void weir_plug_standard_streams(void)
{
    int fd;
    while ((fd = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        continue;
    close(fd);
}

void weir_close_all_but(const int *kept, size_t count)
{
    DIR *listing = opendir("/proc/self/fd");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        bool is_kept = *entry->d_name == '.' || fd == dirfd(listing);
        for (size_t i = 0; i < count; i++)
            is_kept |= fd == kept[i];
        if (!is_kept)
            close(fd);
    }
    if (listing)
        closedir(listing);
    weir_plug_standard_streams();
}

/* Fields are counted from the state. */
static uint64_t stat_field(pid_t pid, int number)
{
    char path[sizeof "/proc/-2147483648/stat"], text[1024] = "";
    sprintf(path, "/proc/%d/stat", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    (void)!read(fd, text, sizeof text - 1);
    close(fd);
    const char *field = strrchr(text, ')');
    if (!field || strncmp(field, ") Z", 3) == 0)
        return 0;
    for (int i = 0; field && i <= number; i++)
        field = strchr(field + 1, ' ');
    return field ? strtoull(field, NULL, 10) : 0;
}

uint64_t weir_birth_of(pid_t pid)
{
    return stat_field(pid, 19);
}

pid_t weir_parent_of(pid_t pid)
{
    return (pid_t)stat_field(pid, 1);
}

static _Noreturn void bear_witness(int socket)
{
    prctl(PR_SET_NAME, "signal-witness");
    /* It must not hold the job's folder locked, or a pipe open. */
    for (int fd = 0; fd < socket; fd++)
        close(fd);
    for (char number; read(socket, &number, 1) == 1;) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, number);
        struct timespec patience = {.tv_nsec = WITNESS_PATIENCE_NANOSECONDS};
        bool received = sigtimedwait(&one, NULL, &patience) == number;
        send(socket, &received, 1, MSG_NOSIGNAL);
    }
    _exit(0);
}

static void start_witness(struct weir_child *child)
{
    int ends[2];
    child->witness = child->witness_socket = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    if ((child->witness = fork()) == 0)
        bear_witness(ends[1]);
    close(ends[1]);
    child->witness_socket = ends[0];
}

static void pass_on(const struct weir_child *child, const siginfo_t *info)
{
    char number = (char)info->si_signo;
    bool to_group = false;
    if (send(child->witness_socket, &number, 1, MSG_NOSIGNAL) == 1)
        (void)!read(child->witness_socket, &to_group, 1);
    bool own = info->si_code <= 0 && (info->si_pid == child->pid || info->si_pid == getpid());
    if (!own && !(to_group && getpgid(child->pid) == getpgrp()))
        kill(child->pid, number);
}

bool weir_child_start(struct weir_child *child, char **words, struct weir_error *error)
{
    sigset_t mask;
    struct sigaction on_child;
    sigfillset(&child->caught);
    const int job_control[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    for (size_t i = 0; i < sizeof job_control / sizeof *job_control; i++)
        sigdelset(&child->caught, job_control[i]);
    sigprocmask(SIG_BLOCK, &child->caught, &mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);

    int ends[2], cause = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (child->pid = fork()) < 0)
        return weir_fail_errno(error, "%s", words[0]);
    if (child->pid == 0) {
        /* Until there is a witness, a signal to the group would reach the command twice. */
        close(ends[0]);
        (void)!read(ends[1], &cause, 1);
        sigaction(SIGCHLD, &on_child, NULL);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        execvp(words[0], words);
        (void)!write(ends[1], &errno, sizeof errno);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    start_witness(child);
    shutdown(ends[0], SHUT_WR);
    (void)!read(ends[0], &cause, sizeof cause);
    close(ends[0]);
    if (!cause)
        return true;
    while (!weir_child_wait(child, 1000))
        continue;
    errno = cause;
    weir_fail_errno(error, "%s", words[0]);
    errno = cause;
    return false;
}

/* Waiting adds the child's I/O totals to ours, which is the one way to read them without privilege.
 */
static void reap(struct weir_child *child)
{
    struct rusage usage;
    struct weir_kernel_io before = weir_kernel_io_read("/proc/self/io");
    wait4(child->pid, &child->wait_status, 0, &usage);
    child->usage = weir_usage_from(&usage);
    child->kernel = weir_kernel_io_read("/proc/self/io");
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++) {
        child->kernel.passed[direction] -= before.passed[direction];
        child->kernel.stored[direction] -= before.stored[direction];
    }
    close(child->witness_socket);
    if (child->witness > 0 && kill(child->witness, SIGKILL) == 0)
        waitpid(child->witness, NULL, 0);
}

bool weir_child_wait(struct weir_child *child, long milliseconds)
{
    siginfo_t info;
    struct timespec patience = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    if (sigtimedwait(&child->caught, &info, &patience) > 0 && info.si_signo != SIGCHLD)
        pass_on(child, &info);
    info.si_pid = 0;
    waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid)
        reap(child);
    return info.si_pid;
}

bool weir_child_pause(long milliseconds)
{
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    return sigtimedwait(&stops, NULL, &(struct timespec){.tv_nsec = milliseconds * 1000000}) < 0;
}

int weir_child_imitate(const struct weir_child *child)
{
    if (WIFEXITED(child->wait_status))
        return WEXITSTATUS(child->wait_status);
    int number = WTERMSIG(child->wait_status);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    prctl(PR_SET_DUMPABLE, 0); /* a core of ours would overwrite the command's */
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    return 128 + number;
}
