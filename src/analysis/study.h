/* The working state behind a summary, and the steps that fill it. */
#pragma once

#include "analysis/chain.h"
#include "analysis/origin.h"
#include "analysis/steps.h"

#define WEIR_NEGLIGIBLE_SHARE 0.01

enum { WEIR_COSTLIEST = 10, WEIR_DATA_LAYERS = WEIR_LAYER_META };

struct weir_rank {
    int64_t rank;
    struct weir_stack stack;
    double start[WEIR_DATA_LAYERS][WEIR_DIRECTIONS], end[WEIR_DATA_LAYERS][WEIR_DIRECTIONS];
    double io_seconds;     /* as its processes measured it */
    double longest_worker; /* the most I/O time of any one of them */
    double mpi_seconds, lifetime;
    double enclosed_seconds; /* in MPI calls that an I/O library made, which are part of I/O */
    struct {
        double seconds;
        int64_t calls, bytes;
    } exchange;       /* its calls that pass data or recur, unlike those that set things up */
    bool has_process; /* one that started MPI */
    bool is_measured; /* by any process; or else it is a Darshan log's rank */
};

/* Only ranks that the log mentions are held, however many it claims. */
struct weir_ranks {
    struct weir_index numbers;
    WEIR_VECTOR(struct weir_rank) each;
    struct weir_stack common; /* what every rank is taken to have spent besides */
};

/* The candidates for costliest file. */
struct weir_files {
    struct weir_index numbers;
    WEIR_VECTOR(struct weir_file) each;
    bool has_dropped;
};

struct weir_process {
    const char *command, *role, *ending, *call, *call_file, *call_peers, *unseen_program,
        *unseen_cause;
    int64_t parent, rank, pid, status, folded_calls, lost_calls, paused;
    int64_t unseen[WEIR_DIRECTIONS];
    double start, end, call_start;
    double io_seconds, thread_seconds, pipe_seconds, stuck_seconds, mpi_seconds, mpi_thread_seconds;
    bool is_outside; /* neither a rank nor started by one */
};

struct weir_study {
    struct weir_summary summary; /* first, so that each leads to the other */
    const struct weir_log *log;
    struct weir_summary_layer layers[WEIR_LAYERS], used_layers[WEIR_LAYERS];
    struct weir_summary_file costliest[WEIR_COSTLIEST];
    struct weir_summary_call costliest_calls[WEIR_COSTLIEST];
    struct weir_prose prose;
    WEIR_VECTOR(struct weir_finding) findings;

    struct weir_marks marks;
    struct weir_ranks ranks;
    struct weir_files files;
    struct weir_steps steps;
    WEIR_VECTOR(struct weir_process) processes;
    struct weir_stack program; /* all its files */
    const char *chief_folder;  /* holds over half of that time, where no few files do */
    int64_t mapped_bytes, unknown_records, printed_bytes;
    double enclosed_seconds;    /* of all ranks */
    int64_t worlds;             /* of MPI, if more than one */
    double printing_seconds;    /* of the rank that spent longest on its standard streams */
    const char *chief_function; /* has over half of the time in MPI */
    bool has_process_times, has_mpi_times;
    bool has_launcher;
    bool is_capped;  /* some timers add up to more than the wall time */
    bool has_gaps;   /* a note tells of I/O that the figures lack */
    bool has_losses; /* of whole programs, ranks or calls */
};

#define weir_study_text(study, ...) weir_prose_text(&(study)->prose, __VA_ARGS__)
#define weir_study_count(study, ...) weir_prose_count(&(study)->prose, __VA_ARGS__)
#define weir_study_note(study, ...) weir_prose_note(&(study)->prose, __VA_ARGS__)

const char *weir_study_program(struct weir_study *study, const char *command); /* gzip */

/* "ranks 0-3, 7". It sorts the list. */
const char *weir_study_rank_list(struct weir_study *study, int64_t *ranks, size_t count);

/* Of a process: "rank 3" or "process 1234 (gzip)". */
const char *weir_study_who(struct weir_study *study, const struct weir_process *process);

bool weir_process_is_rank(const struct weir_process *process);
bool weir_process_is_launcher(const struct weir_process *process);

struct weir_rank *weir_ranks_find(struct weir_ranks *ranks, int64_t rank, struct weir_error *error);
bool weir_ranks_add(struct weir_study *study, const struct weir_use *use, struct weir_error *error);

/* Its time in I/O. */
double weir_rank_seconds(const struct weir_study *study, const struct weir_rank *rank);

/* Its time in MPI, and in MPI-IO beyond the file system's part. */
double weir_rank_waiting(const struct weir_study *study, const struct weir_rank *rank);

bool weir_call_starts_library(const char *function); /* MPI_Init and its like */

/* How long the ranks took between them to move a layer's bytes. */
double weir_ranks_elapsed(struct weir_study *study, enum weir_layer layer,
                          enum weir_direction direction);

/* How many of the costliest files it takes to pass half of all file time, or 0 if they do not. */
size_t weir_study_chief_files(const struct weir_study *study);

/* The time in MPI-IO that did not go to the file system, if that is most of it; or else 0. */
double weir_study_collective_wait(const struct weir_study *study);

/* Whether printing took a share of the run that is worth telling. */
bool weir_study_prints_much(const struct weir_study *study);

bool weir_files_add(struct weir_files *files, const struct weir_use *use, struct weir_error *error);

/* Ties the last note to a finding of one of the kinds, which end in NULL, if that has at least a
 * third of the wall seconds that the note is about. */
void weir_study_tie_note(struct weir_study *study, const char *const *kinds, double seconds);

/* The steps, in order. */
bool weir_study_layers(struct weir_study *study, struct weir_error *error);
bool weir_study_files(struct weir_study *study, struct weir_error *error);
bool weir_study_folder(struct weir_study *study, struct weir_error *error);
bool weir_study_processes(struct weir_study *study, struct weir_error *error);
bool weir_study_autoperf(struct weir_study *study, struct weir_error *error);
bool weir_study_calls(struct weir_study *study, struct weir_error *error);
void weir_study_time(struct weir_study *study);
void weir_study_rates(struct weir_study *study);
void weir_study_endings(struct weir_study *study);
void weir_study_gaps(struct weir_study *study);
void weir_study_split(struct weir_study *study);
bool weir_study_findings(struct weir_study *study, struct weir_error *error);
bool weir_study_amplification(struct weir_study *study, struct weir_error *error);
void weir_study_caveats(struct weir_study *study);
void weir_study_verdict(struct weir_study *study);
