/* A job's folder of spools, and the ledger in it: what only `weir run` knows of the job. With these
 * two, `weir recover` can build the same log. */
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "collect/sieve.h"
#include "model/spool.h"

#include <limits.h>
#include <sys/types.h>

#define WEIR_FOLDER_PREFIX "weir-job-"
#define WEIR_LEDGER_NAME "ledger"

/* What a station gave to the gathering at MPI_Finalize. */
struct weir_gathering {
    uint64_t time;   /* the tick of its snapshot, or 0 */
    uint64_t digest; /* the snapshot's fingerprint */
    int64_t clock_offset, clock_error;
    int32_t is_stored;
};

/* The part that changes while the job runs. */
struct weir_progress {
    uint64_t last_seen;   /* a tick at which the command was running, or had just ended */
    uint64_t nanoseconds; /* from the origin to that tick */
    uint64_t birth;       /* tells the command from a later process with its id */
    int32_t pid;
    int32_t ended, wait_status;
    struct weir_usage usage;
    struct weir_kernel_io kernel;
    struct weir_gathering gathering;
    char draft[PATH_MAX]; /* what a collector that was killed may have left beside the log */
};

/* How a folder is related to the others of its job. */
struct weir_kinship {
    uint64_t token;  /* the job's, which names its folder of parts */
    uint64_t launch; /* or 0 */
    uint64_t tag;    /* its own */
    uint8_t tenure;
    uint8_t is_enclosed; /* by a `weir run` */
    uint8_t needs_mpi;   /* or else it leaves no log */
    uint8_t has_entered; /* the folder of parts */
};

/* What a keeper made of its station. */
struct weir_outcome {
    int32_t has_failed;
    struct weir_error error;
    char log[PATH_MAX]; /* empty if it is another's to write */
};

/* What a `weir run` that is one of several ranks saw of its command. */
struct weir_command_end {
    int32_t pid, wait_status;
    uint64_t start, end;
    struct weir_usage usage;
    struct weir_kernel_io kernel;
    char program[256];
};

struct weir_ledger {
    struct weir_progress progress;
    uint64_t layout;
    uint64_t origin, origin_nanoseconds, ticks_per_second;
    struct weir_kinship kinship;
    struct weir_outcome outcome;
    struct timespec start;
    int64_t uid, job_id;
    int32_t force;
    int32_t cycles; /* whether ticks are the processor's */
    int32_t
        run_pid; /* of `weir run` or the keeper, for a reader that must not try the folder's lock */
    uint64_t run_birth;
    char host[HOST_NAME_MAX + 1];
    char destination[PATH_MAX];
    char command[16384];
    char choices[WEIR_CHOICES_LONGEST];
};

static inline struct weir_clock weir_ledger_clock(const struct weir_ledger *ledger)
{
    return (struct weir_clock){ledger->cycles != 0, ledger->origin, ledger->ticks_per_second};
}

/* While this is open, the folder is locked against every other weir command. */
struct weir_folder {
    char path[PATH_MAX];
    int fd;
    struct weir_ledger ledger;
};

enum { WEIR_SPOOL_PLACES = 3 };

/* Where job folders go unless a setting says otherwise, best first. One may be NULL. */
void weir_spool_places(const char *places[WEIR_SPOOL_PLACES]);

/* Calls `found` with each job folder in the place that the setting names, or else in those. */
typedef void weir_folder_finder(void *context, const char *path, uid_t owner);
void weir_folders_find(const char *setting, weir_folder_finder *found, void *context);

/* The same for the folders in one place whose names begin and end so. Links are passed over. */
void weir_folders_search(const char *place, const char *prefix, const char *suffix,
                         weir_folder_finder *found, void *context);

/* Makes a private folder in `place`, holding the ledger, which the caller has filled in. */
bool weir_folder_create(struct weir_folder *folder, const char *place, struct weir_error *error);

/* Opens the folder of a job whose `weir run` is gone. errno is EWOULDBLOCK if it is not, and
 * ENOENT if the folder holds no job. */
bool weir_folder_open(struct weir_folder *folder, const char *path, struct weir_error *error);

/* Opens the folder at `folder->path` to read it, and takes no lock. errno is as above. */
bool weir_folder_peek(struct weir_folder *folder, struct weir_error *error);

void weir_folder_save(const struct weir_folder *folder);
void weir_folder_save_progress(const struct weir_folder *folder);

void weir_folder_note_end(const char *path, const struct weir_command_end *end);
void weir_folder_read_ends(const struct weir_folder *folder,
                           void (*take)(void *context, const struct weir_command_end *end),
                           void *context);

bool weir_folder_has_ledger(const struct weir_folder *folder);

/* Deletes the folder and all in it. */
void weir_folder_remove(const struct weir_folder *folder);

void weir_folder_close(struct weir_folder *folder);

/* Whether a process still counts into an open spool. */
bool weir_spool_is_live(int fd);

/* Calls `visit` with each spool open for reading, for as long as it returns true. Returns whether
 * every spool was visited. */
typedef bool weir_spool_visitor(void *context, const char *name, int fd, bool live);
bool weir_folder_visit(const struct weir_folder *folder, weir_spool_visitor *visit, void *context);

/* Whether every process that made a spool has ended, or has only its keeper to wait for. */
bool weir_folder_is_quiet(const struct weir_folder *folder);
