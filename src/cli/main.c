/* The weir command: help, and dispatch to a subcommand. Nothing here may change signal
 * dispositions, the locale or descriptors, because `weir run` hands them on to its child. */
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#define ADDRESS(name) &weir_##name##_command,
static const struct weir_command *const commands[] = {WEIR_COMMANDS(ADDRESS) NULL};

static void print_overview(FILE *out)
{
    fputs("Usage: weir COMMAND [ARGUMENT...]\n\n" WEIR_OVERVIEW, out);
    fputs("\n'weir help COMMAND' describes a command; 'weir --version' names this release.\n", out);
}

static const struct weir_command *find(const char *name)
{
    for (const struct weir_command *const *each = commands; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    fprintf(stderr, "weir: unknown %s '%s'\nTry 'weir --help'.\n",
            name[0] == '-' ? "option" : "command", name);
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int help(const char *topic)
{
    if (!topic || asks_for_help(topic)) {
        print_overview(stdout);
        return weir_command_flush();
    }
    const struct weir_command *command = find(topic);
    return command ? weir_command_help(command) : WEIR_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return WEIR_EXIT_USAGE;
    }
    if (asks_for_help(argv[1]))
        return help(argv[2]);
    if (strcmp(argv[1], "--version") == 0) {
        puts("weir " WEIR_VERSION);
        return weir_command_flush();
    }
    const struct weir_command *command = find(argv[1]);
    if (!command)
        return WEIR_EXIT_USAGE;
    static char title[64];
    snprintf(title, sizeof title, "weir %s", command->name);
    argv[1] = title;
    return command->main(argc - 1, argv + 1);
}
