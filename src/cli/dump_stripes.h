/* Prints layouts on Lustre, and the storage targets that a traced access touched. */
#pragma once

#include "cli/dump.h"
#include "weir/stripes.h"

/* Appends the comment lines that describe the file's components. */
void weir_striping_describe(const struct weir_striping *file, struct weir_text *out);

/* Appends the event's targets in file order, with `first` before the first and `between` before
 * each other. False if there is none. */
bool weir_striping_put_targets(const struct weir_striping *file,
                               const struct weir_trace_event *event, const char *first,
                               const char *between, struct weir_text *out);
