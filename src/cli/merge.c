/* weir merge: one log from several. */
#include "cli/rewrite_options.h"

static int merge_main(int argc, char **argv)
{
    struct weir_rewrite_options options;
    struct weir_error error;
    int status = weir_rewrite_options_read(&weir_merge_command, argc, argv, &options, NULL);
    if (status != WEIR_OPTIONS_READ)
        return status;
    return weir_logs_merge((const char *const *)argv + optind, (size_t)(argc - optind), &options,
                           &error)
               ? 0
               : weir_command_failed(&error);
}

const struct weir_command weir_merge_command = {WEIR_MERGE_FIELDS, .main = merge_main};
