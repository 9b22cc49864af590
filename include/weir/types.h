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

union weir_value {
    int64_t integer;
    double real;
    const char *text;
};

enum weir_direction { WEIR_READ, WEIR_WRITE, WEIR_DIRECTIONS };
