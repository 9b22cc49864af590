/* weir query: SQL over many logs. */
#include "cli/many_logs.h"

#include <string.h>
#include <unistd.h>

static int describe(struct weir_many *many, bool by_column, char **words)
{
    struct weir_error error;
    struct weir_store *store = weir_store_open(NULL, true, &error);
    many->result.statement = store ? weir_store_describe(store, by_column, *words, &error) : NULL;
    return weir_many_answer(many, store, words + (*words != NULL), &error);
}

/* So that a mistake in the statement leaves no new database behind. */
static bool rehearse(const char *sql, struct weir_error *error)
{
    struct weir_store *store = weir_store_open(NULL, true, error);
    bool is_sound = store && weir_store_prepare(store, sql, error);
    weir_store_close(store);
    return is_sound;
}

static int ask(struct weir_many *many, const char *sql, char **paths)
{
    const char *database = many->database;
    struct weir_error error;
    if (database && access(database, F_OK) != 0 && !rehearse(sql, &error))
        return weir_command_failed(&error);
    struct weir_store *store = weir_store_open(database, *paths, &error);
    many->result.statement = store ? weir_store_prepare(store, sql, &error) : NULL;
    return weir_many_answer(many, store, paths, &error);
}

/* A statement from a file often opens with a comment, which getopt would take for an option. */
static void skip_comments(char **words)
{
    for (; *words; words++)
        if (strncmp(*words, "--", 2) == 0 && strcspn(*words, " \n") < strcspn(*words, "="))
            *words = strchr(*words, '\n') ?: *words;
}

static int query_main(int argc, char **argv)
{
    const struct weir_command *command = &weir_query_command;
    struct weir_many many = {0};
    int listing = 0, status;
    skip_comments(argv);
    for (int option; (option = weir_command_option(command, argc, argv)) != -1;) {
        if (option == WEIR_OPTION_TABLES || option == WEIR_OPTION_COLUMNS)
            listing = option;
        else if ((status = weir_many_option(command, option, &many)) != WEIR_MANY_GO_ON)
            return status;
    }
    int words = argc - optind;
    if (listing && words > (listing == WEIR_OPTION_COLUMNS))
        return weir_command_misused(command, "--tables takes no argument, and --columns one table");
    if (listing)
        return describe(&many, listing == WEIR_OPTION_COLUMNS, argv + optind);
    if (words < (many.database ? 1 : 2))
        return weir_command_misused(command,
                                    "expected a statement, and logs, folders or --database");
    if (access(argv[optind], F_OK) == 0)
        return weir_command_misused(command, "expected a statement in SQL before the first path");
    return ask(&many, argv[optind], argv + optind + 1);
}

const struct weir_command weir_query_command = {WEIR_QUERY_FIELDS, .main = query_main};
