/* When each rank moved bytes through each layer, from the finest source that is complete. */
#pragma once

#include "analysis/grid.h"
#include "analysis/use.h"

enum weir_activity_source {
    WEIR_ACTIVITY_TRACE,
    WEIR_ACTIVITY_HEAT_MAP,
    WEIR_ACTIVITY_TIMESTAMPS, /* a record's bytes, spread from its first access to its last */
};

/* Seconds go across and ranks go up. A grid with no cells has no data. */
struct weir_activity {
    enum weir_activity_source sources[WEIR_LAYER_META];
    struct weir_grid grids[WEIR_LAYER_META][WEIR_DIRECTIONS];
};

/* Free the activity even after a failure. */
bool weir_activity_read(const struct weir_log *log, const struct weir_summary *summary,
                        struct weir_activity *activity, struct weir_error *error);
void weir_activity_free(struct weir_activity *activity);
