/* Lets root have work done as another user, so that the user's files can do no more than the user.
 */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Runs `work` in a child with only that user's rights, and passes on what it prints. The time taken
 * comes off `milliseconds`, and the child is killed when none is left. `result` is what `work`
 * returned, which must be below 100. */
bool weir_deputy_run(uid_t user, int (*work)(void *context), void *context, int64_t *milliseconds,
                     int *result, struct weir_error *error);
