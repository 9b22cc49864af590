/* The REGION records of a log, as a tree. */
#pragma once

#include "base/vector.h"
#include "weir/log.h"

enum { WEIR_REGION_TIMES = 5 };

/* One rank's part in a region. */
struct weir_region_share {
    uint64_t id;
    int64_t rank, calls, unfinished, misuses;
    double seconds[WEIR_REGION_TIMES]; /* elapsed, user, system, I/O and MPI */
};

struct weir_branch {
    const char *name;
    size_t first, ranks; /* its shares, in order of rank */
    size_t depth;        /* 0 also if the log lacks its parent */
    double seconds;
    size_t slashes, parent, size, place, next_place; /* for putting branches in order */
};

/* Start from zeros. A branch follows its parent, and the costliest of siblings comes first. */
struct weir_regions {
    WEIR_VECTOR(struct weir_region_share) shares;
    WEIR_VECTOR(struct weir_branch) branches;
    int64_t unfinished, misuses;
};

bool weir_regions_read(const struct weir_log *log, struct weir_regions *regions,
                       struct weir_error *error);
void weir_regions_free(void *regions);
