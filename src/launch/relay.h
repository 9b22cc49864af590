/* Gets a job's variables to the hosts that Open MPI reaches over ssh, which forwards none. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Has Open MPI start its daemons through `weir relay`, with these entries of the environment, each
 * ended by NUL. False if memory ran out. */
bool weir_relay_arrange(const char *entries, size_t size);

/* Sets the variables that `weir relay` was given. */
bool weir_relay_unpack(const char *packed);
