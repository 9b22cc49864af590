/* Finds libweir.so beside the weir command, and preloads it ahead of the user's own libraries. */
#include "launch/environment.h"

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

static bool pass_settings(struct weir_settings *settings)
{
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        const char *text = weir_setting_value(setting, settings)->text;
        char name[WEIR_VARIABLE_LONGEST];
        weir_setting_variable(setting, name);
        if (setting->scope == WEIR_SCOPE_RUNTIME && text != setting->standard &&
            !set(name, "%s", text))
            return false;
    }
    return true;
}

bool weir_environment_join(const char *folder, const struct weir_clock *clock,
                           struct weir_settings *settings, struct weir_error *error)
{
    char library[PATH_MAX];
    if (!find_library(library, error))
        return false;
    /* A program built with AddressSanitizer would refuse to start behind another library. */
    return (drop_other_runtimes() && preload(library) && pass_settings(settings) &&
            prepend("ASAN_OPTIONS", "verify_asan_link_order=0") &&
            set(WEIR_JOB_VARIABLE, "%d:%" PRIu64 ":%" PRIu64 ":%s", clock->cycles, clock->origin,
                clock->ticks_per_second, folder)) ||
           weir_fail_memory(error);
}
