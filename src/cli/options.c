/* Reads settings from the command line and the environment. */
#include "cli/options.h"

#include "launch/choices.h"

static int refuse(const char *prefix, const char *name, const char *text,
                  const struct weir_setting *setting, int status)
{
    struct weir_error error;
    weir_fail(&error, "%s%s: '%.200s' is not %s", prefix, name, text,
              weir_setting_expected(setting));
    weir_command_failed(&error);
    return status;
}

static const struct weir_setting *setting_for(int code)
{
    int index = code - WEIR_FIRST_OPTION;
    return index >= 0 && index < WEIR_SETTING_COUNT ? &weir_setting_table[index] : NULL;
}

static const char *flag_of(const struct weir_command *command, int code)
{
    const struct option *option = command->options;
    while (option->val != code)
        option++;
    return option->name;
}

int weir_options_read(const struct weir_command *command, int junk_status, int argc, char **argv,
                      struct weir_settings *settings)
{
    for (const struct option *option = command->options; option->name; option++) {
        const struct weir_setting *setting = setting_for(option->val);
        const char *junk = setting ? weir_setting_load(setting, settings) : NULL;
        if (setting && !junk && !weir_choices_are_sound(settings))
            junk = weir_setting_value(setting, settings)->text;
        if (junk) {
            char variable[WEIR_VARIABLE_LONGEST];
            weir_setting_variable(setting, variable);
            return refuse("", variable, junk, setting, junk_status);
        }
    }
    for (int code; (code = weir_command_option(command, argc, argv)) != -1;) {
        const struct weir_setting *setting = setting_for(code);
        if (code == WEIR_OPTION_HELP)
            return weir_command_help(command);
        if (!setting)
            return weir_command_misused(command, NULL);
        if (!weir_setting_parse(setting, optarg ? optarg : "yes", settings) ||
            !weir_choices_are_sound(settings))
            return refuse("--", flag_of(command, code), optarg, setting, junk_status);
    }
    return WEIR_OPTIONS_READ;
}
