/* Joins the parts of one job into the log that one host would have written. A part is an ordinary
 * log of some of the job's processes, with their ranks as their launch numbered them. */
#pragma once

#include "base/error.h"

/* The letters are those in the parts' names. */
enum weir_part_kind {
    WEIR_PART_OF_RUN = 'r', /* what the enclosing `weir run` counted itself */
    WEIR_PART_OF_STATION = 's',
    WEIR_PART_GATHERED = 'g', /* stations as they were at MPI_Finalize */
    WEIR_PART_LATER = 'l',    /* one of those at its end, which replaces what was gathered of it */
};

struct weir_job_part {
    const char *path;
    enum weir_part_kind kind;
    uint64_t launch;
};

struct weir_parts_to_join {
    const struct weir_job_part *parts;
    size_t count;
    const char *folder; /* for temporary files */
    bool is_whole;      /* the result: no rank is missing */
    /* If given, it is told of each damaged part, and the others are joined. Else that fails. */
    void (*excuse)(const char *message);
    size_t damaged; /* the result */
};

/* A weir_log_filler. */
bool weir_parts_fill(void *parts_to_join, int fd, struct weir_error *error);
