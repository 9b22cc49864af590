/* The flags that merge and convert share. */
#pragma once

#include "cli/options.h"
#include "weir/rewrite.h"

/* `perfetto` is NULL for a command without that flag. Leaves optind at the first log. Returns
 * WEIR_OPTIONS_READ, or else the exit status. */
int weir_rewrite_options_read(const struct weir_command *command, int argc, char **argv,
                              struct weir_rewrite_options *options, bool *perfetto);
