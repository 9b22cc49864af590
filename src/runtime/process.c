/* Starts the runtime. All of this may run inside the program's allocator or a signal handler. */
#include "runtime/process.h"

#include "base/digits.h"
#include "base/syscall.h"
#include "model/usage.h"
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
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { UNLOCKED = 0, LOCKED = 1, COUNTING, ASIDE };

struct weir_life weir_life;
struct weir_process weir_process;

/* Read once and kept over a fork, since the program may since have changed its environment. */
static const char *job, *spool_folder;

/* Kept over a fork too, as the sandbox is. */
static bool sandboxed;

/* Programs that retitle themselves overwrite the environment's strings. */
static const char *keep_text(const char *text)
{
    static char kept[(WEIR_SETTING_COUNT + 1) * WEIR_SETTING_LONGEST], *next = kept;
    const char *copy = next;
    next = stpcpy(next, text) + 1;
    return copy;
}

static void load_settings(void)
{
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        if (setting->scope != WEIR_SCOPE_RUNTIME)
            continue;
        if (weir_setting_load(setting, &weir_process.settings)) {
            char name[WEIR_VARIABLE_LONGEST];
            weir_setting_variable(setting, name);
            weir_warn(spool_folder, name, " is not ", weir_setting_expected(setting), "; using ",
                      setting->standard, NULL);
        }
        struct weir_setting_value *value = weir_setting_value(setting, &weir_process.settings);
        if (value->text != setting->standard)
            value->text = keep_text(value->text);
    }
    weir_process.alignment_mask = weir_process.settings.alignment.number - 1;
}

static bool join_job(void)
{
    const char *whole = secure_getenv(WEIR_JOB_VARIABLE), *text = whole;
    if (!text || !*text)
        return false;
    uint64_t numbers[3] = {0};
    for (int i = 0; i < 3 && text; i++) {
        text = weir_digits_read(text, &numbers[i]);
        text = *text == ':' ? text + 1 : NULL;
    }
    if (!text || *text != '/' || numbers[2] < WEIR_SLOWEST_CLOCK ||
        strlen(whole) >= WEIR_SETTING_LONGEST || strlen(text) >= WEIR_SPOOL_FOLDER_LONGEST) {
        weir_warn(NULL, WEIR_JOB_VARIABLE " was not set by weir run; not profiling", NULL);
        return false;
    }
    weir_process.clock = (struct weir_clock){numbers[0] != 0, numbers[1], numbers[2]};
    job = keep_text(whole);
    spool_folder = job + (text - whole);
    load_settings();
    weir_syscall(SYS_madvise, &weir_life, sizeof weir_life, MADV_WIPEONFORK);
    return true;
}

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
        weir_warn(spool_folder,
                  refusal == -EFBIG ? "the process's limits leave no room for a spool in "
                                    : "no room or no right to make a spool in ",
                  spool_folder, "; this process is not profiled", NULL);
    return ASIDE;
}

/* After a fork the parent's spool stays mapped but unused, so no stale pointer can fault. */
static int start(void)
{
    bool forked = spool_folder;
    if (!forked && !join_job())
        return ASIDE;
    int32_t pid = (int32_t)weir_syscall(SYS_getpid);
    uint64_t now = weir_now();
    long refusal = weir_spool_start(spool_folder, pid, now);
    if (refusal)
        return give_up(refusal, forked);
    struct weir_image *image = weir_spool_take(sizeof *image, WEIR_NEED_TOTALS);
    image->pid = pid;
    image->parent_pid = (int32_t)weir_syscall(SYS_getppid);
    image->space =
        weir_process.image && image->parent_pid ? weir_process.image->space : weir_pid_space();
    image->start = now;
    image->memory_alignment = (int64_t)weir_process.settings.alignment.number;
    weir_spool_publish(&image->block, WEIR_BLOCK_IMAGE);
    weir_process.image = image;
    weir_process.sharing = 1;
    weir_process.mpi_starting = weir_process.mpi_ending = false;
    weir_overlap_start();
    weir_table_start();
    weir_threads_start();
    weir_paths_start();
    weir_trace_start(spool_folder);
    weir_process.started = now;
    return weir_names_start() ? COUNTING : ASIDE;
}

bool weir_process_start(void)
{
    static uint64_t stamps = WEIR_STAMP_NEVER;
    int state = __atomic_load_n(&weir_life.state, __ATOMIC_ACQUIRE);
    if (state >= COUNTING || sandboxed || (!environ && !spool_folder))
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

enum weir_heir weir_process_heir(char *const environment[])
{
    const char *theirs = NULL;
    bool library = false;
    for (char *const *entry = environment; entry && *entry; entry++) {
        if (strncmp(*entry, WEIR_JOB_VARIABLE "=", sizeof WEIR_JOB_VARIABLE) == 0)
            theirs = *entry + sizeof WEIR_JOB_VARIABLE;
        library |= strncmp(*entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 &&
                   strstr(*entry, "libweir.so");
    }
    if (!theirs || !*theirs || !library)
        return WEIR_HEIR_UNPROFILED;
    if (strcmp(theirs, job) != 0)
        return WEIR_HEIR_IN_OTHER_JOB;
    long access = weir_syscall(SYS_faccessat, AT_FDCWD, spool_folder, W_OK);
    return access == -EACCES || access == -EROFS ? WEIR_HEIR_SHUT_OUT : WEIR_HEIR_IN_JOB;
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

static void note_command(int count, char **words)
{
    enum { LONGEST = 4000 };
    size_t length = 0;
    for (int i = 0; i < count && words[i]; i++)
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

/* glibc gives constructors the program's arguments. */
__attribute__((constructor)) static void on_load(int count, char **words)
{
    weir_process.loaded = true;
    if (!weir_process_start())
        return;
    note_command(count, words);
    pthread_atfork(weir_process_share, NULL, forget_parent);
}
