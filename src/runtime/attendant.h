/* Runs `weir attend`, which finds or makes this process's station. All policy is there, so that
 * none is inside the program. */
#pragma once

#include <stdbool.h>

/* Puts the variables that it answers with in the environment. False if there are none. */
__attribute__((visibility("hidden"))) bool weir_attendant_consult(void);
