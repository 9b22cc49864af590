/* Builds a log from a folder's spools. */
#pragma once

#include "collect/harvest.h"

/* Fills the harvest, which starts as zeros, and finds its processes and ranks. */
bool weir_harvest_read(struct weir_harvest *harvest, const struct weir_folder *folder,
                       struct weir_error *error);

/* The same without a folder: start, call weir_harvest_digest with each spool, and settle. */
bool weir_harvest_start(struct weir_harvest *harvest, const struct weir_ledger *ledger,
                        struct weir_error *error);
void weir_harvest_settle(struct weir_harvest *harvest);

bool weir_harvest_used_mpi(const struct weir_harvest *harvest);
bool weir_harvest_has_all_ranks(const struct weir_harvest *harvest);
bool weir_harvest_is_unfinished(const struct weir_harvest *harvest);
int weir_harvest_status(const struct weir_harvest *harvest); /* or WEIR_UNKNOWN */

/* A hash of what the program did; and whether a snapshot of it is out of date. */
uint64_t weir_harvest_fingerprint(const struct weir_harvest *harvest);
bool weir_harvest_has_news(const struct weir_harvest *harvest);

/* Writes the log to an empty file, once. The second is the same as a weir_log_filler. */
bool weir_harvest_write(struct weir_harvest *harvest, int fd, struct weir_error *error);
bool weir_harvest_fill(void *harvest, int fd, struct weir_error *error);

/* Writes it where the folder's ledger says, and gives its path. */
bool weir_harvest_publish(struct weir_harvest *harvest, struct weir_folder *folder,
                          char path[PATH_MAX], struct weir_error *error);

void weir_harvest_free(struct weir_harvest *harvest);
