/* Finishes what the caller's dead jobs left: folders of spools, and folders of parts. */
#pragma once

#include "base/vector.h"
#include "station/parts.h"

#include <sys/stat.h>

/* What has lain this long, and is no live job's, is cleared away by a sweep. */
enum { WEIR_DAYS_KEPT = 7 };

/* What a recovery met, as bits. */
enum { WEIR_MET_DEAD = 1, WEIR_MET_LIVE = 2, WEIR_MET_FAILURE = 4 };

struct weir_recovered {
    char path[PATH_MAX];
    struct stat info;
    bool is_new; /* or else it already had every part */
};

struct weir_recovery {
    const char *output, *spool; /* the settings */
    bool force;
    bool is_sweep; /* nothing was named, so only jobs that are over are touched */
    int met;
    WEIR_VECTOR(struct weir_recovered) logs;
    WEIR_VECTOR(struct stat) seen; /* folders of parts */
};

/* Prints the error. */
void weir_recovery_fail(struct weir_recovery *recovery, const struct weir_error *error);

/* Each takes the absolute path of a folder of the caller's own. */
typedef void weir_recoverer(struct weir_recovery *recovery, const char *path);
void weir_recover_spools(struct weir_recovery *recovery, const char *path);
void weir_recover_parts(struct weir_recovery *recovery, const char *path);

/* Prints the logs' paths and the ranks that they lack, and frees the lists. */
void weir_recovery_finish(struct weir_recovery *recovery);
