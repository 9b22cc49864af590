/* What libweir.so offers to libweirtimers. The timers measure; the runtime only keeps the result.
 * The two may be of different releases, so any change here needs a new number in the symbol. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum weir_dial {
    WEIR_DIAL_ELAPSED,
    WEIR_DIAL_USER,
    WEIR_DIAL_SYSTEM,
    WEIR_DIAL_IO,
    WEIR_DIAL_MPI,
    WEIR_DIALS
};

struct weir_reading {
    int64_t nanoseconds[WEIR_DIALS];
};

/* The runtime's own note of where one thread's region is kept. It starts as zeros. */
struct weir_region_place {
    uint64_t stamp;
    void *cell;
};

struct weir_recorder {
    /* Sets the thread's I/O and MPI time so far, or returns false if it is not profiled. */
    bool (*read_work)(struct weir_reading *reading);
    void (*begin)(struct weir_region_place *place, const char *path);
    void (*end)(const struct weir_region_place *place, const struct weir_reading *interval);
    void (*note_misuse)(void);
};

extern const struct weir_recorder weir_recorder_1 __attribute__((visibility("default")));

/* The loader finds this in the preloaded runtime, even for a library that is loaded privately. */
#ifdef WEIR_RECORDER_IS_OPTIONAL
#pragma weak weir_recorder_1
#endif
