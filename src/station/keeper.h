/* The process that looks after a station: it tends the spools, serves the gathering at
 * MPI_Finalize, and concludes once the processes have ended, however they end. */
#pragma once

#include "launch/post.h"

/* Forks it, for a folder that is open and locked. */
bool weir_keeper_start(struct weir_post *post, struct weir_error *error);
