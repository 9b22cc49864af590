/* The hints that a file was given, and those that the library then reported. */
#pragma once

#include "layers/mpiio/file.h"

#pragma GCC visibility push(hidden)

/* After an open, a set_info or a set_view that succeeded. The guard must still be up, since ROMIO
 * answers by calling MPI. */
void weir_hints_note(const struct weir_file *event);

#pragma GCC visibility pop
