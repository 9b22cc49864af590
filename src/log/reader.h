/* What lies behind the handles of weir/log.h. */
#pragma once

#include "base/index.h"
#include "log/region.h"
#include "log/trailer_reader.h"

struct weir_section {
    const struct weir_log *log;
    const char *name;
    const struct weir_module *module;
    const struct weir_record_layout *layout; /* NULL in the trailer */
    int slot;
    uint32_t version;
    bool is_partial;
    bool is_newer; /* a known module in an unknown version, which leaves `module` NULL */
    struct weir_extent extent; /* in the trailer, only its length is set */
};

/* Text is held as offsets into the log's `texts`, which moves as it grows. */
struct weir_pair {
    size_t key, value; /* of a mount, its path and type */
    size_t key_length;
};

struct weir_pairs {
    struct weir_pair *items;
    size_t count, capacity;
};

/* What sets a version of Darshan 3's container apart. */
struct weir_edition {
    char version[8];
    int first_release, next_release; /* those that brought it and its successor: 317 is 3.1.7 */
    bool is_wide;                    /* 64 slots, and nanoseconds */
    bool has_counted_names;
    uint32_t new_slots; /* a bit for each slot of 3.41 that it lacks */
    int slots;          /* those of 3.41 below this had a meaning */
};

struct weir_log {
    struct weir_source source;
    char version[8];
    const struct weir_edition *edition; /* NULL for 2.x */
    enum weir_compression compression;
    bool is_swapped;
    uint64_t darshan_length;
    struct weir_extent job, name_table;
    int64_t uid, job_id, ranks;
    struct timespec start, end;
    struct weir_bytes texts;
    size_t command;
    struct weir_pairs metadata, mounts;
    struct weir_index ids;
    WEIR_VECTOR(size_t) names;       /* for each of the ids */
    WEIR_VECTOR(size_t) name_mounts; /* in 2.x, the path of each one's mount, or 0 */
    WEIR_VECTOR(struct weir_section) sections;
    enum weir_trailer_state trailer_state;
    struct weir_trailer trailer;
};

/* Sets the byte order from the first 16 raw bytes of a log, or returns false if they are no log's.
 */
bool weir_log_find_order(struct weir_log *log, const void *start);

/* These find the job, names and sections of a Darshan 3 log, and of a 2.x log. */
bool weir_darshan_read(struct weir_log *log, struct weir_error *error);
bool weir_version2_read(struct weir_log *log, struct weir_error *error);

/* Their steps. */
bool weir_darshan_map(struct weir_log *log, struct weir_error *error);
bool weir_darshan_check_versions(struct weir_log *log, struct weir_error *error);
bool weir_log_check_job(const struct weir_log *log, struct weir_error *error);
bool weir_log_add_section(struct weir_log *log, struct weir_section section,
                          struct weir_error *error);
/* An id keeps the first name that is not empty. */
bool weir_log_offer_name(struct weir_log *log, uint64_t id, const char *name,
                         struct weir_error *error);
bool weir_log_check_texts(const struct weir_log *log, struct weir_error *error);

/* Says why a section has no module, and returns false. */
bool weir_section_refuse(const struct weir_section *section, struct weir_error *error);

/* Opens the trailer, lists its sections, and takes its exact text over the Darshan part's. */
bool weir_trailer_read(struct weir_log *log, struct weir_error *error);

/* These build a log's text. If memory runs out, they set `texts.failed`. */
size_t weir_log_keep(struct weir_log *log, const char *text, size_t length);
void weir_log_add_mount(struct weir_log *log, const char *path, const char *type);
void weir_log_add_metadata(struct weir_log *log, const char *lines);
/* Where to put the offset of the id's name, which is 0 until it has one; or NULL. */
size_t *weir_log_name_place(struct weir_log *log, uint64_t id);
/* Puts mounts in the order in which names are matched against them. */
void weir_log_sort_mounts(struct weir_log *log);
