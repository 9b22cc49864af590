/* Shares an amount among the bins that its interval overlaps, losing nothing to rounding. */
#include "runtime/heat.h"

static uint64_t since(uint64_t origin, uint64_t tick)
{
    return tick > origin ? tick - origin : 0;
}

void weir_heat_spread(struct weir_thread *thread, int column, uint64_t start, uint64_t end,
                      int64_t amount)
{
    const struct weir_clock *clock = &weir_process.clock;
    uint64_t to = since(clock->origin, end), from = since(clock->origin, start < end ? start : end);
    uint64_t width = weir_heat_first_width(clock->ticks_per_second) << thread->heat.doublings;
    thread->bin_end = 0;
    for (; to / width >= WEIR_HEAT_BINS; width *= 2)
        weir_heat_widen(&thread->heat);

    uint64_t last = to / width;
    int64_t given = 0;
    for (uint64_t bin = from / width; bin < last; bin++) {
        double passed = (double)((bin + 1) * width - from) / (double)(to - from);
        int64_t due = (int64_t)((double)amount * passed);
        thread->heat.bins[bin][column] += due - given;
        given = due;
    }
    thread->bin = thread->heat.bins[last];
    thread->bin[column] += amount - given;
    thread->bin_start = clock->origin + last * width;
    thread->bin_end = thread->bin_start + width;
}
