/* The variables that make a process part of a job. */
#pragma once

#include "launch/post.h"

#include <stdio.h>

/* Sets them in this process, for its children. */
bool weir_environment_join(struct weir_post *post, struct weir_error *error);

/* Sets only those that load the runtime. */
bool weir_environment_preload(struct weir_error *error);

/* Prints those that a process with the runtime already in it needs, each ended by NUL. */
void weir_environment_print(struct weir_post *post, FILE *out);

/* If a `weir run` encloses this process, gives the ledger its token and destination. */
bool weir_environment_read_parts(struct weir_ledger *ledger);
