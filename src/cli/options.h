/* The settings table as flags and variables. */
#pragma once

#include "cli/command.h"
#include "model/settings.h"

enum { WEIR_OPTIONS_READ = -1 };

/* Reads the variables and then the flags of a command whose options are settings. Leaves optind at
 * the first other argument. Returns WEIR_OPTIONS_READ, or the exit status after help or bad usage;
 * `junk_status` for a bad value. */
int weir_options_read(const struct weir_command *command, int junk_status, int argc, char **argv,
                      struct weir_settings *settings);
