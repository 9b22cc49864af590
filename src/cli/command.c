/* Help, complaints and exit statuses, the same for every subcommand. */
#include "cli/command.h"

#include "weir/format.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int weir_command_option(const struct weir_command *command, int argc, char **argv)
{
    int code = getopt_long(argc, argv, command->letters, command->options, NULL);
    bool is_letter = code != -1 && code != '?' && code < WEIR_FIRST_OPTION;
    return is_letter ? command->code_of_letter[code] : code;
}

int weir_command_help(const struct weir_command *command)
{
    printf("Usage: weir %s %s\n\n%s", command->name, command->arguments, command->help);
    return weir_command_flush();
}

int weir_command_misused(const struct weir_command *command, const char *problem)
{
    if (problem)
        fprintf(stderr, "weir %s: %s\n", command->name, problem);
    fprintf(stderr, "Usage: weir %s %s\nTry 'weir help %s'.\n", command->name, command->arguments,
            command->name);
    return WEIR_EXIT_USAGE;
}

int weir_command_failed(const struct weir_error *error)
{
    char shown[WEIR_ESCAPE_GROWTH * sizeof error->message];
    weir_escape(error->message, WEIR_ESCAPE_LINE, shown, sizeof shown);
    fprintf(stderr, "weir: %s\n", shown);
    return WEIR_EXIT_ERROR;
}

int weir_command_output_failed(int cause)
{
    /* EPIPE is seen only where SIGPIPE is ignored. The reader has all that it wanted. */
    if (cause == EPIPE)
        return 0;
    fprintf(stderr, "weir: standard output: %s\n", strerror(cause));
    return WEIR_EXIT_ERROR;
}

int weir_command_flush(void)
{
    return fflush(stdout) != 0 || ferror(stdout) ? weir_command_output_failed(errno) : 0;
}

size_t weir_command_count(const char *text)
{
    char *end;
    errno = 0;
    long long count = strtoll(text, &end, 10);
    return count > 0 && !*end && !errno ? (size_t)count : 0;
}
