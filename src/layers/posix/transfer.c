/* Counts the reads and writes that the hot path leaves: first uses, shared descriptors, pipes,
 * vectors and copies. */
#include "layers/posix/transfer.h"

#include "base/syscall.h"

#include <sys/stat.h>

/* Calls in a row after which a thread has a descriptor's position to itself again. */
enum { STREAK_TO_OWN = 16 };

/* Whether an MPI-IO call is using one of the files in which ROMIO and Open MPI keep shared pointers
 * or try locks. Any other may be the program's, under another spelling. */
static bool is_mpiio_support(const struct weir_thread *thread, const struct weir_name *name)
{
    const struct weir_cell *link = thread->links[WEIR_LEVEL_MPIIO];
    const char *suffix = link && link->name != name ? strrchr(name->leaf, '.') : NULL;
    return suffix && ((strcmp(suffix, ".sm") == 0 && strstr(name->leaf, "_cid-")) ||
                      strcmp(suffix, ".lock") == 0 || strstr(name->leaf, ".shfp.") ||
                      strstr(name->leaf, ".locktest."));
}

/* Returns whether the access was kept out of the links, which the hot path cannot do. */
static bool count_access(struct weir_thread *thread, struct weir_cell *cell,
                         const struct weir_call *call, const struct weir_access *access)
{
    struct weir_cell *links[WEIR_LEVELS];
    bool unlinked = is_mpiio_support(thread, cell->name);
    if (unlinked) {
        memcpy(links, thread->links, sizeof links);
        memset(thread->links, 0, sizeof links);
    }
    weir_access_count(thread, cell, call, *access);
    if (unlinked)
        memcpy(thread->links, links, sizeof links);
    return unlinked;
}

/* The cell for a file; or NULL, having counted traffic that is not a file's. */
static struct weir_cell *cell_for(struct weir_thread *thread, struct weir_name *name,
                                  const struct weir_access *access)
{
    if (weir_name_is(name, WEIR_NAME_NOT_A_FILE)) {
        int64_t *bytes = name == weir_names.pipes ? thread->pipe_bytes : thread->device_bytes;
        bytes[access->direction] += access->size;
        return NULL;
    }
    struct weir_cell *cell = weir_cell_of(thread, name, WEIR_POSIX);
    if (cell)
        cell->slots[CELL_POSIX_FILE_ALIGNMENT] = name->block_size;
    return cell;
}

void weir_posix_count_background(struct weir_thread *thread, struct weir_name *name,
                                 const struct weir_call *call, const struct weir_access *access)
{
    struct weir_cell *cell = cell_for(thread, name, access);
    if (!cell)
        return;
    /* Requests are not counted in the order in which they ended. */
    int end_slot = WEIR_POSIX_SLOT(F_READ_END_TIMESTAMP, access->direction);
    int64_t latest = cell->slots[end_slot];
    count_access(thread, cell, call, access);
    weir_cell_raise(cell, end_slot, latest);
}

int64_t weir_posix_appended_at(int fd, int64_t size)
{
    struct stat info = {0};
    weir_syscall(SYS_fstat, fd, &info);
    return info.st_size > size ? info.st_size - size : 0;
}

/* While threads take turns on a descriptor, none can track its position, so the kernel is asked. */
static int64_t advance(struct weir_descriptor *descriptor, struct weir_cell *cell, int fd,
                       int64_t size, uint64_t now)
{
    if (descriptor->holder != cell) {
        descriptor->streak = descriptor->holder ? 0 : STREAK_TO_OWN;
        descriptor->agreements = 0;
        descriptor->holder = cell;
    }
    bool own = descriptor->streak >= STREAK_TO_OWN;
    descriptor->streak += !own;
    descriptor->cell = own ? cell : NULL;
    return weir_descriptor_advance(descriptor, cell->name, fd, size, now, own);
}

/* Any access at all. Returns whether the descriptor leads to a file. */
static bool count_slowly(struct weir_thread *thread, int fd, int flags,
                         const struct weir_call *call, struct weir_access access)
{
    struct weir_name *name;
    struct weir_descriptor *descriptor = weir_descriptor_get(thread, fd, &name);
    struct weir_cell *cell = descriptor ? cell_for(thread, name, &access) : NULL;
    if (!cell)
        return false;
    if (!descriptor->cell && !descriptor->holder)
        descriptor->cell = cell;

    bool appends = access.direction == WEIR_WRITE && (descriptor->append || flags & RWF_APPEND);
    if (appends)
        weir_descriptor_share(descriptor);
    if (access.offset < 0)
        access.offset = advance(descriptor, cell, fd, access.size, call->end);
    else if (appends)
        access.offset = weir_posix_appended_at(fd, access.size);
    if (count_access(thread, cell, call, &access))
        descriptor->cell = NULL;
    return true;
}

static void occupy(struct weir_thread *thread, const struct weir_call *call, bool file)
{
    if (file)
        weir_call_occupy(thread, call, WEIR_WORK_DATA);
    else if (!thread->mpi.call && !weir_process.mpi_starting)
        thread->pipe_time += (int64_t)weir_call_duration(call);
}

uintptr_t weir_posix_vector_addresses(const struct iovec *vector, int count)
{
    uintptr_t addresses = 0;
    for (int i = 0; i < count; i++)
        addresses |= (uintptr_t)vector[i].iov_base;
    return addresses;
}

/* libstdc++ writes its buffer, and what did not fit in it, as a vector. */
static void count_text(const struct weir_transfer *event, int64_t result)
{
    const struct iovec *vector = event->buffer;
    if (!event->vector_count)
        weir_transfer_count_text(event, event->buffer, result, result);
    else if (vector->iov_len <= (size_t)result)
        weir_transfer_count_text(event, vector->iov_base, (int64_t)vector->iov_len, result);
}

static void count_transfer(struct weir_thread *thread, const struct weir_transfer *event,
                           enum weir_direction direction, int64_t result)
{
    if (result < 0) {
        struct weir_name *name = weir_descriptor_name(thread, event->fd);
        occupy(thread, &event->call, name && name->block_size);
        if (name && name->block_size)
            weir_trace_plain(thread, &event->call, name);
        return;
    }
    if (direction == WEIR_WRITE && event->cell && event->cell->owner == thread)
        count_text(event, result);
    struct weir_access access = {direction, event->offset, result, (uintptr_t)event->buffer};
    if (event->vector_count)
        access.addresses = weir_posix_vector_addresses(event->buffer, event->vector_count);
    occupy(thread, &event->call,
           count_slowly(thread, event->fd, event->flags, &event->call, access));
}

void weir_transfer_end_slowly(struct weir_transfer *event, enum weir_direction direction,
                              int64_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    count_transfer(thread, event, direction, result);
    weir_thread_leave(thread);
}

/* The kernel does not say which side took the time, so each gets half. */
void weir_posix_copy(struct weir_copy *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    uint64_t middle = event->call.start + weir_call_duration(&event->call) / 2;
    const struct weir_call halves[] = {
        {.id = event->call.id, .start = event->call.start, .end = middle},
        {.id = event->call.id, .start = middle, .end = event->call.end}};
    for (int side = 0; side < WEIR_DIRECTIONS && result >= 0; side++) {
        const int64_t *end = side == WEIR_READ ? event->from_offset : event->to_offset;
        struct weir_access access = {side, end ? *end - result : WEIR_AT_POSITION, result, 0};
        occupy(thread, &halves[side],
               count_slowly(thread, side == WEIR_READ ? event->from : event->to, 0, &halves[side],
                            access));
        thread->kernel_excess[side] -= event->unmetered ? result : 0;
    }
    weir_thread_leave(thread);
}
