/* What a log comes to: where the time went, and what the log cannot tell.
 *
 * Any number may be WEIR_UNKNOWN. Text may hold any bytes but NUL, in sentences too, since they
 * quote names: see weir_escape. docs/summary.md defines each figure. */
#pragma once

#include "log.h"

/* The first two have the values of the directions. */
enum weir_task { WEIR_TASK_READ, WEIR_TASK_WRITE, WEIR_TASK_METADATA, WEIR_TASKS };

/* Calls of one interface on the program's files. Layers can lie on each other: never add them. */
struct weir_summary_layer {
    const char *name;
    int64_t opens;
    int64_t calls[WEIR_DIRECTIONS];
    int64_t bytes[WEIR_DIRECTIONS];
    double rate[WEIR_DIRECTIONS]; /* all the bytes, over the time that moving them took */
    double seconds[WEIR_TASKS];   /* added up over processes */
};

struct weir_summary_file {
    const char *name;
    bool is_folded; /* it stands for many files of a folder */
    int64_t bytes[WEIR_DIRECTIONS];
    double seconds;      /* added up over processes; nested layers count once */
    double share;        /* of that time for all the program's files */
    enum weir_task task; /* what most of the time went to */
};

/* Time in I/O: of ranks in an MPI job, and otherwise of processes. Shares are of wall time. */
struct weir_summary_time {
    bool is_estimate;            /* from the timers of files, for lack of process records */
    int64_t slowest;             /* a rank, or with a command a process id */
    const char *slowest_command; /* NULL for a rank, or if unknown */
    double slowest_seconds, slowest_share;
    double mean_seconds, mean_share;
    double total_seconds;
    double thread_seconds;
};

enum weir_part { WEIR_PART_COMPUTING, WEIR_PART_MPI, WEIR_PART_IO, WEIR_PART_METADATA, WEIR_PARTS };

/* Seconds that add up to the wall time. Where the time in MPI is unknown, it is part of computing.
 */
struct weir_summary_split {
    bool is_known;
    int64_t slowest_rank; /* the one that spent least time in MPI, waiting for the others */
    double slowest[WEIR_PARTS], mean[WEIR_PARTS];
    double mpi_total_seconds, mpi_thread_seconds; /* added up over ranks, and over their threads */
};

/* Calls of MPI or OpenSHMEM from one place, other than on files, added up over ranks. */
struct weir_summary_call {
    const char *function, *site;
    int64_t calls, bytes;
    double seconds, share; /* of that time for all such calls */
};

/* Files of launchers and of the MPI library, which the layers and costliest files leave out. */
struct weir_summary_support {
    int64_t files;
    int64_t bytes[WEIR_DIRECTIONS];
    double seconds;
};

/* Something to change. docs/findings.md lists the kinds, and how their seconds are estimated.
 * Two findings may claim the same seconds: never add them. */
struct weir_finding {
    const char *kind;      /* a stable word, such as "small-requests" */
    double seconds, share; /* of wall time at stake */
    const char *text;      /* what happened */
    const char *change;    /* what to do about it */
    /* The evidence. What does not apply is NULL or WEIR_UNKNOWN. */
    const char *file; /* a name, or a pattern with stars that stands for many */
    const char *dataset, *site;
    int64_t rank;
};

enum { WEIR_STEP_FILES = 3 };

/* One launch of ranks, with the processes that they started. */
struct weir_summary_step {
    int64_t number;
    const char *command;
    int64_t ranks, first_rank, missing_ranks, hosts;
    double start, seconds;
    double io_seconds, mpi_seconds; /* of the mean rank */
    int64_t bytes[WEIR_DIRECTIONS];
    size_t file_count;
    const struct weir_summary_file *files; /* costliest first */
};

struct weir_summary {
    const char *verdict; /* a sentence or two */
    const char *command;
    bool is_mpi, is_unfinished;
    int64_t ranks;
    int64_t processes; /* launchers aside */
    int64_t status;
    double wall_seconds;
    struct weir_summary_split split;
    struct weir_summary_time io;
    struct weir_summary_support support;
    int64_t files_touched;
    size_t layer_count, file_count, call_count, note_count;
    const struct weir_summary_layer *layers; /* those in use, uppermost first */
    const struct weir_summary_file *files;   /* costliest first */
    const struct weir_summary_call *calls;   /* the same */
    const struct weir_note *notes;           /* gravest first */
    size_t finding_count;
    const struct weir_finding *findings; /* most seconds first */
    bool has_ranks;                      /* by MPI, or by a launcher's variables alone */
    int64_t hosts;
    double clock_error;                    /* seconds by which a host's times may be off */
    size_t step_count;                     /* 0 unless there are several */
    const struct weir_summary_step *steps; /* in order of starting */
};

/* The summary borrows text from the log, so free it before closing that. */
WEIR_API struct weir_summary *weir_summary_new(const struct weir_log *log,
                                               struct weir_error *error);
WEIR_API void weir_summary_free(struct weir_summary *summary);
