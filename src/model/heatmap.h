/* Bytes over time, for one rank and layer. */
#pragma once

#include "weir/types.h"

enum { WEIR_HEAT_BINS = 200 };
#define WEIR_HEAT_FIRST_WIDTH 0.1 /* seconds */

struct weir_heatmap {
    uint64_t id; /* of the name "heatmap:LAYER" */
    int64_t rank;
    double bin_width; /* seconds */
    int64_t bin_count;
    const int64_t *bins[WEIR_DIRECTIONS];
};

/* Bins that begin at time 0. */
struct weir_heat_axis {
    double bin_width;
    int64_t bin_count;
};

/* The axis that holds `seconds` in at most WEIR_HEAT_BINS bins, of `least_width` doubled as needed.
 */
struct weir_heat_axis weir_heat_axis_for(double least_width, double seconds);

/* Adds bytes that moved between two times to the bins, by overlap and without losing one. */
void weir_heat_axis_add(struct weir_heat_axis axis, double start, double end, int64_t bytes,
                        int64_t *bins);
