/* The settings of spec/settings.def, parsed the same way by the command and by the runtime. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum weir_setting_kind {
    WEIR_SETTING_SWITCH,
    WEIR_SETTING_SIZE,
    WEIR_SETTING_ALIGNMENT,
    WEIR_SETTING_SECONDS,
    WEIR_SETTING_PATH,
    WEIR_SETTING_FOLDERS,
    WEIR_SETTING_LAYERS,
    WEIR_SETTING_NAME,
    WEIR_SETTING_FRACTION,
    /* The items of these are for collect/sieve.h to parse. */
    WEIR_SETTING_MODULES,
    WEIR_SETTING_PATTERNS,
    WEIR_SETTING_RANKS,
};

enum weir_traced_layer {
#define WEIR_LAYER(name, ...) WEIR_TRACED_##name,
#include "model/layers.def"
#undef WEIR_LAYER
    WEIR_TRACED_LAYERS
};

enum weir_setting_scope { WEIR_SCOPE_COMMAND, WEIR_SCOPE_HOST, WEIR_SCOPE_LOG, WEIR_SCOPE_RUNTIME };

enum { WEIR_SETTING_LONGEST = 4096, WEIR_VARIABLE_LONGEST = 32, WEIR_LEAST_SIZE = 1 << 20 };

/* A fraction of 1, as a setting's number has it. */
enum { WEIR_WHOLE = 1000000 };

struct weir_setting_value {
    const char *text;
    uint64_t number; /* 0 or 1, bytes, milliseconds, or a bit for each layer */
    bool given;      /* it is not the default */
};

struct weir_settings {
#define WEIR_SETTING(name, ...) struct weir_setting_value name;
#include "../../spec/settings.def"
#undef WEIR_SETTING
};

enum { WEIR_SETTING_COUNT = sizeof(struct weir_settings) / sizeof(struct weir_setting_value) };

/* To limit the trace is to ask for one. */
static inline bool weir_settings_ask_trace(const struct weir_settings *settings)
{
    return settings->trace.given ? settings->trace.number != 0
                                 : settings->trace_layers.given || settings->trace_paths.given;
}

struct weir_setting {
    const char *name;
    const char *standard;
    enum weir_setting_kind kind;
    enum weir_setting_scope scope;
    unsigned offset;
};

extern const struct weir_setting weir_setting_table[WEIR_SETTING_COUNT];

struct weir_setting_value *weir_setting_value(const struct weir_setting *setting,
                                              struct weir_settings *settings);

/* Takes `text`, which must outlive the settings. Returns false, changing nothing, if it is junk. */
bool weir_setting_parse(const struct weir_setting *setting, const char *text,
                        struct weir_settings *settings);

/* Takes the setting's variable, or its default if that is unset, empty or junk. Returns the junk,
 * if any. */
const char *weir_setting_load(const struct weir_setting *setting, struct weir_settings *settings);

void weir_setting_variable(const struct weir_setting *setting, char name[WEIR_VARIABLE_LONGEST]);

/* What a good value looks like, to follow "is not". */
const char *weir_setting_expected(const struct weir_setting *setting);
