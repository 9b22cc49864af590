/* Which job a process belongs to, and with what settings. They are read once and kept over a fork,
 * since the program may since have changed its environment. */
#pragma once

#include "model/standing.h"
#include "runtime/process.h"

#pragma GCC visibility push(hidden)

extern struct weir_standing weir_job_standing;

/* Fills in the process's ticket, clock and settings. False if it is not to be profiled. */
bool weir_job_join(void);

/* Whether the process was left alone only because it did not seem to use MPI. If so, the next try
 * to join takes it that it does. */
bool weir_job_rouse(void);

/* What would become of a program started with this environment. */
enum weir_heir weir_job_heir(char *const environment[]);

#pragma GCC visibility pop
