/* Where a process stands in a parallel launch, as its launcher's variables tell. Safe inside the
 * profiled program. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum weir_reach { WEIR_REACH_UNKNOWN, WEIR_ONE_HOST, WEIR_MANY_HOSTS };

/* All zeros for a process that is not one of several ranks. */
struct weir_standing {
    int32_t rank, ranks;
    enum weir_reach reach;
    uint64_t mark;    /* the same for every rank of the launch */
    bool is_of_hydra; /* MPICH's launcher, whose launches all have one mark */
};

struct weir_standing weir_standing_read(void);
