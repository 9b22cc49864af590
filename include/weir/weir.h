/* libweirtimers: nested, named timers. They work in any run, and under `weir run` they also reach
 * the log. docs/timers.md is the manual.
 *
 * Each thread has its own regions. Misuse is harmless, and the result tells of it. Nothing here
 * prints or changes errno, and nothing here may be called from a signal handler. */
#pragma once

#include "format.h"

enum {
    WEIR_REGION_LONGEST_NAME = 127, /* bytes */
    WEIR_REGION_DEEPEST = 32,
    WEIR_REGION_MOST = 4096 /* distinct paths in one thread */
};

enum weir_region_status {
    WEIR_REGION_OK,
    WEIR_REGION_BAD_NAME,  /* NULL, empty, too long or with a `/`: nothing was done */
    WEIR_REGION_NOT_OPEN,  /* nothing was ended */
    WEIR_REGION_LEFT_OPEN, /* it was ended, and so were regions still open inside it */
    WEIR_REGION_TOO_DEEP,  /* these two are not timed apart from the enclosing region, */
    WEIR_REGION_TOO_MANY,  /* but are ended as usual */
    WEIR_REGION_NOT_FOUND  /* this thread has never begun it */
};

/* Seconds of the calling thread. `io` and `mpi` are WEIR_UNKNOWN in a run that is not profiled. */
struct weir_times {
    double elapsed, user, system, io, mpi;
};

/* An interval that is still running counts, as far as it has got, and is the last. */
struct weir_region {
    int64_t calls;
    struct weir_times last, total;
    bool is_running;
};

/* A region lies inside the one that is open when it begins. The name is copied. */
WEIR_API enum weir_region_status weir_region_begin(const char *name);
WEIR_API enum weir_region_status weir_region_end(const char *name);

/* `path` has the names from the outermost, as in "solve/assemble". Failure gives zeros. */
WEIR_API enum weir_region_status weir_region_read(const char *path, struct weir_region *region);

WEIR_API const char *weir_region_status_text(enum weir_region_status status);

/* Times the rest of the enclosing block, however that is left. The name must last as long. */
#define WEIR_REGION(name) WEIR_REGION_NUMBERED(name, __COUNTER__)
#define WEIR_REGION_NUMBERED(name, number) WEIR_REGION_VARIABLE(name, number)
#define WEIR_REGION_VARIABLE(name, number)                                                         \
    __attribute__((cleanup(weir_region_leave_block), unused))                                      \
    const char *const weir_region_##number = weir_region_enter_block(name)

static inline const char *weir_region_enter_block(const char *name)
{
    weir_region_begin(name);
    return name;
}

static inline void weir_region_leave_block(const char *const *name)
{
    weir_region_end(*name);
}
