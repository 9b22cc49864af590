/* A process's dealings with the keeper of its station. Safe inside the profiled program, and in a
 * signal handler. */
#pragma once

#include "model/ticket.h"

enum { WEIR_DESK_PATH = WEIR_SPOOL_FOLDER_LONGEST + 64 };

/* FOLDER/NAME, followed by the number unless that is negative. */
char *weir_desk_path(const char *folder, const char *name, long number, char path[WEIR_DESK_PATH]);

/* Both take WEIR_PRESENT or WEIR_UNFINALISED. The second tells whether the process was the last. */
bool weir_desk_sign_in(const char *folder, const char *list, long pid);
bool weir_desk_sign_out(const char *folder, const char *list, long pid);

/* False if the keeper is gone. */
bool weir_desk_ring(const char *folder, struct weir_errand request);
bool weir_desk_is_staffed(const char *folder);

/* Has the keeper write the log, and waits for that: a scheduler kills whatever outlives the ranks.
 * False if the station is still there. */
bool weir_desk_close(const char *folder);
