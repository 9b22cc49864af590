/* Starts the runtime. All of this may run inside the program's allocator or a signal handler. */
#include "runtime/process.h"

#include "base/syscall.h"
#include "model/usage.h"
#include "runtime/job.h"
#include "runtime/lock.h"
#include "runtime/names.h"
#include "runtime/overlap.h"
#include "runtime/paths.h"
#include "runtime/spool.h"
#include "runtime/table.h"
#include "runtime/thread.h"
#include "runtime/trace.h"
#include "runtime/warn.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { UNLOCKED = 0, LOCKED = 1, COUNTING, ASIDE };

struct weir_life weir_life;
struct weir_process weir_process;

/* Kept over a fork, as the sandbox is. */
static bool sandboxed;

static int word_count;
static char **words;

/* A forked child tells of it in its parent's spool, and tries again if descriptors ran out. */
static int give_up(long refusal, bool forked)
{
    struct weir_image *parent = weir_process.image;
    if (parent && refusal == -EMFILE) {
        __atomic_add_fetch(&parent->lost_calls, 1, __ATOMIC_RELAXED);
        return UNLOCKED;
    }
    if (parent)
        __atomic_or_fetch(&parent->bypasses, WEIR_BYPASS_CHILD, __ATOMIC_RELAXED);
    /* With the folder gone, the job is over and this process has outlived it. */
    if (!forked && refusal != -ENOENT)
        weir_warn(weir_process.ticket.folder,
                  refusal == -EFBIG ? "the process's limits leave no room for a spool in "
                                    : "no room or no right to make a spool in ",
                  weir_process.ticket.folder, "; this process is not profiled", NULL);
    return ASIDE;
}

/* After a fork the parent's spool stays mapped but unused, so no stale pointer can fault. */
static int start(void)
{
    bool forked = weir_process.ticket.folder;
    if (!forked && !weir_job_join())
        return ASIDE;
    if (!forked)
        weir_syscall(SYS_madvise, &weir_life, sizeof weir_life, MADV_WIPEONFORK);
    int32_t pid = (int32_t)weir_syscall(SYS_getpid);
    uint64_t now = weir_now();
    long refusal = weir_spool_start(weir_process.ticket.folder, pid, now);
    if (refusal)
        return give_up(refusal, forked);
    struct weir_image *image = weir_spool_take(sizeof *image, WEIR_NEED_TOTALS);
    image->pid = pid;
    image->parent_pid = (int32_t)weir_syscall(SYS_getppid);
    image->space =
        weir_process.image && image->parent_pid ? weir_process.image->space : weir_pid_space();
    image->start = now;
    image->claimed_rank = weir_job_standing.rank;
    image->claimed_ranks = weir_job_standing.ranks;
    image->memory_alignment = (int64_t)weir_process.settings.alignment.number;
    weir_spool_publish(&image->block, WEIR_BLOCK_IMAGE);
    weir_process.image = image;
    weir_process.sharing = 1;
    weir_process.mpi_starting = weir_process.mpi_ending = false;
    weir_overlap_start();
    weir_table_start();
    weir_threads_start();
    weir_paths_start();
    weir_trace_start(weir_process.ticket.folder);
    weir_process.started = now;
    return weir_names_start() ? COUNTING : ASIDE;
}

bool weir_process_start(void)
{
    static uint64_t stamps = WEIR_STAMP_NEVER;
    int state = __atomic_load_n(&weir_life.state, __ATOMIC_ACQUIRE);
    if (state >= COUNTING || sandboxed || (!environ && !weir_process.ticket.folder))
        return state == COUNTING;

    uint64_t signals = weir_signals_block();
    while ((state = __sync_val_compare_and_swap(&weir_life.state, UNLOCKED, LOCKED)) == LOCKED)
        weir_lock_pause();
    if (state == UNLOCKED) {
        state = start();
        weir_life.stamp = state == COUNTING ? ++stamps : 0;
        __atomic_store_n(&weir_life.state, state, __ATOMIC_RELEASE);
    }
    weir_signals_restore(signals);
    return state == COUNTING;
}

void weir_process_stand_aside(void)
{
    sandboxed = true;
    if (weir_life.state == COUNTING)
        __atomic_or_fetch(&weir_process.image->bypasses, WEIR_BYPASS_SANDBOX, __ATOMIC_RELAXED);
    weir_life.stamp = 0;
    __atomic_store_n(&weir_life.state, ASIDE, __ATOMIC_RELEASE);
}

/* For kernels and emulators that do not wipe pages. */
static void forget_parent(void)
{
    weir_life.stamp = 0;
    weir_life.state = UNLOCKED;
}

void weir_process_share(void)
{
    __atomic_add_fetch(&weir_process.sharing, 1, __ATOMIC_RELAXED);
}

static void note_command(void)
{
    enum { LONGEST = 4000 };
    size_t length = 0;
    for (int i = 0; i < word_count && words[i]; i++)
        length += strlen(words[i]) + 1;
    length = length < LONGEST ? length : LONGEST;
    struct weir_command_block *command =
        weir_spool_take(sizeof *command + length, WEIR_NEED_TOTALS);
    if (!command || !length)
        return;
    char *next = command->text, *end = next + length - 1;
    for (int i = 0; next < end && words[i]; i++) {
        next = mempcpy(next, words[i], strnlen(words[i], (size_t)(end - next)));
        if (next < end)
            *next++ = ' ';
    }
    weir_spool_publish(&command->block, WEIR_BLOCK_COMMAND);
}

static bool settle_in(void)
{
    if (!weir_process_start())
        return false;
    note_command();
    pthread_atfork(weir_process_share, NULL, forget_parent);
    return true;
}

void weir_process_wake(void)
{
    if (weir_process_start() || !weir_job_rouse())
        return;
    __atomic_store_n(&weir_life.state, UNLOCKED, __ATOMIC_RELEASE);
    if (settle_in())
        __atomic_or_fetch(&weir_process.image->bypasses, WEIR_BYPASS_LATE, __ATOMIC_RELAXED);
}

/* glibc gives constructors the program's arguments. */
__attribute__((constructor)) static void on_load(int count, char **arguments)
{
    word_count = count;
    words = arguments;
    weir_process.loaded = true;
    settle_in();
}
