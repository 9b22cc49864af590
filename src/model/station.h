/* What the runtime and a keeper agree on. A *station* is a job's folder on a host where no
 * `weir run` looks after it, and its *keeper* is the process that does. */
#pragma once

#include <stdint.h>

/* Who looks after the folder that WEIR_JOB names. */
enum weir_tenure {
    WEIR_OF_RUN,
    WEIR_OF_KEEPER,
    WEIR_OF_LAUNCH, /* a keeper, for this host's ranks of one launch */
};

/* TOKEN:FORCE:LOG, from `weir run` to the stations of its job: they leave parts for it to join. */
#define WEIR_PARTS_VARIABLE "WEIR_PARTS"

/* In a station's folder. The first two are folders with a file for each process, named by its id.
 * Whoever can remove such a folder knows that it is the last, and none can join after it. */
#define WEIR_PRESENT "present"         /* those who found or made the station, while they run */
#define WEIR_UNFINALISED "unfinalised" /* ranks, until MPI_Finalize, if they are to gather */
#define WEIR_BELL "bell"               /* a FIFO for requests, which the keeper holds open */
#define WEIR_ANSWER "answer"           /* appears whole; empty if the request failed */
#define WEIR_BRANCH "branch-"          /* and a number: the log of a branch of the tree */

enum weir_errand_kind {
    WEIR_ASK_TO_CLOSE,
    WEIR_ASK_FOR_ROLL, /* answered with the ranks that speak for stations, in order */
    WEIR_ASK_FOR_LOG,  /* answered with the log of this station and its branches */
    WEIR_ASK_TO_STORE, /* the same log goes beside the job's; answered with one byte */
    WEIR_TELL_STORED,
};

struct weir_errand {
    int32_t kind;
    int32_t number;                    /* the asker's rank for a roll; otherwise its branches */
    int64_t clock_offset, clock_error; /* nanoseconds to add to this host's wall clock */
};

/* How long a roll call waits for late stations. */
enum { WEIR_ROLL_SECONDS = 5 };
