/* Reads the flags of merge and convert. */
#include "cli/rewrite_options.h"

#include "weir/format.h"

#include <getopt.h>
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
    static const struct option flags[] = {
        {"output", required_argument, NULL, 'o'},
        {"force", no_argument, NULL, 'f'},
        {"anonymize", no_argument, NULL, 'a'},
        {"key-file", required_argument, NULL, 'k'},
        {"help", no_argument, NULL, 'h'},
        {"perfetto", no_argument, NULL, 'p'},
        {0},
    };
    *options = (struct weir_rewrite_options){.note = print_note};
    for (int flag; (flag = getopt_long(argc, argv, "ho:", flags, NULL)) != -1;) {
        if (flag == 'h')
            return weir_command_help(command);
        if (flag == '?')
            return weir_command_misused(command, NULL);
        if (flag == 'p' && !perfetto)
            return weir_command_misused(command, "--perfetto is for weir convert");
        if (flag == 'p')
            *perfetto = true;
        options->output = flag == 'o' ? optarg : options->output;
        options->key_file = flag == 'k' ? optarg : options->key_file;
        options->force |= flag == 'f';
        options->anonymize |= flag == 'a';
    }
    if (!options->output || !*options->output)
        return weir_command_misused(command, "expected -o OUT");
    if (options->key_file && !options->anonymize)
        return weir_command_misused(command, "--key-file goes with --anonymize");
    return optind < argc ? WEIR_OPTIONS_READ : weir_command_misused(command, "expected a log");
}
