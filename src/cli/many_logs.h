/* What `weir jobs` and `weir query` share: options, progress, and the way to an exit status. */
#pragma once

#include "archive/archive.h"
#include "cli/command.h"
#include "cli/result.h"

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
