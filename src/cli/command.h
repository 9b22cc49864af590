/* What every subcommand shares. */
#pragma once

#include "base/error.h"

enum { WEIR_EXIT_ERROR = 1, WEIR_EXIT_USAGE = 2 };

struct weir_command {
    const char *name;
    const char *arguments; /* as shown after the name in a usage line */
    const char *summary;   /* one line */
    const char *options;   /* lines of help, or NULL */
    void (*more_help)(void);
    /* argv[0] is "weir NAME", so that getopt_long words its complaints well. */
    int (*main)(int argc, char **argv);
};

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
extern const struct weir_command weir_run_command, weir_recover_command, weir_summary_command,
    weir_report_command, weir_show_command, weir_diff_command, weir_dump_command, weir_jobs_command,
    weir_query_command, weir_merge_command, weir_convert_command, weir_top_command;
