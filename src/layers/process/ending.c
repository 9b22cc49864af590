/* Notes how this process image ends. Counting goes on afterwards, and nothing is freed. */
#include "layers/process/life.h"

#include "base/syscall.h"
#include "model/desk.h"
#include "model/usage.h"
#include "runtime/symbols.h"
#include "runtime/warn.h"

#include <errno.h>
#include <stdlib.h>

void weir_life_note_usage(void)
{
    struct weir_image *image = weir_process.image;
    struct rusage usage;
    if (weir_syscall(SYS_getrusage, RUSAGE_SELF, &usage) == 0)
        image->usage = weir_usage_from(&usage);
    image->kernel = weir_kernel_io_read("/proc/self/io");
}

static void note_end(enum weir_ending ending, int status)
{
    struct weir_image *image = weir_process.image;
    weir_life_note_usage();
    image->status = status & 0xff;
    image->end = weir_now();
    __atomic_store_n(&image->ending, ending, __ATOMIC_RELEASE);
}

/* Not so in a vfork child, which has its parent's spool. */
static bool is_own_image(void)
{
    return weir_syscall(SYS_getpid) == weir_process.image->pid;
}

/* exit() flushes the streams after its handlers. That must not wait for the log, since a launcher
 * may kill the process meanwhile. */
static void end(int status, bool flushes)
{
    if (!weir_process_start() || !is_own_image())
        return;
    note_end(WEIR_EXITED, status);
    const char *folder = weir_process.ticket.folder;
    if (weir_process.ticket.tenure == WEIR_OF_RUN ||
        !weir_desk_sign_out(folder, WEIR_PRESENT, weir_process.image->pid))
        return;
    int (*flush)(void) = flushes ? weir_symbol_next("fcloseall", NULL) : NULL;
    if (flush)
        flush();
    if (!weir_desk_close(folder))
        weir_warn(NULL, "the log is not written yet; to get it, run: weir recover ", folder, NULL);
}

void weir_exit_begin(const struct weir_exit *event)
{
    end(event->status, false);
}

static void note_exit(int status, void *unused)
{
    (void)unused;
    end(status, true);
}

/* Registered this early, the handler runs after every destructor and after Weir's other handlers.
 */
__attribute__((constructor(101))) static void on_load(void)
{
    on_exit(note_exit, NULL);
}

/* The kernel answers a wild pointer with EFAULT, and so can be asked about one. */
static bool is_readable(const struct weir_exec *event)
{
    const void *pointers[] = {event->program, event->words, event->environment};
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        if (pointers[i] && weir_syscall(SYS_faccessat, -1, pointers[i], F_OK) == -EFAULT)
            return false;
    return true;
}

bool weir_exec_begin(struct weir_exec *event)
{
    if (!weir_process_start() || !is_readable(event))
        return false;
    const char *program = event->program;
    if ((!program || !*program) && event->words)
        program = event->words[0];
    event->launch = weir_life_note_launch((pid_t)weir_syscall(SYS_getpid), weir_now(),
                                          program ? program : "", event->environment);
    if (is_own_image())
        note_end(WEIR_REPLACED, 0);
    return true;
}

void weir_life_exec_failed(struct weir_exec *event, intptr_t result)
{
    (void)result;
    if (event->launch)
        event->launch->block.flags |= WEIR_LAUNCH_FAILED;
    if (is_own_image()) {
        weir_process.image->ending = WEIR_STILL_RUNNING;
        weir_process.image->kernel.known = false;
    }
}
