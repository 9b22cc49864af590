/* Builds a job's log from its spools. */
#pragma once

#include "collect/harvest.h"

/* Fills the harvest, which starts as zeros, through weir_harvest_digest. */
bool weir_harvest_start(struct weir_harvest *harvest, const struct weir_ledger *ledger,
                        struct weir_error *error);

/* Writes the log to an empty file. */
bool weir_harvest_write(struct weir_harvest *harvest, int fd, struct weir_error *error);

void weir_harvest_free(struct weir_harvest *harvest);

/* All of that for a folder: publishes the log, gives its path, and then removes the folder. */
bool weir_collect(struct weir_folder *folder, char path[PATH_MAX], struct weir_error *error);
