/* Spreads amounts over a grid's cells, and coarsens it. */
#include "analysis/grid.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* Of a cell. An edge this near to a cell's is on it, so rounding leaks nothing to a neighbour. */
#define SLACK 1e-9
#define FARTHEST 1e19

struct run {
    double from, to; /* in cells */
    size_t first, last;
};

double weir_grid_rank_step(int64_t ranks, size_t room)
{
    double step = 1;
    while (step * (double)room < (double)ranks)
        step *= 2;
    return step;
}

void weir_grid_coarsen(struct weir_grid *grid, enum weir_axis axis)
{
    for (size_t y = 0; y < grid->used[WEIR_AXIS_Y]; y++) {
        for (size_t x = 0; x < grid->used[WEIR_AXIS_X]; x++) {
            double *cell = weir_grid_cell(grid, x, y), amount = *cell;
            *cell = 0;
            *(axis == WEIR_AXIS_X ? weir_grid_cell(grid, x / 2, y)
                                  : weir_grid_cell(grid, x, y / 2)) += amount;
        }
    }
    grid->used[axis] = (grid->used[axis] + 1) / 2;
    grid->step[axis] *= 2;
}

static struct run make_room(struct weir_grid *grid, enum weir_axis axis, double from, double to)
{
    to = to > from ? to : from;
    while (to / grid->step[axis] > (double)grid->room[axis] + SLACK)
        weir_grid_coarsen(grid, axis);
    struct run run = {.from = from / grid->step[axis], .to = to / grid->step[axis]};
    size_t edge = grid->room[axis] - 1;
    run.first = (size_t)(run.from + SLACK);
    run.first = run.first < edge ? run.first : edge;
    run.last = run.to - SLACK > (double)run.first ? (size_t)(run.to - SLACK) : run.first;
    run.last = run.last < edge ? run.last : edge;
    if (grid->used[axis] <= run.last)
        grid->used[axis] = run.last + 1;
    return run;
}

static double share_of(const struct run *run, size_t cell)
{
    if (run->first == run->last)
        return 1;
    double from = cell == run->first ? run->from : (double)cell;
    double to = cell == run->last ? run->to : (double)cell + 1;
    return (to - from) / (run->to - run->from);
}

bool weir_grid_add(struct weir_grid *grid, struct weir_patch patch, double amount,
                   struct weir_error *error)
{
    bool is_sound = amount > 0;
    for (int axis = 0; axis < WEIR_AXES; axis++)
        is_sound &= patch.from[axis] >= 0 && patch.from[axis] < FARTHEST &&
                    patch.to[axis] < FARTHEST && grid->step[axis] > 0;
    if (!is_sound)
        return true;
    if (!grid->cells &&
        !(grid->cells = calloc(grid->room[WEIR_AXIS_X] * grid->room[WEIR_AXIS_Y], sizeof(double))))
        return weir_fail_memory(error);
    struct run runs[WEIR_AXES];
    for (enum weir_axis axis = 0; axis < WEIR_AXES; axis++)
        runs[axis] = make_room(grid, axis, patch.from[axis], patch.to[axis]);
    const struct run *across = &runs[WEIR_AXIS_X], *up = &runs[WEIR_AXIS_Y];
    for (size_t y = up->first; y <= up->last; y++) {
        double in_row = amount * share_of(up, y);
        for (size_t x = across->first; x <= across->last; x++)
            *weir_grid_cell(grid, x, y) += in_row * share_of(across, x);
    }
    grid->total += amount;
    return true;
}
