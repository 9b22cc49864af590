/* Finds the station that a process belongs to, or founds it. */
#pragma once

#include "launch/post.h"
#include "model/standing.h"

/* Settles which job and launch the ledger is of. Its stations share a token only if their settings
 * send the log to the same place. */
void weir_station_identify(struct weir_post *post, const struct weir_standing *standing);

/* Signs the process in, and gives the post that station's folder and ledger. For a new one the
 * ledger has been described and has its destination. `warning` is as for weir_post_open. */
bool weir_station_join(struct weir_post *post, const struct weir_standing *standing, pid_t pid,
                       struct weir_error *warning);
