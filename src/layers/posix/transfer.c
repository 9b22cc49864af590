/* Counts reads and writes in the POSIX module. This is the hot path. */
#include "layers/posix/transfer.h"

#include "base/syscall.h"
#include "runtime/tally.h"

#include <sys/stat.h>

enum { STRIDES, SIZES }; /* the cell's tallies */

/* The slot for a direction, given the one for reading. The schema keeps each pair together. */
#define SLOT(name, direction) (CELL_POSIX_##name + (int)(direction))

WEIR_INLINE void count_pattern(struct weir_cell *cell, const struct weir_access *access)
{
    enum weir_direction direction = access->direction;
    int64_t *mark = &cell->order->last_byte[direction], last = *mark, offset = access->offset;
    bool onward = offset > last;
    cell->slots[SLOT(SEQ_READS, direction)] += onward;
    cell->slots[SLOT(CONSEC_READS, direction)] += offset == last + 1;
    *mark = offset + access->size - 1;
    weir_cell_turn(cell, CELL_POSIX_RW_SWITCHES, direction);

    struct weir_tally *tallies = weir_cell_tallies(cell, CELL_POSIX_SLOTS);
    weir_tally_add(&tallies[STRIDES], (offset - last - 1) & -(int64_t)(onward & (last != 0)));
    weir_tally_add(&tallies[SIZES], access->size);
}

WEIR_INLINE void count_alignment(struct weir_cell *cell, const struct weir_access *access)
{
    int64_t block = cell->slots[CELL_POSIX_FILE_ALIGNMENT];
    int64_t excess =
        weir_unlikely(block & (block - 1)) ? access->offset % block : access->offset & (block - 1);
    cell->slots[CELL_POSIX_FILE_NOT_ALIGNED] += excess != 0;
    cell->slots[CELL_POSIX_MEM_NOT_ALIGNED] +=
        (access->addresses & weir_process.alignment_mask) != 0;
}

WEIR_INLINE void count_access(struct weir_thread *thread, struct weir_cell *cell,
                              const struct weir_call *call, const struct weir_access *access)
{
    enum weir_direction direction = access->direction;
    int64_t size = access->size;
    cell->slots[SLOT(READS, direction)]++;
    cell->slots[SLOT(BYTES_READ, direction)] += size;
    cell->slots[(direction ? CELL_POSIX_SIZE_WRITE_0_100 : CELL_POSIX_SIZE_READ_0_100) +
                weir_size_class(size)]++;
    if (weir_likely(size))
        weir_cell_raise(cell, SLOT(MAX_BYTE_READ, direction), access->offset + size - 1);
    count_alignment(cell, access);
    weir_cell_time(cell, (enum weir_timer)direction, SLOT(F_READ_TIME, direction), call);
    weir_cell_stamp(cell, SLOT(F_READ_START_TIMESTAMP, direction),
                    SLOT(F_READ_END_TIMESTAMP, direction), call);
    weir_cell_peak(cell, SLOT(F_MAX_READ_TIME, direction), SLOT(MAX_READ_TIME_SIZE, direction),
                   call, size);
    weir_heat_add(thread, WEIR_HEAT_POSIX + (int)direction, call->start, call->end, size);
    count_pattern(cell, access);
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
    if (cell)
        count_access(thread, cell, call, access);
}

/* Linux appends even where an offset is given. */
static int64_t appended_at(int fd, int64_t size)
{
    struct stat info = {0};
    weir_syscall(SYS_fstat, fd, &info);
    return info.st_size > size ? info.st_size - size : 0;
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
    if (!descriptor->cell)
        descriptor->cell = cell;
    else if (descriptor->cell != cell && access.offset < 0 && descriptor->sharing)
        weir_descriptor_share(descriptor);

    bool appends = access.direction == WEIR_WRITE && (descriptor->append || flags & RWF_APPEND);
    if (appends)
        weir_descriptor_share(descriptor);
    if (access.offset < 0)
        access.offset = weir_descriptor_advance(descriptor, name, fd, access.size, call->end);
    else if (appends)
        access.offset = appended_at(fd, access.size);
    count_access(thread, cell, call, &access);
    return true;
}

static void occupy(struct weir_thread *thread, const struct weir_call *call, bool file)
{
    if (file)
        weir_call_occupy(thread, call, WEIR_HEAT_DATA_TIME);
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

WEIR_INLINE void finish(struct weir_transfer *event, enum weir_direction direction, int64_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    const struct weir_call call = event->call;
    struct weir_access access = {direction, event->offset, result, (uintptr_t)event->buffer};
    struct weir_descriptor *descriptor = weir_descriptor_peek(thread, event->fd);
    struct weir_cell *cell =
        descriptor ? __atomic_load_n(&descriptor->cell, __ATOMIC_RELAXED) : NULL;
    if (weir_unlikely(result < 0)) {
        struct weir_name *name = weir_descriptor_name(thread, event->fd);
        occupy(thread, &event->call, name && name->block_size);
    } else if (weir_likely(cell && cell->owner == thread &&
                           !(event->vector_count | descriptor->append))) {
        if (access.offset < 0)
            access.offset =
                weir_descriptor_advance(descriptor, cell->name, event->fd, result, call.end);
        weir_call_occupy(thread, &call, WEIR_HEAT_DATA_TIME);
        count_access(thread, cell, &call, &access);
    } else {
        if (event->vector_count)
            access.addresses = weir_posix_vector_addresses(event->buffer, event->vector_count);
        occupy(thread, &event->call,
               count_slowly(thread, event->fd, event->flags, &event->call, access));
    }
    weir_thread_leave(thread);
}

void weir_posix_read(struct weir_transfer *event, intptr_t result)
{
    finish(event, WEIR_READ, result);
}

void weir_posix_write(struct weir_transfer *event, intptr_t result)
{
    finish(event, WEIR_WRITE, result);
}

/* The kernel does not say which side took the time, so each gets half. */
void weir_posix_copy(struct weir_copy *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    uint64_t middle = event->call.start + weir_call_duration(&event->call) / 2;
    const struct weir_call halves[] = {{.start = event->call.start, .end = middle},
                                       {.start = middle, .end = event->call.end}};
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
