/* As with the spool, no descriptor is kept open, since the program could see or close it. */
#include "runtime/trace_file.h"

#include "runtime/lock.h"
#include "runtime/process.h"
#include "runtime/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/vfs.h>

/* So much of the disk is left for the job's own files, and for the log. */
enum { SHARE_KEPT_FREE = 20, MOST_KEPT_FREE = 1 << 30 };

static const char *folder;
static uint32_t tracks;

void weir_tracks_start(const char *job_folder)
{
    folder = job_folder;
    tracks = 0;
}

static bool is_nearly_full(long fd)
{
    struct statfs disk = {0};
    weir_syscall(SYS_fstatfs, fd, &disk);
    return disk.f_bavail < disk.f_blocks / SHARE_KEPT_FREE &&
           disk.f_bavail * (uint64_t)disk.f_frsize < MOST_KEPT_FREE;
}

/* Returns 0 or a negated error number. */
static long append(long fd, const struct weir_track *track)
{
    if (track->flushed == 0)
        weir_syscall(SYS_fchmod, fd, 0600); /* whatever the umask */
    if (is_nearly_full(fd))
        return -ENOSPC;
    long size = (long)(track->length - track->flushed);
    long result = weir_syscall(SYS_pwrite64, fd, track->bytes, size, track->flushed);
    return result == size ? 0 : result < 0 ? result : -ENOSPC;
}

static long flush(struct weir_track *track)
{
    /* Growing a file past its size limit would raise SIGXFSZ. */
    if (track->length > weir_spool_limit_on(RLIMIT_FSIZE))
        return -EFBIG;
    char path[WEIR_SPOOL_FOLDER_LONGEST + WEIR_TRACK_NAME_LONGEST];
    weir_track_name(weir_process.image, track, stpcpy(stpcpy(path, folder), "/"));
    long fd =
        weir_syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (fd < 0)
        return fd;
    long result = append(fd, track);
    weir_syscall(SYS_close, fd);
    if (result == 0)
        __atomic_store_n(&track->flushed, track->length, __ATOMIC_RELEASE);
    return result;
}

static long make(struct weir_thread *thread)
{
    struct weir_track *track = weir_spool_take_lines(sizeof *track, WEIR_NEED_DIRECTORIES);
    if (!track)
        return -ENOMEM;
    track->number = __atomic_fetch_add(&tracks, 1, __ATOMIC_RELAXED);
    weir_spool_publish(&track->block, WEIR_BLOCK_TRACK);
    thread->track = track;
    return 0;
}

/* Signals wait, since a handler that jumped out would leave the descriptor open. */
struct weir_track *weir_track_with_room(struct weir_thread *thread, uint64_t since)
{
    uint64_t signals = weir_signals_block();
    long refusal = thread->track ? flush(thread->track) : make(thread);
    struct weir_image *image = weir_process.image;
    if (refusal) {
        if (thread->track)
            since = thread->track->state.end
                    << weir_track_shift(weir_process.clock.ticks_per_second);
        if (__sync_bool_compare_and_swap(&image->trace_stopped, 0, since))
            image->trace_error = (int32_t)-refusal;
        weir_process.tracing = false;
    }
    weir_signals_restore(signals);
    return refusal ? NULL : thread->track;
}
