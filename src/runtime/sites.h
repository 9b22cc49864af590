/* A site is one thread's state for the calls of one function from one return address. */
#pragma once

#include "runtime/cell.h"

#pragma GCC visibility push(hidden)

enum weir_site_kind {
    WEIR_SITE_NEW,
    WEIR_SITE_PROGRAM,
    WEIR_SITE_BENEATH, /* in a library that serves a call of the program's */
    WEIR_SITE_RELAY,   /* in a language binding: the program's return address is up the stack */
};

struct weir_site {
    const void *caller;
    uint32_t id;
    enum weir_site_kind kind;
    struct weir_cell *cell; /* of one in the program */
    union {
        size_t relay;             /* how far above the event that address lies, or 0 if it moves */
        struct weir_pe_page *pes; /* those around the PE of its latest OpenSHMEM call */
        /* What its latest call was given, which the next is likely to be given again. */
        struct {
            struct weir_comm *comm;
            struct weir_type_handle *type;
            struct weir_peer *peer;
            struct weir_open_file *file;
            struct weir_request *request;
        };
    };
};

struct weir_site *weir_site_search(struct weir_thread *thread, uint32_t id, const void *caller);

WEIR_INLINE struct weir_site **weir_site_place(struct weir_thread *thread, const void *caller)
{
    return &thread->sites[((uintptr_t)caller ^ (uintptr_t)caller >> 7) % WEIR_RECENT_SITES];
}

/* NULL if there is none yet. */
struct weir_site *weir_site_known(struct weir_thread *thread, uint32_t id, const void *caller);

/* NULL if memory has run out. */
WEIR_INLINE struct weir_site *weir_site_at(struct weir_thread *thread, uint32_t id,
                                           const void *caller)
{
    struct weir_site *site = *weir_site_place(thread, caller);
    if (weir_likely(site && site->caller == caller && site->id == id))
        return site;
    return weir_site_search(thread, id, caller);
}

/* Takes a new site to be in the program, and gives it a cell. The thread must have been entered. */
bool weir_site_open(struct weir_thread *thread, struct weir_site *site);

WEIR_INLINE void weir_site_count_call(struct weir_cell *cell, const struct weir_call *call)
{
    int64_t duration = (int64_t)weir_call_duration(call);
    cell->slots[CELL_SITE_CALLS]++;
    cell->slots[CELL_SITE_F_TIME] += duration;
    if (weir_unlikely(duration > cell->slots[CELL_SITE_F_MAX_TIME]))
        cell->slots[CELL_SITE_F_MAX_TIME] = duration;
    /* 0 stands for none yet, and comes out as the greatest. */
    if (weir_unlikely((uint64_t)duration - 1 < (uint64_t)cell->slots[CELL_SITE_F_MIN_TIME] - 1))
        cell->slots[CELL_SITE_F_MIN_TIME] = duration;
}

WEIR_INLINE void weir_site_count_bytes(struct weir_cell *cell, int64_t sent, int64_t received)
{
    cell->slots[CELL_SITE_BYTES_SENT] += sent;
    cell->slots[CELL_SITE_BYTES_RECEIVED] += received;
    (cell->slots + CELL_SITE_SIZE_0_100)[weir_size_class(sent ? sent : received)]++;
}

/* Counts a call that opened a file, unless MPI made it. The thread must have been entered. */
void weir_site_count_open(struct weir_thread *thread, const struct weir_call *call,
                          struct weir_name *file);

#pragma GCC visibility pop
