/* The fixed layouts and limits of a Darshan 3.41 log. */
#pragma once

#include <stdint.h>

#define WEIR_DARSHAN_VERSION "3.41"

enum {
    WEIR_DARSHAN_MAGIC = 6567223,
    WEIR_DARSHAN_ZLIB = 0,
    WEIR_DARSHAN_SLOTS = 64,
    WEIR_DARSHAN_LONGEST_NAME = 4096,
    WEIR_DARSHAN_RECORD_ROOM = 81920, /* its tools hold a record in less than this */
    WEIR_DARSHAN_MOST_BINS = 5116,    /* and so this many bins */
};

struct weir_extent {
    uint64_t offset, length;
};

struct weir_darshan_header {
    char version[8];
    int64_t magic;
    uint8_t compression, padding[7];
    uint64_t partial; /* a bit for each slot */
    struct weir_extent names, modules[WEIR_DARSHAN_SLOTS];
    uint32_t module_versions[WEIR_DARSHAN_SLOTS];
};

struct weir_darshan_job {
    int64_t uid;
    int64_t start_seconds, start_nanoseconds, end_seconds, end_nanoseconds;
    int64_t ranks, job_id;
    char metadata[1024];
    /* The command, then LF, type, TAB, path for each mount. It is stored up to its NUL. */
    char text[3016];
};

/* The start of every record. */
struct weir_darshan_base {
    uint64_t id;
    int64_t rank;
};

/* Follows the base of a heat map. After it come the write bins, then the read bins. */
struct weir_darshan_heat {
    double bin_width;
    int64_t bin_count;
    uint64_t unused[2];
};

_Static_assert(sizeof(struct weir_darshan_header) == 1328, "the header has no hidden padding");
_Static_assert(sizeof(struct weir_darshan_job) == 4096, "stock tools read this much of the job");
