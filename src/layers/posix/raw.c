/* Picks out the system calls that matter among those made through syscall(2). */
#include "layers/posix/raw.h"

#include "layers/async/aio.h"
#include "layers/async/uring.h"
#include "layers/posix/table.h"
#include "runtime/paths.h"

#include <linux/seccomp.h>
#include <sys/syscall.h>

/* Newer than the oldest headers that Weir builds with; the same on every architecture. */
enum { NUMBER_URING_SETUP = 425, NUMBER_CLONE3 = 435, NUMBER_CLOSE_RANGE = 436 };

static bool is_kernel_aio(long number)
{
    return number == SYS_io_submit || number == SYS_io_getevents || number == SYS_io_pgetevents;
}

bool weir_raw_begin(struct weir_raw *event)
{
    struct weir_discard gone = {.first = (unsigned)event->first, .last = (unsigned)event->first};
    switch (event->number) {
    case NUMBER_CLOSE_RANGE:
        gone.last = (unsigned)event->second;
        gone.flags = (int)event->third;
        /* fall through */
    case SYS_close:
        weir_discard_begin(&gone);
        return false;
#ifdef SYS_dup2
    case SYS_dup2:
#endif
    case SYS_dup3:
    case SYS_chdir:
    case SYS_fchdir:
        return true;
    case SYS_seccomp:
        return event->first == SECCOMP_SET_MODE_STRICT || event->first == SECCOMP_SET_MODE_FILTER;
#ifdef SYS_fork
    case SYS_fork:
#endif
    case SYS_clone:
    case NUMBER_CLONE3:
        weir_process_share();
        return false;
    case SYS_copy_file_range:
        event->copy = (struct weir_copy){event->call,
                                         (int)event->first,
                                         (int)event->third,
                                         (int64_t *)event->second,
                                         (int64_t *)event->fourth,
                                         false};
        return weir_copy_begin(&event->copy);
    case NUMBER_URING_SETUP:
        if (weir_thread_self())
            weir_ring_note_raw();
        return false;
    default:
        return is_kernel_aio(event->number) && weir_kernel_aio_begin(event);
    }
}

void weir_posix_raw(struct weir_raw *event, intptr_t result)
{
    if (is_kernel_aio(event->number)) {
        weir_kernel_aio_end(event, result);
        return;
    }
    if (event->number == SYS_copy_file_range) {
        weir_posix_copy(&event->copy, result);
        return;
    }
    if (event->number == SYS_seccomp) {
        if (result >= 0)
            weir_process_stand_aside();
        return;
    }
    struct weir_thread *thread = result < 0 ? NULL : weir_thread_enter(event);
    if (!thread)
        return;
    if (event->number == SYS_chdir || event->number == SYS_fchdir)
        weir_paths_leave_directory(0);
    else
        weir_descriptor_duplicate(thread, (int)event->first, (int)result);
    weir_thread_leave(thread);
}
