/* Gets a job's variables to the hosts that Open MPI reaches over ssh, which forwards none. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Has Open MPI start its daemons through `weir relay`, with these entries of the environment, each
 * ended by NUL. False if memory ran out. */
bool weir_relay_arrange(const char *entries, size_t size);

/* Whether these words start a daemon with no remote shell, as under srun. */
bool weir_relay_is_idle(char *const *words);

/* Sets the variables that `weir relay` was given. */
bool weir_relay_unpack(const char *packed);
