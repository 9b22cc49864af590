/* The steps of a snapshot. */
#pragma once

#include "collect/sure.h"
#include "live/live.h"

/* A call that has lasted this many seconds is worth explaining. */
#define WEIR_LONG_WAIT 1.0

struct weir_live_cell {
    size_t file; /* WEIR_ABSENT if it is none of the job's */
    uint64_t bytes[WEIR_DIRECTIONS];
};

/* One look at one spool. */
struct weir_look {
    struct weir_live_job *job;
    struct weir_live_process *process;
    struct weir_view view;
    const char *bytes;
    struct weir_image image;
    WEIR_VECTOR(const struct weir_thread *) threads;
    WEIR_VECTOR(const struct weir_cell *) comms;
};

/* Maps a spool that may change or shrink meanwhile, with a view's margin. NULL if it cannot. One
 * may be mapped at a time. */
const char *weir_live_map(int fd, size_t size);
void weir_live_unmap(void);

/* Brings the processes of a job whose folder is open up to date. */
void weir_live_read_spools(struct weir_live_job *job);
void weir_live_process_free(struct weir_live_process *process);

/* Adds what the cells have gained to the gauges, and lists the threads and communicators. */
void weir_live_count(struct weir_look *look);

/* Ends an interval, of unknown length in a job's first snapshot. */
void weir_live_rate(struct weir_live_job *job, double seconds);

/* Whether a call of the C library is file I/O, and no wait on a pipe or a terminal. */
bool weir_live_is_io(const struct weir_look *look, struct weir_activity activity);

void weir_live_read_call(struct weir_look *look);
void weir_live_call_clear(struct weir_live_call *call);

/* Sorts the ranks into worlds, drops what has ended, and puts peers in world ranks. */
void weir_live_arrange(struct weir_live_job *job);

/* Which ranks of a world wait for which, directly or through others. */
struct weir_waits {
    const struct weir_live_process *ranks;
    size_t count, words;
    uint64_t *bits;
    bool *is_open; /* it may be waiting for something that cannot be seen from here */
};

struct weir_waits weir_waits_find(const struct weir_live_process *ranks, size_t count);
bool weir_waits_for(const struct weir_waits *waits, size_t waiter, size_t other);
void weir_waits_free(struct weir_waits *waits);

/* Adds the job's notes on who holds up whom. */
void weir_live_explain(struct weir_live_job *job);

/* The caller frees it. */
__attribute__((format(printf, 1, 2))) char *weir_live_text(const char *format, ...);

/* Takes over the text. */
struct weir_live_note *weir_live_note(struct weir_live_notes *notes, const char *kind, char *text);
void weir_live_notes_clear(struct weir_live_notes *notes);
