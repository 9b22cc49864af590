/* What becomes of a job's folder once its processes have ended: a log, a part of one, or nothing.
 */
#pragma once

#include "station/assembly.h"

/* Removes the folder if all went well. `path` is the log's, or empty if none was written because
 * other hosts are still at work. If `is_eager`, the parts so far are joined even so. */
bool weir_conclude(struct weir_folder *folder, bool is_eager, char path[PATH_MAX],
                   struct weir_error *error);

/* The same, for a caller that may send joined parts elsewhere. */
bool weir_conclude_into(struct weir_folder *folder, bool is_eager, struct weir_assembly *assembly,
                        struct weir_error *error);
