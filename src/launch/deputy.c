/* The user can stop or kill the child, so nothing waits for it without a limit. */
#include "launch/deputy.h"

#include "base/clock.h"
#include "launch/child.h"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A result is raised by FIRST_RESULT, to tell it from the status of a child that gave up. */
enum { STREAMS = 2, NO_GROUP = 65534, FIRST_RESULT = 100, STEP_MILLISECONDS = 100 };

/* A folder's group may be one that its owner is not in. */
static bool become(uid_t user)
{
    const struct passwd *entry = getpwuid(user);
    gid_t group = entry ? entry->pw_gid : NO_GROUP;
    return (entry ? initgroups(entry->pw_name, group) : setgroups(0, NULL)) == 0 &&
           setresgid(group, group, group) == 0 && setresuid(user, user, user) == 0 &&
           prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

/* A scheduler's daemon is spared when memory runs out, and its children would be too. */
static void be_first_to_die(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

static bool withdraw(uid_t user, int pipes[STREAMS][2])
{
    be_first_to_die();
    if (dup2(pipes[0][1], STDOUT_FILENO) < 0 || dup2(pipes[1][1], STDERR_FILENO) < 0)
        return false;
    weir_close_all_but((int[]){STDOUT_FILENO, STDERR_FILENO}, 2);
    return setsid() >= 0 && chdir("/") == 0 && clearenv() == 0 && become(user);
}

/* Whether both streams came to their end in time. */
static bool relay(struct pollfd streams[STREAMS], uint64_t deadline)
{
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        if (weir_clock_nanoseconds() > deadline)
            return false;
        int ready = poll(streams, STREAMS, STEP_MILLISECONDS);
        for (int i = 0; ready > 0 && i < STREAMS; i++) {
            char text[4096];
            ssize_t length = streams[i].revents ? read(streams[i].fd, text, sizeof text) : -1;
            if (length > 0)
                fwrite(text, 1, (size_t)length, i ? stderr : stdout);
            else if (streams[i].revents)
                streams[i].fd = -1;
        }
    }
    return true;
}

static bool supervise(pid_t child, int pipes[STREAMS][2], int64_t *milliseconds, int *status)
{
    uint64_t start = weir_clock_nanoseconds(), deadline = start + (uint64_t)*milliseconds * 1000000;
    bool is_on_time =
        relay((struct pollfd[]){{pipes[0][0], POLLIN, 0}, {pipes[1][0], POLLIN, 0}}, deadline);
    while (is_on_time && waitpid(child, status, WNOHANG) == 0) {
        usleep(200);
        is_on_time = weir_clock_nanoseconds() <= deadline;
    }
    /* One that is stuck in a file system may not die, so it is left for init to reap. */
    if (!is_on_time)
        kill(child, SIGKILL);
    *milliseconds -= (int64_t)((weir_clock_nanoseconds() - start) / 1000000);
    return is_on_time;
}

bool weir_deputy_run(uid_t user, int (*work)(void *context), void *context, int64_t *milliseconds,
                     int *result, struct weir_error *error)
{
    int pipes[STREAMS][2] = {{-1, -1}, {-1, -1}}, status = 0;
    fflush(stdout);
    signal(SIGCHLD, SIG_DFL);
    pid_t child = pipe(pipes[0]) == 0 && pipe(pipes[1]) == 0 ? fork() : -1;
    if (child == 0) {
        if (!withdraw(user, pipes)) {
            perror("weir: cannot become the owner");
            _exit(EXIT_FAILURE);
        }
        status = FIRST_RESULT + work(context);
        fflush(stdout);
        _exit(status);
    }
    bool is_done = child > 0 || weir_fail_errno(error, "cannot start work for user %u", user);
    for (int i = 0; i < STREAMS; i++)
        close(pipes[i][1]);
    is_done = is_done && (supervise(child, pipes, milliseconds, &status) ||
                          weir_fail(error, "the time for user %u ran out", user));
    for (int i = 0; i < STREAMS; i++)
        close(pipes[i][0]);
    *result = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_RESULT : -1;
    return is_done &&
           (*result >= 0 || weir_fail(error, "the work for user %u was cut short", user));
}
