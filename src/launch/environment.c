/* Finds libweir.so beside the weir command, and preloads it ahead of the user's own libraries. */
#include "launch/environment.h"

#include "launch/relay.h"
#include "model/spool.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBRARY "libweir.so"

__attribute__((format(printf, 2, 3))) static bool set(const char *name, const char *format, ...)
{
    char *value;
    va_list rest;
    va_start(rest, format);
    int length = vasprintf(&value, format, rest);
    va_end(rest);
    if (length < 0)
        return false;
    bool done = setenv(name, value, 1) == 0;
    free(value);
    return done;
}

static bool prepend(const char *name, const char *item)
{
    const char *list = getenv(name);
    return list && *list ? set(name, "%s:%s", item, list) : set(name, "%s", item);
}

/* Beside the command's own folder. */
#ifndef RUNTIME_FOLDER
#define RUNTIME_FOLDER "/lib/"
#endif

static bool find_library(char path[PATH_MAX], struct weir_error *error)
{
    char wanted[PATH_MAX + sizeof RUNTIME_FOLDER LIBRARY];
    if (!realpath("/proc/self/exe", wanted))
        return weir_fail_errno(error, "cannot find " LIBRARY ": /proc/self/exe");
    *strrchr(wanted, '/') = '\0';
    char *slash = strrchr(wanted, '/');
    sprintf(slash ? slash : wanted, RUNTIME_FOLDER LIBRARY);
    if (!realpath(wanted, path) || access(path, R_OK) != 0)
        return weir_fail_errno(error, "%s", wanted);
    if (strpbrk(path, ":;"))
        return weir_fail(error, "%s: the loader cannot take a path with ':' or ';' in it", path);
    return true;
}

/* A second copy of the runtime, as from an enclosing job, would count every call again. */
static bool drop_other_runtimes(void)
{
    const char *list = getenv("LD_PRELOAD");
    if (!list || !strstr(list, LIBRARY))
        return true;
    char *items = strdup(list), *rest = items;
    bool done = items && set("LD_PRELOAD", "%s", "");
    for (char *item; done && (item = strsep(&rest, ": "));) {
        const char *kept = getenv("LD_PRELOAD");
        if (*item && strcmp(basename(item), LIBRARY) != 0)
            done = set("LD_PRELOAD", "%s%s%s", kept, kept && *kept ? ":" : "", item);
    }
    free(items);
    return done;
}

/* LD_PRELOAD cannot hold a space, but the search path can. */
static bool preload(char *path)
{
    if (!strchr(path, ' '))
        return prepend("LD_PRELOAD", path);
    *strrchr(path, '/') = '\0';
    return prepend("LD_LIBRARY_PATH", path) && prepend("LD_PRELOAD", LIBRARY);
}

typedef bool variable_taker(void *context, const char *name, const char *value);

static bool list_variables(struct weir_post *post, variable_taker *take, void *context)
{
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        const char *text = weir_setting_value(setting, &post->settings)->text;
        char name[WEIR_VARIABLE_LONGEST];
        weir_setting_variable(setting, name);
        if (setting->scope != WEIR_SCOPE_COMMAND && text != setting->standard &&
            !take(context, name, text))
            return false;
    }
    const struct weir_ledger *ledger = &post->folder.ledger;
    char text[WEIR_TICKET_LONGEST];
    weir_ticket_write(&(struct weir_ticket){weir_ledger_clock(ledger), ledger->kinship.tenure,
                                            .folder = post->folder.path},
                      text);
    return take(context, WEIR_JOB_VARIABLE, text);
}

static bool set_variable(void *unused, const char *name, const char *value)
{
    (void)unused;
    return setenv(name, value, 1) == 0;
}

static bool print_variable(void *out, const char *name, const char *value)
{
    return fprintf(out, "%s=%s%c", name, value, '\0') > 0;
}

void weir_environment_print(struct weir_post *post, FILE *out)
{
    list_variables(post, print_variable, out);
}

/* A rank may start processes on other hosts too. */
static bool set_parts(const struct weir_ledger *ledger)
{
    return ledger->kinship.tenure == WEIR_OF_RUN || ledger->kinship.has_entered
               ? set(WEIR_PARTS_VARIABLE, "%" PRIx64 ":%d:%s", ledger->kinship.token, ledger->force,
                     ledger->destination)
               : unsetenv(WEIR_PARTS_VARIABLE) == 0;
}

bool weir_environment_read_parts(struct weir_ledger *ledger)
{
    const char *text = getenv(WEIR_PARTS_VARIABLE);
    char *rest;
    uint64_t token = text ? strtoull(text, &rest, 16) : 0;
    if (!token || (strncmp(rest, ":0:/", 4) != 0 && strncmp(rest, ":1:/", 4) != 0))
        return false;
    snprintf(ledger->destination, sizeof ledger->destination, "%s", rest + 3);
    ledger->force = rest[1] == '1';
    ledger->kinship.token = token;
    return (ledger->kinship.is_enclosed = true);
}

bool weir_environment_preload(struct weir_error *error)
{
    char library[PATH_MAX];
    if (!find_library(library, error))
        return false;
    /* A program built with AddressSanitizer would refuse to start behind another library. */
    return (drop_other_runtimes() && preload(library) &&
            prepend("ASAN_OPTIONS", "verify_asan_link_order=0")) ||
           weir_fail_memory(error);
}

static bool relay(struct weir_post *post)
{
    const char *parts = getenv(WEIR_PARTS_VARIABLE);
    if (!parts)
        return true;
    char *entries;
    size_t size;
    FILE *out = open_memstream(&entries, &size);
    if (!out)
        return false;
    weir_environment_print(post, out);
    print_variable(out, WEIR_PARTS_VARIABLE, parts);
    bool is_done = fclose(out) == 0 && weir_relay_arrange(entries, size);
    free(entries);
    return is_done;
}

bool weir_environment_join(struct weir_post *post, struct weir_error *error)
{
    return weir_environment_preload(error) && ((list_variables(post, set_variable, NULL) &&
                                                set_parts(&post->folder.ledger) && relay(post)) ||
                                               weir_fail_memory(error));
}
