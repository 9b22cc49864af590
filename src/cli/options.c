/* Reads settings from the command line and the environment, and describes them. */
#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CODE = 256, HELP_WIDTH = 80 };

static bool is_among(const struct weir_setting *setting, const char *names)
{
    char word[WEIR_VARIABLE_LONGEST];
    snprintf(word, sizeof word, " %s ", setting->name);
    return !names || strstr(names, word);
}

static const char *flag_of(const struct weir_setting *setting)
{
    static char flags[WEIR_SETTING_COUNT][WEIR_VARIABLE_LONGEST];
    char *flag = flags[setting - weir_setting_table];
    for (size_t i = 0; setting->name[i]; i++)
        flag[i] = (char)(setting->name[i] == '_' ? '-' : setting->name[i]);
    return flag;
}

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
    for (int i = 0; i < WEIR_SETTING_COUNT; i++)
        if (code == FIRST_CODE + i || code == weir_setting_table[i].letter)
            return &weir_setting_table[i];
    return NULL;
}

int weir_options_read(const struct weir_command *command, const char *names, int junk_status,
                      int argc, char **argv, struct weir_settings *settings)
{
    struct option flags[WEIR_SETTING_COUNT + 2] = {{"help", no_argument, NULL, 'h'}}, *flag = flags;
    char letters[2 * WEIR_SETTING_COUNT + 3] = "+h", *letter = letters + strlen(letters);
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        bool plain = setting->kind == WEIR_SETTING_SWITCH;
        if (!is_among(setting, names))
            continue;
        char variable[WEIR_VARIABLE_LONGEST];
        weir_setting_variable(setting, variable);
        const char *junk = weir_setting_load(setting, settings);
        if (junk)
            return refuse("", variable, junk, setting, junk_status);
        *++flag = (struct option){flag_of(setting), plain ? optional_argument : required_argument,
                                  NULL, FIRST_CODE + i};
        if (setting->letter)
            letter += sprintf(letter, "%c%s", setting->letter, plain ? "" : ":");
    }
    /* Only a command that runs another must stop at the first argument that is no flag. */
    for (int code; (code = getopt_long(argc, argv, letters + !!names, flags, NULL)) != -1;) {
        const struct weir_setting *setting = setting_for(code);
        if (!setting)
            return code == 'h' ? weir_command_help(command) : weir_command_misused(command, NULL);
        if (!weir_setting_parse(setting, optarg ? optarg : "yes", settings))
            return refuse("--", flag_of(setting), optarg, setting, junk_status);
    }
    return WEIR_OPTIONS_READ;
}

static void print_wrapped(const char *text)
{
    static const char indent[] = "        ";
    while (*text) {
        size_t length = strlen(text), room = HELP_WIDTH - strlen(indent);
        const char *space = length > room ? memrchr(text, ' ', room) : NULL;
        length = space ? (size_t)(space - text) : length;
        printf("%s%.*s\n", indent, (int)length, text);
        text += length + (space != NULL);
    }
}

void weir_options_help(const char *names)
{
    static const char *const values[] = {
        [WEIR_SETTING_SWITCH] = "",           [WEIR_SETTING_SIZE] = " SIZE",
        [WEIR_SETTING_ALIGNMENT] = " BYTES",  [WEIR_SETTING_SECONDS] = " SECONDS",
        [WEIR_SETTING_PATH] = " PATH",        [WEIR_SETTING_FOLDERS] = " FOLDER:...",
        [WEIR_SETTING_LAYERS] = " LAYER,...",
    };
    puts("\nOptions, and the variables that set them too:");
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        char variable[WEIR_VARIABLE_LONGEST], letter[] = {'-', setting->letter, ',', ' ', '\0'};
        if (!is_among(setting, names))
            continue;
        weir_setting_variable(setting, variable);
        printf("  %s--%s%s  (%s)\n", setting->letter ? letter : "", flag_of(setting),
               values[setting->kind], variable);
        print_wrapped(setting->help);
        if (setting->kind != WEIR_SETTING_SWITCH && *setting->standard)
            printf("        Default: %s\n", setting->standard);
    }
}
