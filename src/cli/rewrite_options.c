/* Reads the flags of merge and convert. */
#include "cli/rewrite_options.h"

#include "weir/format.h"

#include <stdio.h>

static void print_note(const char *text, void *context)
{
    (void)context;
    char shown[WEIR_ESCAPE_GROWTH * sizeof(struct weir_error)];
    weir_escape(text, WEIR_ESCAPE_LINE, shown, sizeof shown);
    fprintf(stderr, "weir: %s\n", shown);
}

int weir_rewrite_options_read(const struct weir_command *command, int argc, char **argv,
                              struct weir_rewrite_options *options, bool *perfetto)
{
    *options = (struct weir_rewrite_options){.note = print_note};
    for (int flag; (flag = weir_command_option(command, argc, argv)) != -1;) {
        if (flag == WEIR_OPTION_HELP)
            return weir_command_help(command);
        if (flag == '?')
            return weir_command_misused(command, NULL);
        if (perfetto && flag == WEIR_OPTION_PERFETTO)
            *perfetto = true;
        options->output = flag == WEIR_OPTION_OUTPUT ? optarg : options->output;
        options->key_file = flag == WEIR_OPTION_KEY_FILE ? optarg : options->key_file;
        options->force |= flag == WEIR_OPTION_FORCE;
        options->anonymize |= flag == WEIR_OPTION_ANONYMIZE;
    }
    if (!options->output || !*options->output)
        return weir_command_misused(command, "expected -o OUT");
    if (options->key_file && !options->anonymize)
        return weir_command_misused(command, "--key-file goes with --anonymize");
    return optind < argc ? WEIR_OPTIONS_READ : weir_command_misused(command, "expected a log");
}
