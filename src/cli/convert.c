/* weir convert: a plain or anonymised copy of a log, or its trace for Perfetto. */
#include "cli/rewrite_options.h"

static int convert_main(int argc, char **argv)
{
    struct weir_rewrite_options options;
    struct weir_error error;
    bool perfetto = false;
    int status = weir_rewrite_options_read(&weir_convert_command, argc, argv, &options, &perfetto);
    if (status != WEIR_OPTIONS_READ)
        return status;
    if (optind + 1 < argc)
        return weir_command_misused(&weir_convert_command, "expected one log; merge joins several");
    return (perfetto ? weir_logs_to_perfetto : weir_logs_convert)(argv[optind], &options, &error)
               ? 0
               : weir_command_failed(&error);
}

const struct weir_command weir_convert_command = {WEIR_CONVERT_FIELDS, .main = convert_main};
