/* The folder on disk that holds a job's trace while it runs. A link in the job's folder leads to
 * it, since the spools are as a rule in memory. */
#pragma once

#include "collect/ledger.h"

/* Makes it in `chosen`, or if that is empty on the first disk that will have it. */
bool weir_tracks_folder_create(const struct weir_folder *folder, const char *chosen,
                               struct weir_error *error);

/* Gives its path, or false if the job has none. */
bool weir_tracks_folder_find(const struct weir_folder *folder, char path[PATH_MAX]);
