/* The job's clock: the processor's cycle counter where that is steady, else the monotonic clock.
 * Every process of a job reads the same one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

struct weir_clock {
    bool cycles;
    uint64_t origin; /* the tick at which the job began */
    uint64_t ticks_per_second;
};

static inline uint64_t weir_clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t weir_clock_cycles(void)
{
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
}

static inline uint64_t weir_clock_read(const struct weir_clock *clock)
{
    return __builtin_expect(clock->cycles, 1) ? weir_clock_cycles() : weir_clock_nanoseconds();
}
