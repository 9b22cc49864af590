/* Amounts over a plane, in a fixed number of cells. An axis that is too short doubles its step, so
 * a grid takes a stream of any length in constant memory, and its total stays exact. */
#pragma once

#include "weir/types.h"

enum weir_axis { WEIR_AXIS_X, WEIR_AXIS_Y, WEIR_AXES };

/* Set `room` and `step`, and leave the rest zero. */
struct weir_grid {
    size_t room[WEIR_AXES]; /* in cells; even, unless nothing lies beyond it */
    double step[WEIR_AXES];
    size_t used[WEIR_AXES];
    double total;
    double *cells; /* by rows; NULL until something is added */
};

struct weir_patch {
    double from[WEIR_AXES], to[WEIR_AXES];
};

/* Spreads an amount evenly over a patch, which may be a line or a point. It passes over an amount
 * that is not positive, and a patch that starts below 0 or is not finite. */
bool weir_grid_add(struct weir_grid *grid, struct weir_patch patch, double amount,
                   struct weir_error *error);

/* Joins neighbours along an axis. */
void weir_grid_coarsen(struct weir_grid *grid, enum weir_axis axis);

/* The least power of two that, as a step, fits so many ranks in so many cells. */
double weir_grid_rank_step(int64_t ranks, size_t room);

static inline double *weir_grid_cell(const struct weir_grid *grid, size_t x, size_t y)
{
    return &grid->cells[y * grid->room[WEIR_AXIS_X] + x];
}
