/* Moves heat onto another time axis. */
#include "model/heatmap.h"

#include <math.h>

/* In bins. An edge that rounding has moved by less than this is still the same edge. */
#define SLACK 1e-9

struct weir_heat_axis weir_heat_axis_for(double least_width, double seconds)
{
    double width = least_width;
    while (seconds / width - SLACK > WEIR_HEAT_BINS)
        width *= 2;
    return (struct weir_heat_axis){width, (int64_t)fmax(ceil(seconds / width - SLACK), 1)};
}

void weir_heat_axis_add(struct weir_heat_axis axis, double start, double end, int64_t bytes,
                        int64_t *bins)
{
    double from = start / axis.bin_width, to = end / axis.bin_width;
    int64_t last = axis.bin_count - 1, bin = (int64_t)fmin(fmax(from + SLACK, 0), (double)last);
    for (; bin < last && (double)(bin + 1) < to - SLACK; bin++) {
        int64_t part =
            (int64_t)roundl((long double)bytes * ((double)(bin + 1) - from) / (to - from));
        __builtin_add_overflow(bins[bin], part, &bins[bin]);
        bytes -= part;
        from = (double)(bin + 1);
    }
    __builtin_add_overflow(bins[bin], bytes, &bins[bin]);
}
