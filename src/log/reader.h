/* What lies behind the handles of weir/log.h. */
#pragma once

#include "base/index.h"
#include "log/darshan.h"
#include "log/trailer_reader.h"

/* Bounds what a small file can make the reader allocate. */
enum { WEIR_LARGEST_TEXTS = 1 << 30 };

struct weir_section {
    const struct weir_log *log;
    const char *name;
    const struct weir_module *module;
    int slot;
    uint32_t version;
    bool is_partial;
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

struct weir_log {
    struct weir_source source;
    const char *version, *compression;
    uint64_t darshan_length, job_size, names_size;
    int64_t uid, job_id, ranks;
    struct timespec start, end;
    struct weir_bytes texts;
    size_t command;
    struct weir_pairs metadata, mounts;
    struct weir_index ids;
    WEIR_VECTOR(size_t) names; /* for each of the ids */
    WEIR_VECTOR(struct weir_section) sections;
    enum weir_trailer_state trailer_state;
    struct weir_trailer trailer;
};

/* Reads the header, job and names of a Darshan 3.41 log. */
bool weir_darshan_read(struct weir_log *log, struct weir_error *error);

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
