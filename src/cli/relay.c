/* weir relay: stands in front of Open MPI's daemon on another host. Whatever goes wrong, that runs.
 */
#include "launch/relay.h"
#include "cli/options.h"
#include "launch/environment.h"

#include <unistd.h>

static int relay_main(int argc, char **argv)
{
    struct weir_error error;
    if (argc < 3)
        return weir_command_option(&weir_relay_command, argc, argv) == WEIR_OPTION_HELP
                   ? weir_command_help(&weir_relay_command)
                   : weir_command_misused(&weir_relay_command, "give variables and a command");
    if (!(weir_relay_unpack(argv[1]) ? weir_environment_preload(&error)
                                     : weir_fail(&error, "the job's variables arrived damaged")))
        weir_command_failed(&error);
    execvp(argv[2], argv + 2);
    weir_fail_errno(&error, "%s", argv[2]);
    return weir_command_failed(&error);
}

const struct weir_command weir_relay_command = {WEIR_RELAY_FIELDS, .main = relay_main};
