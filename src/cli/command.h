/* What every subcommand shares. */
#pragma once

#include "base/error.h"
#include "commands.h"

#include <getopt.h>

enum { WEIR_EXIT_ERROR = 1, WEIR_EXIT_USAGE = 2 };

/* All but `main` comes from spec/commands.txt, as WEIR_NAME_FIELDS. */
struct weir_command {
    const char *name;
    const char *arguments; /* as shown after the name in a usage line */
    const char *help;      /* what follows that line */
    const struct option *options;
    const char *letters;
    const short *code_of_letter;
    /* argv[0] is "weir NAME", so that getopt_long words its complaints well. */
    int (*main)(int argc, char **argv);
};

/* As getopt_long, but gives WEIR_OPTION_NAME for an option's letter as for its name. */
int weir_command_option(const struct weir_command *command, int argc, char **argv);

/* Prints the command's help on stdout and returns 0. */
int weir_command_help(const struct weir_command *command);

/* Reports bad usage and returns WEIR_EXIT_USAGE. `problem` is NULL if getopt has named it. */
int weir_command_misused(const struct weir_command *command, const char *problem);

/* Reports the error and returns WEIR_EXIT_ERROR. */
int weir_command_failed(const struct weir_error *error);

/* Reports a failed write to stdout, unless its pipe was closed, and returns the exit status. */
int weir_command_output_failed(int cause);

/* Flushes stdout and returns the exit status: 0 if all of it was written. */
int weir_command_flush(void);

/* An option's value as a number from 1, or 0 if it is none. */
size_t weir_command_count(const char *text);

/* Each is defined in the file of its name. */
#define WEIR_DECLARE(name) extern const struct weir_command weir_##name##_command;
WEIR_COMMANDS(WEIR_DECLARE)
#undef WEIR_DECLARE
