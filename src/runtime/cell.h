/* Finds a thread's cell for a name, and holds the arithmetic that layers share. */
#pragma once

#include "runtime/trace.h"

#pragma GCC visibility push(hidden)

struct weir_cell *weir_cell_find(struct weir_thread *thread, struct weir_name *name,
                                 enum weir_module_id module);

/* A cell that no search will find, or NULL. */
struct weir_cell *weir_cell_make(struct weir_thread *thread, struct weir_name *name,
                                 enum weir_module_id module);

/* Sets a counter of text, or of a record id, to a name. The collector spells it. */
WEIR_INLINE void weir_cell_refer(struct weir_cell *cell, int slot, const struct weir_name *name)
{
    cell->slots[slot] = (intptr_t)name;
}

/* The cell to count in. Short of memory it is one of a folded name, and at the very end NULL. */
WEIR_INLINE struct weir_cell *weir_cell_of(struct weir_thread *thread, struct weir_name *name,
                                           enum weir_module_id module)
{
    struct weir_cell *cell = __atomic_load_n(&name->cells, __ATOMIC_ACQUIRE);
    if (weir_likely(cell && cell->owner == thread && cell->block.module == module))
        return cell;
    return weir_cell_find(thread, name, module);
}

/* Adds the part of a call that no earlier call on this file covered, so that threads which overlap
 * count once. */
WEIR_INLINE void weir_cell_time(struct weir_cell *cell, enum weir_timer timer, int slot,
                                const struct weir_call *call)
{
    uint64_t *latest = &cell->order->latest[timer];
    uint64_t covered = __atomic_load_n(latest, __ATOMIC_RELAXED);
    uint64_t from = call->start > covered ? call->start : covered;
    if (weir_likely(call->end > from)) {
        cell->slots[slot] += (int64_t)(call->end - from);
        __atomic_store_n(latest, call->end, __ATOMIC_RELAXED);
    }
}

WEIR_INLINE void weir_cell_stamp(struct weir_cell *cell, int start_slot, int end_slot,
                                 const struct weir_call *call)
{
    if (weir_unlikely(!cell->slots[start_slot]))
        cell->slots[start_slot] = (int64_t)call->start;
    cell->slots[end_slot] = (int64_t)call->end;
}

/* A metadata call, in the cell's timer and the thread's, and in the trace. */
WEIR_INLINE void weir_cell_time_meta(struct weir_cell *cell, int slot, const struct weir_call *call)
{
    weir_cell_time(cell, WEIR_TIMER_META, slot, call);
    weir_call_occupy(cell->owner, call, WEIR_WORK_META);
    weir_trace_plain(cell->owner, call, cell->name);
}

WEIR_INLINE void weir_cell_raise(struct weir_cell *cell, int slot, int64_t value)
{
    cell->slots[slot] = value > cell->slots[slot] ? value : cell->slots[slot];
}

WEIR_INLINE void weir_cell_peak(struct weir_cell *cell, int time_slot, int size_slot,
                                const struct weir_call *call, int64_t size)
{
    int64_t duration = (int64_t)weir_call_duration(call);
    if (weir_unlikely(duration > cell->slots[time_slot])) {
        cell->slots[time_slot] = duration;
        cell->slots[size_slot] = size;
    }
}

WEIR_INLINE void weir_cell_turn(struct weir_cell *cell, int switches_slot,
                                enum weir_direction direction)
{
    int32_t before = cell->order->last_direction, now = (int32_t)direction + 1;
    if (weir_unlikely(before != now)) {
        cell->slots[switches_slot] += before != 0;
        cell->order->last_direction = now;
    }
}

/* Darshan's size class. No two edges have the same highest bit, so one comparison settles it. */
WEIR_INLINE size_t weir_size_class(int64_t size)
{
    static const int64_t edges[] = {100,     1 << 10,  10 << 10,  100 << 10, 1 << 20,
                                    4 << 20, 10 << 20, 100 << 20, 1 << 30,   INT64_MAX};
    static const uint8_t class_of_power[64] = {
        [7 ... 10] = 1, [11 ... 13] = 2, [14 ... 16] = 3, [17 ... 20] = 4, [21 ... 22] = 5,
        [23] = 6,       [24 ... 26] = 7, [27 ... 30] = 8, [31 ... 63] = 9,
    };
    size_t lowest = class_of_power[63 ^ (unsigned)__builtin_clzll((uint64_t)size | 1)];
    return lowest + (size > edges[lowest]);
}

/* The cell's tallies, which follow its `slots` slots. */
WEIR_INLINE struct weir_tally *weir_cell_tallies(struct weir_cell *cell, int slots)
{
    return (struct weir_tally *)(cell->slots + slots);
}

#pragma GCC visibility pop
