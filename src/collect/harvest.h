/* All that a job's spools hold, boiled down, and the steps from there to a log. Totals are unsigned
 * so that a damaged spool cannot overflow them. */
#pragma once

#include "base/index.h"
#include "collect/awaits.h"
#include "collect/program.h"
#include "collect/store.h"
#include "collect/sure.h"
#include "collect/symbols.h"
#include "collect/view.h"
#include "log/wire.h"
#include "log/writer.h"
#include "model/world.h"

#define WEIR_NOBODY SIZE_MAX

/* What a process, or one image of it, moved and how long that took, in ticks. */
struct weir_totals {
    uint64_t file_bytes[WEIR_DIRECTIONS], pipe_bytes[WEIR_DIRECTIONS];
    uint64_t device_bytes[WEIR_DIRECTIONS], kernel_excess[WEIR_DIRECTIONS];
    uint64_t io_time, io_thread_time, meta_thread_time, pipe_time;
    uint64_t mpi_time, mpi_thread_time;
    uint64_t folded_calls, lost_calls, open_requests;
    uint64_t trace_bytes; /* that Weir wrote from inside it */
    uint64_t dirtying;    /* the most storage that its calls could dirty, beyond their bytes */
};

struct weir_digest {
    struct weir_image image;
    struct weir_totals totals;
    char *command; /* NULL after a plain fork */
    bool live, is_launcher, awaits_tracing;
    bool is_excluded, has_no_files; /* by the settings: its program, and either that or its rank */
    size_t memory;
    uint64_t last_seen;
    /* The call that it was last in, if `call` is not 0. */
    uint32_t call;
    char *call_file;
    uint64_t call_since;
    bool call_is_io, call_is_mpi;
    struct weir_awaits awaits;
    struct weir_memberships memberships;
    size_t process;
};

enum weir_event_kind { WEIR_EVENT_LAUNCH, WEIR_EVENT_IMAGE, WEIR_EVENT_NO_ROOM, WEIR_EVENT_DEATH };

/* Something that happened to the process with this id. */
struct weir_event {
    enum weir_event_kind kind;
    int32_t pid;
    uint64_t time;
    size_t witness; /* the digest that tells of it, or nobody for the ledger */
    char *program;
    enum weir_heir heir;
    int32_t wait_status;
    struct weir_usage usage;
    const struct weir_kernel_io *kernel; /* where `weir run` was the one to wait */
};

/* One thread's part of a record. */
struct weir_share {
    uint64_t id;
    size_t digest, first_value;
    size_t process;
    int32_t rank;
    uint8_t module;
    uint8_t folded; /* as FILE_FOLDED */
    bool for_mpi;
    bool standard;  /* a standard stream that leads to no file */
    bool inherited; /* written to and never opened, as redirected output is */
    bool in_call;   /* of a region: its thread ended in a call; of a call: it never returned */
};

/* One bin of one image's heat. */
struct weir_warmth {
    size_t digest;
    uint64_t amount;
    int32_t rank;
    uint8_t column, doublings, bin;
};

/* The attribute that holds a file's layout on Lustre. */
struct weir_kept_layout {
    uint64_t id;
    size_t digest, length;
    uint8_t *bytes;
};

struct weir_unseen {
    int64_t bytes[WEIR_DIRECTIONS];
    char programs[256];
    const char *cause;
};

struct weir_member {
    int32_t pid, rank, world_size;
    size_t world;
    bool is_in_world; /* as a rank, or a rank's descendant */
    bool is_rank, is_launcher, aborted, paused;
    size_t parent, reaper;
    const char *command;
    const struct weir_digest *last;    /* NULL if it never counted */
    const struct weir_digest *busiest; /* of its programs, the one that spent longest on I/O */
    const struct weir_event *exec;     /* set while its latest program has made no image */
    const struct weir_event *death;
    bool no_room;
    uint64_t start, end;
    struct weir_totals totals;
    uint32_t threads, bypasses;
    size_t memory;
    struct weir_usage reaped; /* the processor time of those it waited for */
    struct weir_unseen unseen;
};

struct weir_harvest {
    const struct weir_ledger *ledger;
    const struct weir_folder *folder; /* or NULL, and then there is no trace */
    bool is_part;                     /* other hosts have the rest of the job */
    bool is_snapshot;                 /* see snapshot.c */
    double ticks_per_second;
    struct weir_writer *writer;
    WEIR_VECTOR(struct weir_command_end) ends;
    WEIR_VECTOR(struct weir_digest) digests;
    struct weir_index digested;
    WEIR_VECTOR(struct weir_event) events;
    WEIR_VECTOR(struct weir_share) shares;
    struct weir_bytes values; /* of the shares, packed */
    WEIR_VECTOR(struct weir_warmth) heat;
    WEIR_VECTOR(struct weir_member) members; /* the processes, in order of starting */
    WEIR_VECTOR(struct weir_world) worlds;
    struct weir_index restated;
    WEIR_VECTOR(uint64_t) restated_ids; /* for each of those */
    struct weir_index text_numbers, addresses;
    WEIR_VECTOR(char *) texts;
    WEIR_VECTOR(struct weir_place) places; /* for each of the addresses */
    struct weir_symbols symbols;
    struct weir_index striped;
    WEIR_VECTOR(struct weir_kept_layout) layouts; /* for each of those */
    struct weir_sieve sieve;
    bool has_left_out;
    uint64_t left_out_bytes;
    size_t unreadable;
    bool raided;   /* something deleted files from the job's folder */
    int32_t ranks; /* 0 without MPI */
    uint64_t end;
    int trace_error;       /* why the trace first stopped, or 0 */
    int64_t trace_stopped; /* when, in nanoseconds */
};

/* The steps, in order, each in the file of its name. */
void weir_harvest_digest(void *harvest, const struct weir_spool *spool);
void weir_harvest_presume_ends(struct weir_harvest *harvest); /* in snapshot.c */
void weir_harvest_family(struct weir_harvest *harvest);
void weir_harvest_worlds(struct weir_harvest *harvest);
/* In a part: what a launcher started and did not count here was counted at a station. */
void weir_harvest_disown(struct weir_harvest *harvest); /* in family.c */
void weir_harvest_audit(struct weir_harvest *harvest);
void weir_harvest_stuck(struct weir_harvest *harvest);
void weir_harvest_sift(struct weir_harvest *harvest);
void weir_harvest_reduce(struct weir_harvest *harvest);
void weir_harvest_lustre(struct weir_harvest *harvest);
void weir_harvest_heatmaps(struct weir_harvest *harvest);
void weir_harvest_processes(struct weir_harvest *harvest);
bool weir_harvest_traces(struct weir_harvest *harvest, struct weir_error *error);
bool weir_harvest_finish(struct weir_harvest *harvest, int fd,
                         struct weir_error *error); /* in description.c */

/* The digest that was made of a spool, or NULL. */
struct weir_digest *weir_harvest_digest_of(const struct weir_harvest *harvest,
                                           const struct weir_view *view);

/* Spells a name as the log has it, somewhere in `room`. NULL if it is damaged. */
enum { WEIR_NAME_ROOM = WEIR_LONGEST_NAME + sizeof WEIR_FOR_MPI_SUFFIX };
const char *weir_digest_spell(const struct weir_digest *digest, const struct weir_view *view,
                              const struct weir_name *name, char room[WEIR_NAME_ROOM]);

/* Turns a cell of the newest digest into a share, and adds its bytes to the digest's totals. Gives
 * in `unmapped` those that are in no heat map yet. */
void weir_harvest_cell(struct weir_harvest *harvest, const struct weir_view *view,
                       const struct weir_cell *cell, uint64_t unmapped[WEIR_DIRECTIONS]);

void weir_harvest_layout(struct weir_harvest *harvest, const struct weir_view *view,
                         const struct weir_striping_block *block);

/* Adds the shares that come of a site's cell. */
void weir_harvest_site(struct weir_harvest *harvest, const struct weir_view *view,
                       const struct weir_cell *cell, struct weir_share share,
                       union weir_value *values);

/* Gives a call that never returned its length, once it is known when the process ended. */
void weir_share_end_call(const struct weir_harvest *harvest, const struct weir_share *share,
                         union weir_value *values);

/* An unfinished interval of a region gets its thread's work while the spool is at hand, and its
 * length once it is known when the process ended. */
void weir_harvest_region(const struct weir_harvest *harvest, const struct weir_view *view,
                         const struct weir_cell *cell, struct weir_share *share,
                         union weir_value *values);
void weir_share_end_region(const struct weir_harvest *harvest, const struct weir_share *share,
                           union weir_value *values);

/* The id that a record of this process has in the log, given the one it had in its own world. */
uint64_t weir_world_id(const struct weir_harvest *harvest, size_t process, uint64_t id);

/* A copy that lasts as long as the harvest. Equal texts have one address. */
const char *weir_harvest_text(struct weir_harvest *harvest, const char *text);

/* Gives the log a record's name, or holds it until the sifting. */
void weir_harvest_name(struct weir_harvest *harvest, uint64_t id, const char *name);

/* Adds a share of the record with this name, setting its id and values. */
void weir_harvest_share(struct weir_harvest *harvest, const char *name, struct weir_share share,
                        const union weir_value *values);

/* The counters of a share, as its module has them. */
void weir_share_values(const struct weir_harvest *harvest, const struct weir_share *share,
                       union weir_value values[WEIR_MOST_COUNTERS]);

/* Whether a wrapped function is one that writes. */
bool weir_call_writes(uint32_t call);
bool weir_call_moves_data(uint32_t call);

/* How long the process had been in a call on a file when it ended. */
uint64_t weir_member_stuck(const struct weir_member *member);

/* Whether the process is known to have ended by exit. */
bool weir_member_exited(const struct weir_member *member);

static inline double weir_harvest_seconds(const struct weir_harvest *harvest, uint64_t ticks)
{
    return (double)ticks / harvest->ticks_per_second;
}

static inline uint64_t weir_harvest_age(const struct weir_harvest *harvest, uint64_t tick)
{
    return tick > harvest->ledger->origin ? tick - harvest->ledger->origin : 0;
}

static inline double weir_harvest_timestamp(const struct weir_harvest *harvest, uint64_t tick)
{
    return weir_harvest_seconds(harvest, weir_harvest_age(harvest, tick));
}

/* When the image that a share came from ended. */
static inline double weir_share_end(const struct weir_harvest *harvest,
                                    const struct weir_share *share)
{
    const struct weir_image *image = &harvest->digests.items[share->digest].image;
    return weir_harvest_timestamp(harvest, image->ending == WEIR_REPLACED
                                               ? image->end
                                               : harvest->members.items[share->process].end);
}

static inline uint64_t weir_later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}
