/* How much memory a job's spools may take. In tmpfs they are charged to its control group. */
#pragma once

#include "model/settings.h"

struct weir_allowance {
    uint64_t job;  /* for all spools together; 0 for no limit */
    bool is_tight; /* one burst of new files could use it up */
};

/* Under a memory limit, lowers the default of --memory. A value that the user gave is kept, and
 * lifts the job's allowance too. */
struct weir_allowance weir_allowance_fit(struct weir_settings *settings);
