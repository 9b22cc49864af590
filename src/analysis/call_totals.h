/* The calls of one function, or from one site, added up over ranks. */
#pragma once

#include "analysis/scan.h"
#include "base/index.h"

enum { WEIR_MOST_CALL_SIZES = 10 };
enum { WEIR_BY_RANK, WEIR_BY_CALLS, WEIR_BY_SENT, WEIR_BY_RECEIVED, WEIR_BY_TIME, WEIR_BY_FIGURES };

struct weir_call_place {
    const char *function, *caller, *file, *object;
    int64_t line, offset;
    uint64_t opened; /* a record id, or 0 */
};

/* What the log does not measure is unknown. */
struct weir_call_total {
    const char *name;
    int64_t calls, sent, received, bytes, ranks, sizes[WEIR_MOST_CALL_SIZES];
    size_t size_count;
    double seconds, shortest, longest, waiting;
    int64_t slowest_rank;
    double slowest_seconds;
    struct weir_call_place place;                  /* of a site */
    WEIR_VECTOR(int64_t) by_rank[WEIR_BY_FIGURES]; /* of a function; time is in nanoseconds */
};

/* Start from zeros. */
struct weir_call_totals {
    WEIR_VECTOR(struct weir_call_total) each;
    double seconds;
};

/* NULL if memory ran out. */
struct weir_call_total *weir_call_totals_add(struct weir_call_totals *totals, const char *name);
void weir_call_totals_count_rank(struct weir_call_totals *totals, struct weir_call_total *total,
                                 int64_t rank, int64_t calls, double seconds, double longest);

/* These add the records of MPI, SHMEM or SITE, and those of AutoPerf. Text goes in `prose`. */
bool weir_call_totals_read(struct weir_call_totals *totals, const struct weir_log *log,
                           const char *module, struct weir_prose *prose, struct weir_error *error);
bool weir_call_totals_read_autoperf(struct weir_call_totals *totals, const struct weir_log *log,
                                    struct weir_prose *prose, struct weir_error *error);

/* All that is counted by function, whatever wrote the log. */
bool weir_call_totals_read_functions(struct weir_call_totals *totals, const struct weir_log *log,
                                     struct weir_prose *prose, struct weir_error *error);

/* Puts the costliest first, and gives how many there are. */
size_t weir_call_totals_sort(struct weir_call_totals *totals);
void weir_call_totals_free(void *totals);

/* The columns that the topics `calls` and `sites` begin with. */
enum {
    WEIR_CALL_SHARE,
    WEIR_CALL_SECONDS,
    WEIR_CALL_WAITING,
    WEIR_CALL_CALLS,
    WEIR_CALL_BYTES,
    WEIR_CALL_SENT,
    WEIR_CALL_RECEIVED,
    WEIR_CALL_SIZES,
    WEIR_CALL_RANKS,
    WEIR_CALL_SHORTEST,
    WEIR_CALL_LONGEST,
    WEIR_CALL_SLOWEST,
    WEIR_CALL_SLOWEST_SECONDS,
    WEIR_CALL_COLUMNS,
};

struct weir_cell;
void weir_call_totals_fill(const struct weir_call_totals *totals, size_t index,
                           struct weir_cell *cells);
