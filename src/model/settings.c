/* Parses settings. The runtime calls this before the program's allocator is ready and must leave
 * errno and the locale out of it, which rules out strtol and its kin. */
#include "model/settings.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

const struct weir_setting weir_setting_table[WEIR_SETTING_COUNT] = {
#define WEIR_SETTING(name, letter, kind, scope, standard, help)                                    \
    {#name, standard, WEIR_SETTING_##kind, WEIR_SCOPE_##scope,                                     \
     offsetof(struct weir_settings, name)},
#include "../../spec/settings.def"
#undef WEIR_SETTING
};

struct suffix {
    const char *spellings; /* upper case, each ended by a space */
    uint64_t factor;
};

static char upper(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool is_among(const char *text, const char *spellings)
{
    for (; *spellings; spellings = strchr(spellings, ' ') + 1) {
        size_t i = 0;
        while (spellings[i] != ' ' && upper(text[i]) == spellings[i])
            i++;
        if (spellings[i] == ' ' && !*skip_blanks(text + i))
            return true;
    }
    return false;
}

/* A decimal number, with or without a fraction, times the factor of its suffix. */
static bool parse_amount(const char *text, const struct suffix *suffixes, uint64_t *number)
{
    double digits = 0, divisor = 0;
    const char *next = text;
    for (; (*next >= '0' && *next <= '9') || (*next == '.' && divisor == 0); next++) {
        divisor = *next == '.' ? 1 : divisor * 10;
        digits = *next == '.' ? digits : digits * 10 + (*next - '0');
    }
    if (next == text || (next == text + 1 && *text == '.'))
        return false;
    while (suffixes->spellings && !is_among(skip_blanks(next), suffixes->spellings))
        suffixes++;
    double amount = digits * (double)suffixes->factor / (divisor > 0 ? divisor : 1);
    if (!suffixes->spellings || !(amount <= 0x1p50))
        return false;
    *number = (uint64_t)amount;
    return true;
}

static bool are_folders(const char *text)
{
    if (is_among(text, "NONE "))
        return true;
    for (; text; text = strchr(text, ':') ? strchr(text, ':') + 1 : NULL)
        if (*text != '/')
            return false;
    return true;
}

static bool parse_layers(const char *text, uint64_t *number)
{
    static const char *const spellings[] = {
#define WEIR_LAYER(name, spellings, shown) spellings,
#include "model/layers.def"
#undef WEIR_LAYER
    };
    for (; text; text = strchr(text, ',') ? strchr(text, ',') + 1 : NULL) {
        char word[WEIR_VARIABLE_LONGEST] = "";
        size_t length = strcspn(text, ",");
        memcpy(word, text, length < sizeof word ? length : 0);
        uint64_t found = 0;
        for (int layer = 0; layer < WEIR_TRACED_LAYERS; layer++)
            if (is_among(skip_blanks(word), spellings[layer]) ||
                is_among(skip_blanks(word), "ALL "))
                found |= 1U << layer;
        if (!found)
            return false;
        *number |= found;
    }
    return true;
}

static bool parse(enum weir_setting_kind kind, const char *text, uint64_t *number)
{
    static const struct suffix sizes[] = {{" B ", 1},
                                          {"K KB KIB ", 1 << 10},
                                          {"M MB MIB ", 1 << 20},
                                          {"G GB GIB ", 1 << 30},
                                          {NULL, 0}};
    static const struct suffix times[] = {{" S ", 1000}, {"MS ", 1}, {NULL, 0}};
    static const struct suffix parts[] = {{" ", WEIR_WHOLE}, {NULL, 0}};
    const char *word = skip_blanks(text);
    switch (kind) {
    case WEIR_SETTING_SWITCH:
        *number = is_among(word, "1 YES TRUE ON ");
        return *number || is_among(word, "0 NO FALSE OFF ");
    case WEIR_SETTING_SIZE:
        return parse_amount(word, sizes, number) && *number >= WEIR_LEAST_SIZE;
    case WEIR_SETTING_ALIGNMENT:
        return !strchr(word, '.') && parse_amount(word, sizes, number) &&
               __builtin_popcountll(*number) == 1;
    case WEIR_SETTING_SECONDS:
        return parse_amount(word, times, number);
    case WEIR_SETTING_FOLDERS:
        return are_folders(text);
    case WEIR_SETTING_LAYERS:
        return parse_layers(text, number);
    case WEIR_SETTING_FRACTION:
        return parse_amount(word, parts, number) && *number <= WEIR_WHOLE;
    case WEIR_SETTING_NAME:
    case WEIR_SETTING_MODULES:
    case WEIR_SETTING_PATTERNS:
    case WEIR_SETTING_RANKS:
    case WEIR_SETTING_PATH:
        break;
    }
    return true;
}

const char *weir_setting_expected(const struct weir_setting *setting)
{
    static const char *const expected[] = {
        [WEIR_SETTING_SWITCH] = "yes or no",
        [WEIR_SETTING_SIZE] = "a size of at least 1M, such as 64M or 2G",
        [WEIR_SETTING_ALIGNMENT] = "a power of two",
        [WEIR_SETTING_SECONDS] = "a number of seconds",
        [WEIR_SETTING_PATH] = "a path of under 4096 bytes",
        [WEIR_SETTING_FOLDERS] = "absolute paths joined by colons, or none",
        [WEIR_SETTING_LAYERS] = "layers joined by commas, such as posix,mpiio",
        [WEIR_SETTING_NAME] = "a name of under 4096 bytes",
        [WEIR_SETTING_FRACTION] = "a fraction from 0 to 1",
        [WEIR_SETTING_MODULES] = "modules of files joined by commas, such as STDIO,HEATMAP",
        [WEIR_SETTING_PATTERNS] = "regular expressions joined by commas",
        [WEIR_SETTING_RANKS] = "ranks or ranges joined by commas, such as 0,8:15",
    };
    return expected[setting->kind];
}

struct weir_setting_value *weir_setting_value(const struct weir_setting *setting,
                                              struct weir_settings *settings)
{
    return (struct weir_setting_value *)((char *)settings + setting->offset);
}

bool weir_setting_parse(const struct weir_setting *setting, const char *text,
                        struct weir_settings *settings)
{
    struct weir_setting_value value = {.text = text, .given = text != setting->standard};
    if (strlen(text) >= WEIR_SETTING_LONGEST || !parse(setting->kind, text, &value.number))
        return false;
    *weir_setting_value(setting, settings) = value;
    return true;
}

void weir_setting_variable(const struct weir_setting *setting, char name[WEIR_VARIABLE_LONGEST])
{
    name = stpcpy(name, "WEIR_");
    for (const char *letter = setting->name; *letter; letter++)
        *name++ = upper(*letter);
    *name = '\0';
}

const char *weir_setting_load(const struct weir_setting *setting, struct weir_settings *settings)
{
    char name[WEIR_VARIABLE_LONGEST];
    weir_setting_variable(setting, name);
    const char *text = secure_getenv(name);
    weir_setting_parse(setting, setting->standard, settings);
    return text && *text && !weir_setting_parse(setting, text, settings) ? text : NULL;
}
