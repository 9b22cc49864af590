/* The runtime knows nothing of patterns or DXT. It is only told what to trace and not to fold. */
#include "launch/choices.h"

#include "collect/sieve.h"

#include <stdio.h>
#include <string.h>

bool weir_choices_are_sound(const struct weir_settings *settings)
{
    struct weir_sieve sieve;
    weir_sieve_make(&sieve, settings);
    weir_sieve_free(&sieve);
    return !*sieve.junk.message;
}

static void trace_for_dxt(struct weir_settings *settings, uint64_t dxt)
{
    static char layers[WEIR_SETTING_LONGEST + sizeof ",posix,mpiio"];
    const char *own = settings->trace_layers.given ? settings->trace_layers.text : "";
    /* Otherwise every layer is traced, or the user wants none. */
    if (!dxt || (!*own && (settings->trace.given || settings->trace_paths.given)))
        return;
    sprintf(layers, "%s%s%s", own, dxt & WEIR_MODULE_BIT(WEIR_DXT_POSIX) ? ",posix" : "",
            dxt & WEIR_MODULE_BIT(WEIR_DXT_MPIIO) ? ",mpiio" : "");
    settings->trace_layers.text = layers + !*own;
    settings->trace_layers.given = true;
}

/* A system folder is folded before any pattern is tried. So the folder that an included pattern
 * begins with is kept. */
static void keep_included(struct weir_settings *settings)
{
    static char folders[WEIR_SETTING_LONGEST];
    if (!settings->include_names.given)
        return;
    const char *kept = *settings->keep.text == '/' ? settings->keep.text : "";
    size_t length = (size_t)snprintf(folders, sizeof folders, "%s", kept);
    for (const char *at = settings->include_names.text; *at; at += strcspn(at, ", ")) {
        at += strspn(at, ", ^");
        size_t literal = strcspn(at, ", :.[]()*+?{}|$\\");
        const char *slash = memrchr(at, '/', literal);
        size_t size = slash && slash > at ? (size_t)(slash - at) : literal;
        if (*at == '/' && size > 1 && length + size + 1 < sizeof folders)
            length += (size_t)sprintf(folders + length, "%s%.*s", length ? ":" : "", (int)size, at);
    }
    if (length > strlen(kept))
        settings->keep = (struct weir_setting_value){.text = folders, .given = true};
}

void weir_choices_settle(struct weir_post *post, struct weir_error *warning)
{
    struct weir_settings *settings = &post->settings;
    struct weir_sieve sieve;
    weir_sieve_make(&sieve, settings);
    trace_for_dxt(settings, sieve.dxt);
    keep_included(settings);
    bool has_room = weir_choices_write(settings, post->folder.ledger.choices);
    if (!*warning->message && *sieve.junk.message)
        weir_fail(warning, "in the settings, %s, and is ignored", sieve.junk.message);
    if (!*warning->message && !has_room)
        weir_fail(warning, "the lists to exclude and include pass 8000 bytes, so some are ignored");
    weir_sieve_free(&sieve);
}

bool weir_choices_exclude(const struct weir_settings *settings, const char *command)
{
    struct weir_sieve sieve;
    weir_sieve_make(&sieve, settings);
    bool is_excluded = weir_sieve_stops_program(&sieve, command);
    weir_sieve_free(&sieve);
    return is_excluded;
}

void weir_choices_show(struct weir_settings *settings)
{
    for (int i = 0; settings->show_settings.number && i < WEIR_SETTING_COUNT; i++) {
        char name[WEIR_VARIABLE_LONGEST];
        weir_setting_variable(&weir_setting_table[i], name);
        fprintf(stderr, "# %s=%s\n", name,
                weir_setting_value(&weir_setting_table[i], settings)->text);
    }
}
