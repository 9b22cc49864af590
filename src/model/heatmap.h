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
