/* What a log says about the job as a whole. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

struct weir_mount {
    const char *path;
    const char *type;
};

/* In a log of several hosts: by how many microseconds a rank's times may be off, or -1. */
#define WEIR_CLOCK_ERROR_KEY "weir_clock_error"
/* How many parts a join had to leave out. */
#define WEIR_DAMAGED_PARTS_KEY "weir_damaged_parts"

struct weir_job {
    int64_t uid;
    int64_t job_id;
    int64_t ranks;
    struct timespec start, end;
    const char *command;
    /* Lines of key=value. Weir writes lib_ver, weir_version, and:
     *   weir_mpi=1         the ranks are MPI's; 0 if a launcher's; if absent, all are rank 0
     *   weir_status=N      the command's exit status, 128+N for a signal; absent if unknown
     *   weir_unfinished=1  the job was cut short */
    const char *metadata;
    const struct weir_mount *mounts;
    size_t mount_count;
};
