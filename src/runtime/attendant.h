/* Runs `weir attend`, which finds or makes this process's station. All policy is there, so that
 * none is inside the program. */
#pragma once

#include "model/spool.h"

#include <stdbool.h>

/* Puts the variables that it answers with in the environment. False if there are none. */
__attribute__((visibility("hidden"))) bool weir_attendant_consult(void);

/* What the attendant read and wrote, which the kernel has added to this process's totals. It is
 * given to the first caller alone. */
__attribute__((visibility("hidden"))) int64_t weir_attendant_claim(enum weir_direction direction);
