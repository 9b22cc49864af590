/* Reads the memory limits of this process's control groups, of either version. */
#include "launch/allowance.h"

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GROUPS "/sys/fs/cgroup"

enum { SHARE_OF_LIMIT = 16, TIGHT_PER_PROCESS = 32 << 20 };

/* Version 1 spells "no limit" as a number near INT64_MAX, and version 2 as a word. */
static const uint64_t unlimited = UINT64_C(1) << 60;

/* An ancestor's limit binds too. In a container the mount's root may be the group itself. */
static uint64_t lower_by(uint64_t limit, const char *mount, const char *group, const char *file)
{
    for (const char *end = group + strlen(group); end;
         end = memrchr(group, '/', (size_t)(end - group))) {
        char path[PATH_MAX], text[32];
        snprintf(path, sizeof path, "%s%.*s/%s", mount, (int)(end - group), group, file);
        FILE *stream = fopen(path, "re");
        if (!stream)
            continue;
        uint64_t value = fgets(text, sizeof text, stream) ? strtoull(text, NULL, 10) : 0;
        limit = value && value < limit ? value : limit;
        fclose(stream);
    }
    return limit;
}

static uint64_t memory_limit(void)
{
    uint64_t limit = unlimited;
    FILE *list = fopen("/proc/self/cgroup", "re");
    if (!list)
        return limit;
    for (char line[PATH_MAX]; fgets(line, sizeof line, list);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && !*controllers) {
            limit = lower_by(limit, GROUPS, group, "memory.max");
            limit = lower_by(limit, GROUPS, group, "memory.high");
        } else if (group && strstr(controllers, "memory")) {
            limit = lower_by(limit, GROUPS "/memory", group, "memory.limit_in_bytes");
        }
    }
    fclose(list);
    return limit;
}

struct weir_allowance weir_allowance_fit(struct weir_settings *settings)
{
    uint64_t limit = settings->memory.given ? unlimited : memory_limit();
    if (limit == unlimited)
        return (struct weir_allowance){0};
    /* There is usually a rank for each processor. */
    cpu_set_t usable;
    int processors =
        sched_getaffinity(0, sizeof usable, &usable) ? CPU_SETSIZE : CPU_COUNT(&usable);
    uint64_t job = limit / SHARE_OF_LIMIT, each = job / (uint64_t)processors;
    each = each > WEIR_LEAST_SIZE ? each : WEIR_LEAST_SIZE;
    if (each < settings->memory.number) {
        static char text[32];
        sprintf(text, "%" PRIu64 "K", each >> 10);
        settings->memory = (struct weir_setting_value){.text = text, .number = each};
    }
    return (struct weir_allowance){job, each < TIGHT_PER_PROCESS};
}
