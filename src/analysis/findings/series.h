/* The program's files, grouped by the pattern of their names, with the sums that rules read. */
#pragma once

#include "analysis/study.h"

struct weir_inquiry;

enum weir_level {
    WEIR_AT_MPIIO,
    WEIR_AT_POSIX,
    WEIR_AT_STDIO,
    WEIR_AT_META,
    WEIR_AT_TEXT, /* bursts of formatted numbers; its time lies between the calls */
    WEIR_LEVELS_OF_SERIES
};

/* Up to 100 B, 1 KiB, 10 KiB, 100 KiB, 1 MiB, 4 MiB, 10 MiB, 100 MiB and 1 GiB, and more. */
enum { WEIR_SIZE_BINS = 10 };

/* One layer's records of a series, added up. What the log does not know adds nothing. */
struct weir_sums {
    int64_t files;      /* that have a record here; a folded record counts as one */
    int64_t users;      /* pairs of a file and a rank */
    int64_t data_files; /* the same two, where bytes moved */
    int64_t data_users;
    int64_t opens, duplicates; /* the second are among the first */
    int64_t stats, seeks, syncs, flushes;
    int64_t inquiries, changes, failures; /* META's calls */
    int64_t calls[WEIR_DIRECTIONS], bytes[WEIR_DIRECTIONS];
    int64_t independent[WEIR_DIRECTIONS], collective[WEIR_DIRECTIONS];
    int64_t nonblocking[WEIR_DIRECTIONS];
    int64_t sequential[WEIR_DIRECTIONS], consecutive[WEIR_DIRECTIONS];
    int64_t extent[WEIR_DIRECTIONS]; /* how far each file was reached, added up over files */
    int64_t sizes[WEIR_DIRECTIONS][WEIR_SIZE_BINS];
    int64_t unaligned;
    int64_t whole_blocks; /* accesses of a common size that is a multiple of the alignment */
    int64_t printed;      /* TEXT's bytes that came from the printf family */
    int64_t views;
    int64_t lopsided; /* shared records whose fastest rank moved far less than the mean */
    /* All before this are counts. */
    double seconds[WEIR_TASKS]; /* added up over ranks, processes and threads */
    double wall;                /* what all of those came to for the busiest rank */
    int64_t alignment;          /* the largest */
    bool lacks_bytes;           /* as MPI-IO does in a 2.x log */
};

/* The calls of over 10 KiB. */
static inline double weir_sums_bulk_calls(const struct weir_sums *sums, enum weir_direction way)
{
    enum { FIRST_BULK_BIN = 3 };
    double calls = 0;
    for (int bin = FIRST_BULK_BIN; bin < WEIR_SIZE_BINS; bin++)
        calls += (double)sums->sizes[way][bin];
    return calls;
}

/* When there are too many patterns, further files are grouped by folder, and then all together. */
struct weir_series {
    uint64_t example; /* the id of its first file */
    enum weir_grouping { WEIR_BY_PATTERN, WEIR_BY_FOLDER, WEIR_BY_NOTHING } grouping;
    bool has_many_names;
    size_t shared_length; /* of the folders that all its names begin with */
    bool is_remote;       /* on a parallel or network file system */
    bool is_in_memory;
    unsigned marks; /* of any of its files */
    int64_t rank;   /* the only one that used it, or else WEIR_UNKNOWN */
    struct weir_largest_file {
        uint64_t id;
        int64_t bytes, extent; /* moved through POSIX; and how far it was reached */
    } largest;                 /* by those bytes */
    double explained_seconds;  /* that findings have put down to a cause above POSIX */
    struct weir_sums at[WEIR_LEVELS_OF_SERIES];
};

/* Launchers' files, MPI's helper files and standard streams are left out. It is empty if I/O took
 * too little of the run for any finding. */
struct weir_catalog {
    WEIR_VECTOR(struct weir_series) each;
    struct weir_index numbers;
};

bool weir_catalog_read(struct weir_inquiry *inquiry, struct weir_error *error);
void weir_catalog_free(struct weir_catalog *catalog);

/* The series that a file is in, or NULL. */
const struct weir_series *weir_series_of(const struct weir_inquiry *inquiry, uint64_t id);

/* The wall time that so many of a layer's summed seconds stand for. Ranks, processes and threads
 * that worked side by side count once. */
double weir_sums_wall(const struct weir_sums *sums, double seconds);

/* The one file's name, or a pattern with stars. It lasts as long as the study. */
const char *weir_series_name(struct weir_inquiry *inquiry, const struct weir_series *series);

/* Whether its largest file has nearly all the bytes. Names with numbers may put one large file
 * into a series of small ones. */
bool weir_series_is_one_file(const struct weir_series *series);

/* That file's name if so, or else the series'. */
const char *weir_series_chief_name(struct weir_inquiry *inquiry, const struct weir_series *series);

/* Text as one word for a shell. */
const char *weir_inquiry_quote(struct weir_inquiry *inquiry, const char *text);

/* For series.c: streams the records that series are made of, each as the sums of one record. Its
 * `wall` is the time of its slowest rank. */
typedef bool weir_sums_visitor(enum weir_level level, uint64_t id, int64_t rank,
                               struct weir_sums *record, void *context, struct weir_error *error);
bool weir_sums_visit(const struct weir_log *log, weir_sums_visitor *visit, void *context,
                     struct weir_error *error);
void weir_sums_add(struct weir_sums *sums, const struct weir_sums *record);
