/* The runtime's life in one process image. It starts at the first wrapped call or in the
 * constructor, whichever comes first, and starts afresh in the child of any kind of fork. */
#pragma once

#include "base/clock.h"
#include "model/settings.h"
#include "model/spool.h"

#define weir_likely(condition) __builtin_expect(!!(condition), 1)
#define weir_unlikely(condition) __builtin_expect(!!(condition), 0)
#define WEIR_INLINE static inline __attribute__((always_inline))

#pragma GCC visibility push(hidden)

#if defined(__x86_64__)
#define WEIR_LARGEST_PAGE 4096
#else
#define WEIR_LARGEST_PAGE 65536
#endif

/* The kernel zeroes this page in the child of a fork, however the fork was made. */
struct weir_life {
    uint64_t stamp; /* not 0 once counting, and unlike that of any ancestor */
    int state;
} __attribute__((aligned(WEIR_LARGEST_PAGE)));

struct weir_process {
    struct weir_clock clock;
    uint64_t started;
    uint64_t alignment_mask;
    uint64_t instant; /* ticks between samples of overlap: a power of two */
    uint32_t sharing; /* goes up whenever another process may have come to share descriptors */
    bool loaded;      /* the libraries' constructors have run */
    bool tracing;
    bool mpi_starting, mpi_ending;
    bool paused; /* by MPI_Pcontrol */
    struct weir_image *image;
    struct weir_settings settings;
    struct weir_ticket ticket; /* kept over a fork; its folder is NULL outside a job */
};

extern struct weir_life weir_life;
extern struct weir_process weir_process;

/* Returns whether the process is counting, starting it if need be. */
bool weir_process_start(void);

/* Starts a process that was left alone because it did not seem to use MPI. */
void weir_process_wake(void);

/* Notes that a child may come to share the descriptors that are open now. */
void weir_process_share(void);

/* Stops counting for good, here and in any fork, and makes no system call. */
void weir_process_stand_aside(void);

WEIR_INLINE uint64_t weir_now(void)
{
    return weir_clock_read(&weir_process.clock);
}

#pragma GCC visibility pop
