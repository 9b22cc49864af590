/* The calling thread's clocks, none of which ever runs backwards. */
#pragma once

#include "timers/recorder.h"

/* Start from zeros. */
struct weir_dials {
    struct weir_reading latest;
    struct weir_reading sample; /* elapsed, user and system time when the kernel was last asked */
    struct weir_reading inherited; /* from before a fork, which sets the sources back to 0 */
    bool knows_work;
};

const struct weir_reading *weir_dials_read(struct weir_dials *dials);

/* In the child of a fork, lets the clocks go on from their latest reading. */
void weir_dials_inherit(struct weir_dials *dials);
