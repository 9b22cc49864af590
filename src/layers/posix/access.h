/* Counts one read or write in a POSIX cell. This is the hot path. */
#pragma once

#include "runtime/beneath.h"
#include "runtime/tally.h"
#include "runtime/trace_shared.h"

/* One finished access. */
struct weir_access {
    enum weir_direction direction;
    int64_t offset, size;
    uintptr_t addresses; /* all its buffers' addresses, or-ed together */
};

enum { WEIR_POSIX_STRIDES, WEIR_POSIX_SIZES }; /* the cell's tallies */

/* The slot for a direction, given the one for reading. The schema keeps each pair together. */
#define WEIR_POSIX_SLOT(name, direction) (CELL_POSIX_##name + (int)(direction))

WEIR_INLINE void weir_access_count_pattern(struct weir_cell *cell, struct weir_access access)
{
    enum weir_direction direction = access.direction;
    struct weir_tally *tallies = weir_cell_tallies(cell, CELL_POSIX_SLOTS);
    int64_t *mark = &cell->order->last_byte[direction], last = *mark;
    *mark = access.offset + access.size - 1;
    weir_cell_turn(cell, CELL_POSIX_RW_SWITCHES, direction);
    if (access.offset == last + 1) {
        cell->slots[WEIR_POSIX_SLOT(SEQ_READS, direction)]++;
        cell->slots[WEIR_POSIX_SLOT(CONSEC_READS, direction)]++;
    } else if (access.offset > last) {
        cell->slots[WEIR_POSIX_SLOT(SEQ_READS, direction)]++;
        /* In Darshan one place always goes to the stride 0, which it never reports. */
        if (last)
            weir_tally_add(&tallies[WEIR_POSIX_STRIDES], access.offset - last - 1,
                           WEIR_TALLY_LIMIT - 1);
    }
    weir_tally_add(&tallies[WEIR_POSIX_SIZES], access.size, WEIR_TALLY_LIMIT);
}

WEIR_INLINE void weir_access_count_alignment(struct weir_cell *cell, struct weir_access access)
{
    int64_t block = cell->slots[CELL_POSIX_FILE_ALIGNMENT];
    int64_t excess =
        weir_unlikely(block & (block - 1)) ? access.offset % block : access.offset & (block - 1);
    cell->slots[CELL_POSIX_FILE_NOT_ALIGNED] += excess != 0;
    if (weir_unlikely(access.addresses & weir_process.alignment_mask))
        cell->slots[CELL_POSIX_MEM_NOT_ALIGNED]++;
}

WEIR_INLINE void weir_access_trace(struct weir_thread *thread, const struct weir_name *name,
                                   const struct weir_call *call, struct weir_access access)
{
    if (weir_unlikely(thread->shared.file))
        weir_shared_note_access(&thread->shared, name, access.offset);
    if (weir_unlikely(thread->shared.file) && access.direction == WEIR_WRITE &&
        weir_shared_is_plain_write(call->id))
        weir_shared_note_write(&thread->shared, name, (void *)access.addresses, access.size);
    weir_trace(thread, call, name, access.direction, access.offset, access.size);
}

WEIR_INLINE void weir_access_count(struct weir_thread *thread, struct weir_cell *cell,
                                   const struct weir_call *call, struct weir_access access)
{
    enum weir_direction direction = access.direction;
    int64_t size = access.size;
    int smallest = direction ? CELL_POSIX_SIZE_WRITE_0_100 : CELL_POSIX_SIZE_READ_0_100;
    weir_heat_add(thread, WEIR_HEAT_POSIX + (int)direction, call->start, call->end, size);
    if (weir_unlikely(weir_call_is_enclosed(thread)))
        weir_beneath_count(thread, WEIR_LEVELS, CELL_UNDER_MPIIO_POSIX_READS, direction, size,
                           call);
    cell->slots[WEIR_POSIX_SLOT(READS, direction)]++;
    cell->slots[WEIR_POSIX_SLOT(BYTES_READ, direction)] += size;
    (cell->slots + smallest)[weir_size_class(size)]++;
    if (weir_likely(size))
        weir_cell_raise(cell, WEIR_POSIX_SLOT(MAX_BYTE_READ, direction), access.offset + size - 1);
    weir_access_count_alignment(cell, access);
    weir_cell_time(cell, (enum weir_timer)direction, WEIR_POSIX_SLOT(F_READ_TIME, direction), call);
    weir_cell_stamp(cell, WEIR_POSIX_SLOT(F_READ_START_TIMESTAMP, direction),
                    WEIR_POSIX_SLOT(F_READ_END_TIMESTAMP, direction), call);
    weir_cell_peak(cell, WEIR_POSIX_SLOT(F_MAX_READ_TIME, direction),
                   WEIR_POSIX_SLOT(MAX_READ_TIME_SIZE, direction), call, size);
    weir_access_count_pattern(cell, access);
    if (weir_is_tracing())
        weir_access_trace(thread, cell->name, call, access);
}
