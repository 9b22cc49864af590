/* The few plain types that all of libweirlog's headers share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WEIR_API extern "C" __attribute__((visibility("default")))
#else
#define WEIR_API __attribute__((visibility("default")))
#endif

/* A function that can fail takes one of these last, and words the cause in it. */
struct weir_error {
    char message[1024];
};

/* Something to know about some figures, such as what the log cannot tell. */
struct weir_note {
    const char *kind; /* a stable word for programs to test */
    const char *text;
    const char *finding; /* the kind of a finding that tells the same, or NULL */
};

enum { WEIR_UNKNOWN = -1, WEIR_ALL_RANKS = -1 };

enum weir_type { WEIR_TYPE_INTEGER, WEIR_TYPE_REAL, WEIR_TYPE_TEXT };

enum weir_unit {
    WEIR_UNIT_COUNT,
    WEIR_UNIT_BYTES,
    WEIR_UNIT_RANK,
    WEIR_UNIT_CODE,
    WEIR_UNIT_ID, /* a record id, so unsigned */
    WEIR_UNIT_SECONDS,
    WEIR_UNIT_TIMESTAMP, /* seconds since the job began */
    WEIR_UNIT_VARIANCE,
    WEIR_UNIT_TEXT,
};

/* How the values of two records combine. A counter's partner is the one that its rule names. */
enum weir_rule {
    WEIR_RULE_SUM,
    WEIR_RULE_MAX,
    WEIR_RULE_EARLIEST,     /* the least that is above 0 */
    WEIR_RULE_ANY,          /* a setting, which records are expected to share */
    WEIR_RULE_PEAK,         /* the greater, which brings its partner along */
    WEIR_RULE_BESIDE,       /* the partner of a peak */
    WEIR_RULE_COMMON,       /* one of the most frequent values, counted by its partner */
    WEIR_RULE_COMMON_COUNT, /* that partner */
    WEIR_RULE_SPREAD,       /* a statistic over the ranks of a shared file */
};

/* Frequent values come in runs of this many counters, and so do their counts. */
enum { WEIR_COMMON_SLOTS = 4 };

union weir_value {
    int64_t integer;
    double real;
    const char *text;
};

enum weir_direction { WEIR_READ, WEIR_WRITE, WEIR_DIRECTIONS };
