/* A job's launches and hosts, from its process table. The summary and the tables share them. */
#pragma once

#include "analysis/tally.h"

struct weir_launch {
    struct weir_summary_step step;
    bool is_sized; /* the log tells how many ranks it should have */
    double end;
    WEIR_VECTOR(int64_t) ranks; /* that it has, in order */
    struct weir_tallies tallies;
    struct weir_summary_file files[WEIR_STEP_FILES];
};

/* Start from zeros. */
struct weir_steps {
    WEIR_VECTOR(struct weir_launch) each; /* in order of their numbers' first sight */
    struct weir_launch **in_order;        /* of starting */
    WEIR_VECTOR(size_t) of_processes;     /* each one's place in `each`, or WEIR_ABSENT */
    int64_t hosts;                        /* of ranks, or without any of all processes */
    bool has_several_clocks;
};

/* All but the steps' bytes and files. */
bool weir_steps_read(const struct weir_log *log, struct weir_steps *steps,
                     struct weir_error *error);
bool weir_steps_read_files(const struct weir_log *log, struct weir_steps *steps,
                           struct weir_prose *prose, struct weir_error *error);
void weir_steps_free(struct weir_steps *steps);

/* Past this many, missing ranks are counted and not named. */
enum { WEIR_MOST_LISTED_RANKS = 1 << 20 };

/* "ranks 1-2, 5"; or "" if there are none, or too many. */
const char *weir_launch_missing(const struct weir_launch *launch, struct weir_prose *prose);

/* In seconds; WEIR_UNKNOWN if the log does not tell. */
double weir_steps_clock_error(const struct weir_log *log, const struct weir_steps *steps);
void weir_steps_note_clocks(const struct weir_log *log, const struct weir_steps *steps,
                            struct weir_prose *prose);
