/* Notes each child's start and end. A parent is the only witness to a child that is killed, or that
 * Weir cannot enter. */
#include "layers/process/life.h"

#include "model/usage.h"
#include "runtime/job.h"
#include "runtime/paths.h"
#include "runtime/spool.h"

#include <sched.h>
#include <sys/wait.h>

enum { LONGEST_PROGRAM = 255 };

struct weir_launch *weir_life_note_launch(pid_t pid, uint64_t time, const char *program,
                                          char *const *environment)
{
    size_t length = program ? strnlen(program, LONGEST_PROGRAM) : 0;
    struct weir_launch *launch =
        weir_spool_take(sizeof *launch + length + 1, WEIR_NEED_DIRECTORIES);
    if (!launch)
        return NULL;
    launch->pid = pid;
    launch->time = time;
    if (program) {
        memcpy(launch->program, program, length);
        launch->heir = weir_job_heir(environment);
    }
    weir_spool_publish(&launch->block, WEIR_BLOCK_LAUNCH);
    return launch;
}

bool weir_birth_begin(struct weir_birth *event)
{
    if (event->flags & CLONE_THREAD || !weir_thread_self())
        return false;
    if (event->flags & CLONE_VM)
        weir_thread_expect_vfork();
    weir_process_share();
    event->pid = event->pid ? event->pid : &event->own_pid;
    event->call.start = weir_now();
    return true;
}

void weir_life_forked(struct weir_birth *event, intptr_t result)
{
    if (result > 0)
        weir_life_note_launch((pid_t)result, event->call.start, NULL, NULL);
}

void weir_life_spawned(struct weir_birth *event, intptr_t result)
{
    if (result == 0)
        weir_life_note_launch(*event->pid, event->call.start, event->program, event->environment);
}

/* The child may have changed links. In daemon's child, this also starts the spool. */
void weir_life_commanded(struct weir_birth *event, intptr_t result)
{
    (void)event, (void)result;
    if (weir_thread_self())
        weir_paths_forget();
}

bool weir_wait_begin(struct weir_wait *event)
{
    event->status = event->status ? event->status : &event->own_status;
    event->usage = event->usage ? event->usage : &event->own_usage;
    return true;
}

static void note_death(pid_t pid, int status, struct weir_usage usage)
{
    if (!weir_thread_self())
        return;
    weir_paths_forget();
    struct weir_death *death = weir_spool_take(sizeof *death, WEIR_NEED_DIRECTORIES);
    if (!death)
        return;
    death->pid = pid;
    death->wait_status = status;
    death->time = weir_now();
    death->usage = usage;
    weir_spool_publish(&death->block, WEIR_BLOCK_DEATH);
}

void weir_life_waited(struct weir_wait *event, intptr_t result)
{
    if (result > 0 && (WIFEXITED(*event->status) || WIFSIGNALED(*event->status)))
        note_death((pid_t)result, *event->status, weir_usage_from(event->usage));
}

void weir_life_waited_id(struct weir_wait *event, intptr_t result)
{
    const siginfo_t *info = event->info;
    if (result != 0 || !info || info->si_pid <= 0)
        return;
    if (info->si_code == CLD_EXITED)
        note_death(info->si_pid, W_EXITCODE(info->si_status, 0), (struct weir_usage){0});
    else if (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED)
        note_death(info->si_pid, W_EXITCODE(0, info->si_status), (struct weir_usage){0});
}
