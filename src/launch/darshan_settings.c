/* Reads Darshan's settings file and then its variables, which win. */
#include "launch/darshan_settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r\n\f\v"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define complain(warning, ...) ((void)(*(warning)->message || weir_fail(warning, __VA_ARGS__)))

enum { LONGEST_FILE = 1 << 20 };

enum form {
    FLAG, /* acts if it is set at all */
    WORD,
    FOLDER,
    MEBIBYTES,
    PREFIXES, /* joined by commas */
    LIST,     /* each line adds to it */
    NAMES,    /* each line adds patterns and their modules */
};

static const struct row {
    const char *variable, *key;
    enum form form;
    const char *setting, *pair;
} rows[] = {
#define WEIR_DARSHAN(...) {__VA_ARGS__},
#include "../../spec/darshan.def"
#undef WEIR_DARSHAN
};

enum { ROWS = sizeof rows / sizeof *rows };

/* Each row's value as Weir spells it, or empty. The settings point into these. */
static char values[ROWS][WEIR_SETTING_LONGEST];

static const struct weir_setting *setting_of(const struct row *row)
{
    for (int i = 0; i < WEIR_SETTING_COUNT; i++)
        if (strcmp(weir_setting_table[i].name, row->setting) == 0)
            return &weir_setting_table[i];
    return NULL;
}

/* False if it is too long. */
static bool spell(const struct row *row, const char *word, int length, const char *modules,
                  char text[WEIR_SETTING_LONGEST])
{
    static const char *const endings[NAMES + 1] = {
        [WORD] = "",     [FOLDER] = "/", [MEBIBYTES] = "M",
        [PREFIXES] = "", [LIST] = "",    [NAMES] = " "};
    const char *held = row->form >= LIST ? values[row - rows] : "";
    const char *joint = !*held ? "" : row->form == LIST ? "," : " ";
    int size = snprintf(text, WEIR_SETTING_LONGEST, "%s%s%.*s%s%s", held, joint, length, word,
                        endings[row->form], row->form == NAMES ? modules : "");
    for (char *comma; row->form == PREFIXES && (comma = strchr(text, ','));)
        *comma = ':';
    return size < WEIR_SETTING_LONGEST;
}

static void take(const struct row *row, const char *name, const char *word, const char *modules,
                 struct weir_error *warning)
{
    const struct weir_setting *setting = setting_of(row);
    char text[WEIR_SETTING_LONGEST] = "yes";
    word += strspn(word, BLANKS);
    int length = (int)strlen(word);
    while (length && strchr(row->form == PREFIXES ? "," BLANKS : BLANKS, word[length - 1]))
        length--;
    if (!setting || (row->form != FLAG && !length))
        return;
    if (row->form != FLAG && !spell(row, word, length, modules, text))
        complain(warning, "%s is over %d bytes long, and is ignored", name,
                 WEIR_SETTING_LONGEST - 1);
    else if (!weir_setting_parse(setting, text, &(struct weir_settings){0}))
        complain(warning, "%s is not %s, and is ignored", name,
                 row->form == MEBIBYTES  ? "a number of MiB, at least 1"
                 : row->form == PREFIXES ? "absolute paths joined by commas, or none"
                                         : weir_setting_expected(setting));
    else
        memcpy(values[row - rows], text, sizeof text);
}

static void take_line(const char *path, char *line, struct weir_error *warning)
{
    char *rest;
    const char *key = strtok_r(line, BLANKS, &rest);
    if (!key || *key == '#')
        return;
    const char *word = strtok_r(NULL, BLANKS, &rest), *modules = strtok_r(NULL, BLANKS, &rest);
    for (const struct row *row = rows; row < rows + ROWS; row++)
        if (strcasecmp(key, row->key) == 0) {
            take(row, row->key, word ? word : "", modules && *modules != '#' ? modules : "*",
                 warning);
            return;
        }
    complain(warning, "%s: '%.60s' is no setting of Darshan's, and is ignored", path, key);
}

/* A pipe that nobody writes to must not hold up the job. */
static void read_file(const char *path, struct weir_error *warning)
{
    static char text[LONGEST_FILE + 2];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    ssize_t size = fd < 0 ? -1 : read(fd, text, LONGEST_FILE + 1);
    if (size < 0)
        complain(warning, "DARSHAN_CONFIG_PATH is ignored: %s: %m", path);
    else if (size > LONGEST_FILE || strlen(text) != (size_t)size)
        complain(warning, "DARSHAN_CONFIG_PATH is ignored: %s: is not plain text of at most 1 MiB",
                 path);
    else
        for (char *rest = text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0); rest;)
            take_line(path, strsep(&rest, "\r\n"), warning);
    if (fd >= 0)
        close(fd);
}

static const char *variable_of(const struct row *row)
{
    return *row->variable ? secure_getenv(row->variable) : NULL;
}

static void read_variables(struct weir_error *warning)
{
    for (const struct row *row = rows; row < rows + ROWS; row++)
        for (int i = 0; *row->pair && variable_of(row) && i < ROWS; i++)
            if (strcmp(rows[i].pair, row->pair) == 0)
                *values[i] = '\0';
    for (const struct row *row = rows; row < rows + ROWS; row++)
        if (variable_of(row))
            take(row, row->variable, variable_of(row), "", warning);
}

void weir_darshan_settings_adopt(struct weir_settings *settings, struct weir_error *warning)
{
    const char *path = secure_getenv("DARSHAN_CONFIG_PATH");
    if (path && *path)
        read_file(path, warning);
    read_variables(warning);
    struct weir_settings own = *settings;
    /* Either one says where the log goes. */
    own.output.given |= own.log_dir.given;
    for (int i = 0; i < ROWS; i++) {
        const struct weir_setting *setting = setting_of(&rows[i]);
        if (*values[i] && !weir_setting_value(setting, &own)->given)
            weir_setting_parse(setting, values[i], settings);
    }
}
