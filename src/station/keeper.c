/* The keeper has a session of its own and takes no signal, so that it outlives ranks that are
 * killed. It holds none of the job's descriptors, for whose closing a launcher waits. */
#include "station/keeper.h"

#include "collect/listing.h"
#include "launch/child.h"
#include "model/desk.h"
#include "station/conclusion.h"
#include "station/errands.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

static void withdraw(int folder, int bell)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "weir-keeper");
    (void)!chdir("/");
    weir_close_all_but((int[]){folder, bell}, 2);
}

static bool sign_out_if_dead(void *folder, const char *name)
{
    pid_t pid = (pid_t)strtol(name, NULL, 10);
    if (!weir_birth_of(pid))
        weir_desk_sign_out(((struct weir_folder *)folder)->path, WEIR_PRESENT, pid);
    return true;
}

static bool is_deserted(struct weir_folder *folder)
{
    if (weir_folder_is_quiet(folder))
        weir_list(folder->fd, WEIR_PRESENT, sign_out_if_dead, folder);
    return faccessat(folder->fd, WEIR_PRESENT, F_OK, 0) != 0;
}

static bool pause_for(long milliseconds)
{
    usleep((useconds_t)milliseconds * 1000);
    return true;
}

/* A scheduler that sends SIGTERM will soon kill whatever is left. */
static bool is_told_to_end(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

static void keep(struct weir_post *post, int bell)
{
    struct weir_folder *folder = &post->folder;
    for (long pulse = WEIR_BUSY_PULSE;; pulse = weir_post_tend(post)) {
        struct weir_errand errand;
        poll(&(struct pollfd){bell, POLLIN, 0}, 1, is_told_to_end() ? 1 : (int)pulse);
        weir_post_note_time(post);
        weir_parts_keep(&folder->ledger);
        while (read(bell, &errand, sizeof errand) == sizeof errand)
            weir_errand_run(folder, &errand);
        weir_folder_save_progress(folder);
        if (is_deserted(folder))
            break;
    }
    weir_post_linger(post, pause_for);
    /* Whoever waits may have the ledger open, and reads the outcome from it. */
    int ledger = openat(folder->fd, WEIR_LEDGER_NAME, O_WRONLY | O_CLOEXEC);
    struct weir_outcome *outcome = &folder->ledger.outcome;
    outcome->has_failed = !weir_conclude(folder, false, outcome->log, &outcome->error);
    (void)!pwrite(ledger, outcome, sizeof *outcome, offsetof(struct weir_ledger, outcome));
    close(bell);
}

bool weir_keeper_start(struct weir_post *post, struct weir_error *error)
{
    struct weir_folder *folder = &post->folder;
    int bell = mkfifoat(folder->fd, WEIR_BELL, 0600) == 0
                   ? openat(folder->fd, WEIR_BELL, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                   : -1;
    pid_t keeper = bell < 0 ? -1 : fork();
    if (keeper < 0)
        return weir_fail_errno(error, "%s: cannot start its keeper", folder->path);
    if (keeper > 0)
        return close(bell) == 0;
    withdraw(folder->fd, bell);
    folder->ledger.run_pid = getpid();
    folder->ledger.run_birth = weir_birth_of(getpid());
    weir_folder_save(folder);
    keep(post, bell);
    _exit(0);
}
