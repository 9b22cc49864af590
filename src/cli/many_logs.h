/* What `weir jobs` and `weir query` share: options, progress, and the way to an exit status. */
#pragma once

#include "archive/archive.h"
#include "cli/command.h"
#include "cli/result.h"

#include <getopt.h>

/* clang-format off */
#define WEIR_MANY_OPTIONS                                                                          \
    {"format", required_argument, NULL, 'f'}, {"json", no_argument, NULL, 'J'},                    \
    {"csv", no_argument, NULL, 'C'}, {"limit", required_argument, NULL, 'n'},                      \
    {"all", no_argument, NULL, 'a'}, {"threads", required_argument, NULL, 'j'},                    \
    {"database", required_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'}, {0}
/* clang-format on */
#define WEIR_MANY_LETTERS "ad:n:j:h"
#define WEIR_MANY_HELP                                                                             \
    "  -d, --database FILE  Keep the logs in this database, with those of earlier runs.\n"         \
    "                       With no PATH, use what it holds.\n"                                    \
    "  --format FORMAT      text (the default), csv or json; also --csv and --json.\n"             \
    "  -n, --limit N        Print the first N rows.\n"                                             \
    "  -a, --all            Print every row.\n"                                                    \
    "  -j, --threads N      Read N logs at once. Default: one for each core, up to 16.\n"          \
    "  -h, --help           Show this help.\n"

/* Start from zeros. */
struct weir_many {
    struct weir_result result; /* a limit of 0 is none */
    size_t threads;
    bool is_sorted;       /* by the statement, whatever order the logs are read in */
    const char *database; /* or NULL */
    /* Prints the result for people, once the logs are loaded. NULL gives the bare table. */
    bool (*show)(const struct weir_result *result, struct weir_store *store,
                 struct weir_error *error);
};

enum { WEIR_MANY_GO_ON = -1 };

/* Takes a shared option. Returns WEIR_MANY_GO_ON, or the exit status after help or bad usage. */
int weir_many_option(const struct weir_command *command, int option, struct weir_many *many);

/* The place of a word in a list that ends with NULL, or -1. */
int weir_many_choose(const char *word, const char *(*list)(size_t index));

/* Loads any paths, prints the result, closes the store and returns the exit status. If there is no
 * statement, it reports `error` instead. */
int weir_many_answer(struct weir_many *many, struct weir_store *store, char *const *paths,
                     struct weir_error *error);
