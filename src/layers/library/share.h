/* Hands on what happened beneath a call whose objects were not known until it ended. */
#pragma once

#include "runtime/beneath.h"

#pragma GCC visibility push(hidden)

/* Not a real number, since the program may trap an inexact result. */
struct weir_fraction {
    int64_t part, whole;
};

#define WEIR_WHOLE ((struct weir_fraction){1, 1})

WEIR_INLINE int64_t weir_fraction_of(struct weir_fraction fraction, int64_t amount)
{
    if (fraction.whole <= 0 || fraction.part >= fraction.whole)
        return amount;
    return (int64_t)((__int128)amount * fraction.part / fraction.whole);
}

/* The cell that a call is linked to, and how much of its counts is not to be handed on. */
struct weir_beneath_mark {
    struct weir_cell *cell;
    int64_t kept[CELL_UNDER_LIBRARY_SLOTS];
};

WEIR_INLINE struct weir_beneath_mark weir_beneath_mark(const struct weir_thread *thread,
                                                       enum weir_level level)
{
    struct weir_beneath_mark mark = {.cell = thread->links[level]};
    if (mark.cell)
        memcpy(mark.kept, mark.cell->slots, sizeof mark.kept);
    return mark;
}

/* Gives `name` a share of what has been counted since the mark and is not yet handed on. */
static inline void weir_beneath_move(struct weir_thread *thread, struct weir_beneath_mark *mark,
                                     struct weir_name *name, struct weir_fraction share)
{
    struct weir_cell *from = mark->cell;
    if (!from || memcmp(from->slots, mark->kept, sizeof mark->kept) == 0)
        return;
    struct weir_cell *to = weir_cell_of(thread, name, from->block.module);
    for (int i = 0; to && i < CELL_UNDER_LIBRARY_SLOTS; i++) {
        int64_t amount = weir_fraction_of(share, from->slots[i] - mark->kept[i]);
        from->slots[i] -= amount;
        to->slots[i] += amount;
        mark->kept[i] += to == from ? amount : 0;
    }
}

#pragma GCC visibility pop
