/* The flags that merge and convert share. */
#pragma once

#include "cli/options.h"
#include "weir/rewrite.h"

#define WEIR_REWRITE_HELP                                                                          \
    "  -o, --output OUT  Where the new log goes: a file, or a folder for a unique name.\n"         \
    "  --force           Replace OUT if it exists and is not an input.\n"                          \
    "  --anonymize       Hide paths, ids, the command, the user and hosts behind a keyed hash.\n"  \
    "  --key-file FILE   Take the key from FILE, so that several logs agree. Otherwise it is "     \
    "random.\n"                                                                                    \
    "  -h, --help        Show this help.\n"

/* `perfetto` is NULL for a command without that flag. Leaves optind at the first log. Returns
 * WEIR_OPTIONS_READ, or else the exit status. */
int weir_rewrite_options_read(const struct weir_command *command, int argc, char **argv,
                              struct weir_rewrite_options *options, bool *perfetto);
