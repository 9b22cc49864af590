/* This node's running jobs, as their spools tell of them. Reading takes no lock, writes nothing and
 * keeps nothing open between snapshots, so a job cannot tell that it is watched. */
#pragma once

#include "collect/awaits.h"
#include "collect/ledger.h"
#include "collect/symbols.h"

enum { WEIR_LIVE_BUSIEST = 20, WEIR_LIVE_ENDINGS = 3 };

/* The first two are directions. */
enum weir_gauge_kind {
    WEIR_GAUGE_SENT = WEIR_DIRECTIONS,
    WEIR_GAUGE_RECEIVED,
    WEIR_GAUGE_MPI_CALLS,
    WEIR_GAUGE_IO_TIME, /* in ticks */
    WEIR_GAUGE_MPI_TIME,
    WEIR_GAUGES,
};

struct weir_gauge {
    uint64_t total, before;
    double rate; /* for each second since the snapshot before; unknown in a job's first */
};

struct weir_live_file {
    char *path;
    struct weir_gauge gauges[WEIR_DIRECTIONS];
};

/* Texts are NULL where there is nothing to tell. */
struct weir_live_call {
    const char *function;
    const char *within; /* the call of an I/O library that it serves */
    double seconds;     /* unknown for such a library's own call */
    char *file, *site, *communicator;
    struct weir_awaits awaits;
};

struct weir_live_process {
    uint64_t key, start;
    int32_t pid, parent_pid;
    int32_t rank, ranks; /* ranks is 0 outside MPI */
    uint64_t family;     /* the same for the worlds of one launcher and size; 0 until it is known */
    size_t world;        /* from 0, among those of the job that still run */
    char *command;
    bool is_running, is_launcher;
    struct weir_gauge gauges[WEIR_GAUGES];
    struct weir_live_call call;
    struct weir_memberships memberships;
    /* What each cell of a file held when it was last read. */
    struct weir_index cell_numbers;
    WEIR_VECTOR(struct weir_live_cell) cells;
};

struct weir_live_note {
    const char *kind;
    char *text;
    WEIR_VECTOR(int64_t) ranks; /* that it is about */
};

struct weir_live_notes {
    struct weir_live_note *items;
    size_t count, capacity;
};

struct weir_live_job {
    uint64_t key, now; /* the tick of its latest snapshot */
    struct weir_folder folder;
    uid_t owner;
    double seconds;
    bool is_found, is_finishing; /* the latter once its command has ended */
    struct weir_gauge gauges[WEIR_GAUGE_IO_TIME];
    /* Ranks in order, and then the rest. Of those that have ended, only ranks stay. */
    WEIR_VECTOR(struct weir_live_process) processes;
    size_t worlds;
    struct weir_live_notes notes;
    WEIR_VECTOR(struct weir_live_file) files;                    /* that were read or written */
    const struct weir_live_file *busiest[WEIR_LIVE_BUSIEST + 1]; /* NULL ends it */
    struct weir_index file_numbers;
    struct weir_index settled; /* the spools that have been read for the last time */
    off_t packed;              /* how much of the pack has been read */
    struct weir_symbols symbols;
};

/* Start from zeros. */
struct weir_live {
    const char *place;                        /* the setting `spool` */
    WEIR_VECTOR(struct weir_live_job *) jobs; /* oldest first */
    struct weir_live_notes notes;             /* on folders that show no job */
    struct weir_live_notes endings;           /* the latest jobs that ended while watched */
};

/* Takes a snapshot. Rates are for the time since the one before. */
void weir_live_refresh(struct weir_live *live);
void weir_live_free(struct weir_live *live);

/* The part of the latest interval that went to one of the gauges of time, or unknown. */
double weir_live_share(const struct weir_live_job *job, const struct weir_gauge *gauge);

/* "MPI_Recv from rank 1, tag 7", "write on /data/out". The caller frees it. */
char *weir_live_call_spell(const struct weir_live_call *call);
