/* What the steps of a rewrite share. Inputs are surveyed, placed in ranks and time, and then
 * copied, with only one open at a time. */
#pragma once

#include "base/index.h"
#include "base/vector.h"
#include "log/wire.h"
#include "log/writer.h"
#include "rewrite/disguise.h"
#include "weir/rewrite.h"

struct weir_input {
    const char *path;
    size_t number; /* in order of surveying */
    bool leads;    /* it speaks for the job, of which the others are parts */
    /* From the survey. */
    struct timespec start;
    double seconds; /* how long it ran, or else until its latest timestamp */
    double heat_end;
    int64_t ranks, steps, uid, job_id;
    uint64_t command; /* a hash of it */
    bool has_no_end;
    int64_t lone_rank; /* of the leftover log of one process, otherwise WEIR_UNKNOWN */
    /* Its place in the new log. */
    double delay;
    int64_t first_rank, first_step;
    bool has_own_comms; /* it shares ranks with a world of another size */
};

/* Records that add up by id and rank. Start from zeros. */
struct weir_pool {
    struct weir_index ids, keys;
    WEIR_VECTOR(struct weir_pooled {
        struct weir_record record;
        struct weir_spread spread;
        size_t parts;
        bool is_reduced; /* here, so it has no statistics yet */
    })
    sums;
};

struct weir_metadatum {
    const char *key, *value;
    size_t logs; /* that agree on it */
};

struct weir_rewrite {
    const struct weir_rewrite_options *options;
    struct weir_writer *writer;
    const char *folder;             /* of the new log, where temporary files go too */
    struct weir_disguise *disguise; /* NULL unless anonymising */
    bool lacks_memory;
    WEIR_VECTOR(char *) texts; /* all that is freed at the end */
    WEIR_VECTOR(const char *) notes;
    struct weir_index noted; /* a hash of each note */

    WEIR_VECTOR(struct weir_input) inputs;
    struct weir_index contents; /* a hash of each */
    size_t paths;
    bool needs_trailer; /* some input has what a Darshan log has no place for */
    bool keeps_trailer;
    struct weir_heat_axis axis;
    bool is_heat_uneven;

    struct weir_job job;
    size_t jobs, damaged_parts;
    bool keeps_ranks; /* the job asked for no record of all ranks */
    bool is_one_job;  /* the inputs are its parts */
    int64_t missing_ranks, processes, steps;
    int64_t *step_numbers; /* the final one of each step, if they were sorted */
    struct weir_index metadata_keys, mount_keys;
    WEIR_VECTOR(struct weir_metadatum) metadata;
    WEIR_VECTOR(struct weir_mount) mounts;
    struct weir_index used_mounts; /* by their place in `mounts` */

    struct weir_index ids;
    WEIR_VECTOR(struct weir_identity {
        uint64_t name; /* a hash of it, or 0 */
        size_t logs;   /* that use it */
        size_t support_logs;
    })
    identities;
    struct weir_pool shared[WEIR_MODULES];
    bool has_heading[WEIR_MODULES];
};

/* One input while it is copied. */
struct weir_copy {
    struct weir_rewrite *rewrite;
    const struct weir_input *input;
    const struct weir_log *log;
    int64_t first_process;
    WEIR_VECTOR(int64_t) new_processes; /* each one's number, unless they follow on from that */
    WEIR_VECTOR(size_t) mounts;         /* the place of each in the rewrite's */
    struct weir_index old_ids;
    WEIR_VECTOR(uint64_t) new_ids;
    struct weir_bytes name, texts; /* scratch */
};

/* Fails if the output is this input, which may be NULL. */
bool weir_output_spares(const char *output, const char *input, struct weir_error *error);

/* Text that lasts as long as the rewrite. It is empty if memory ran out. */
__attribute__((format(printf, 2, 3))) const char *weir_rewrite_text(struct weir_rewrite *rewrite,
                                                                    const char *format, ...);
/* Tells the user, once. */
void weir_rewrite_note(struct weir_rewrite *rewrite, const char *text);

void weir_rewrite_note_losses(struct weir_rewrite *rewrite, const struct weir_log *log);

/* Adds an input, unless it is a copy of an earlier one. */
bool weir_rewrite_survey(struct weir_rewrite *rewrite, const char *path, const struct weir_log *log,
                         struct weir_error *error);
/* Puts the inputs in order of starting, and settles ranks, times and the heat maps' axis. */
bool weir_rewrite_place(struct weir_rewrite *rewrite, struct weir_error *error);

/* All of that but the ranks. */
void weir_rewrite_place_in_time(struct weir_rewrite *rewrite);

/* Opens each input in turn. */
typedef bool weir_copier(void *context, struct weir_copy *copy, struct weir_error *error);
bool weir_rewrite_each(struct weir_rewrite *rewrite, weir_copier *copier, void *context,
                       struct weir_error *error);
/* Writes what was held back, and completes the job. */
bool weir_rewrite_finish(struct weir_rewrite *rewrite, struct weir_error *error);
void weir_rewrite_free(struct weir_rewrite *rewrite);

/* Takes in an input's command, metadata and mounts; and completes the job from them all. */
void weir_copy_job(struct weir_copy *copy);
void weir_rewrite_finish_job(struct weir_rewrite *rewrite);

/* The id in the new log for one of the input's. The writer is given its name. `module` is one
 * that has records of that name. */
uint64_t weir_copy_name(struct weir_copy *copy, uint64_t id, const struct weir_module *module);
/* NULL for an id that weir_copy_name never gave. */
struct weir_identity *weir_rewrite_identity(struct weir_rewrite *rewrite, uint64_t id);

/* Fills in a row's record as the new log has it. Its text lasts until the next call. */
void weir_copy_translate(struct weir_copy *copy, const struct weir_cursor *row,
                         struct weir_record *record);
int64_t weir_copy_process(const struct weir_copy *copy, int64_t number);
bool weir_copy_sections(struct weir_copy *copy, struct weir_error *error);

/* These take a translated record: of FILE, and of any other module with its lists and events. */
bool weir_copy_marks(struct weir_copy *copy, const struct weir_record *record,
                     struct weir_error *error);
bool weir_copy_listed(struct weir_copy *copy, const struct weir_cursor *row,
                      const struct weir_record *record, struct weir_error *error);

/* Adds a heat map's row to bins on the new axis; and writes such bins. */
void weir_copy_heat(const struct weir_copy *copy, const struct weir_cursor *row,
                    int64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS]);
void weir_rewrite_add_heat(struct weir_rewrite *rewrite, uint64_t id, int64_t rank,
                           int64_t bins[WEIR_DIRECTIONS][WEIR_HEAT_BINS]);

/* After the sections, which settle the ids. */
bool weir_copy_trace(struct weir_copy *copy, struct weir_error *error);

/* Merges a record in. `ranks` is how many it was reduced over. False if memory ran out. */
bool weir_pool_add(struct weir_pool *pool, const struct weir_record *record, int64_t ranks);
/* Merges one rank's whole record into that of all ranks. */
bool weir_pool_reduce(struct weir_pool *pool, const struct weir_record *record);
void weir_pool_write(struct weir_pool *pool, struct weir_writer *writer);
void weir_pool_free(struct weir_pool *pool);
