/* The cycle counter serves if the kernel offers it as a clock, which it does only while the counter
 * is steady and the same on every processor. */
#include "launch/calibrate.h"

#include <stdio.h>
#include <string.h>

enum { ATTEMPTS = 16, SPAN_NANOSECONDS = 1000000 };

static bool has_steady_cycles(void)
{
    FILE *list = fopen("/sys/devices/system/clocksource/clocksource0/available_clocksource", "re");
    if (!list)
        return false;
    bool found = false;
    for (char name[64]; !found && fscanf(list, "%63s", name) == 1;)
        found = strcmp(name, "tsc") == 0 || strcmp(name, "arch_sys_counter") == 0;
    fclose(list);
    return found;
}

struct moment {
    uint64_t cycles, nanoseconds;
};

/* Both clocks at one instant, from the attempt that was least interrupted. */
static struct moment read_both(void)
{
    struct moment best = {0};
    uint64_t shortest = UINT64_MAX;
    for (int i = 0; i < ATTEMPTS; i++) {
        uint64_t before = weir_clock_cycles(), nanoseconds = weir_clock_nanoseconds();
        uint64_t gap = weir_clock_cycles() - before;
        if (gap < shortest) {
            shortest = gap;
            best = (struct moment){before + gap / 2, nanoseconds};
        }
    }
    return best;
}

/* AArch64's counter may tick only every 40 ns, which leaves a measured rate seconds a day out. The
 * processor states the exact rate, unless its firmware is wrong. */
static uint64_t refined(uint64_t measured)
{
#if defined(__aarch64__)
    uint64_t stated;
    __asm__("mrs %0, cntfrq_el0" : "=r"(stated));
    if (stated > measured - measured / 100 && stated < measured + measured / 100)
        return stated;
#endif
    return measured;
}

struct weir_clock weir_clock_calibrate(void)
{
    struct weir_clock clock = {.cycles = has_steady_cycles(), .ticks_per_second = 1000000000};
    if (clock.cycles) {
        struct moment first = read_both();
        nanosleep(&(struct timespec){.tv_nsec = SPAN_NANOSECONDS}, NULL);
        struct moment last = read_both();
        clock.ticks_per_second =
            refined((uint64_t)((double)(last.cycles - first.cycles) * 1e9 /
                               (double)(last.nanoseconds - first.nanoseconds)));
    }
    clock.origin = weir_clock_read(&clock);
    return clock;
}
