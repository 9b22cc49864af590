/* Open MPI's own ways to forward a variable exclude one another, so using one could fail a job that
 * uses another. Its launch agent is free of that: ranks inherit from the daemon that it starts, and
 * whatever the user forwards still has the last word. */
#include "launch/relay.h"

#include <ctype.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Open MPI cuts the agent at spaces, and what Weir adds has only tabs. So under srun and its like,
 * which forward the environment anyway, env merely unsets a variable with an odd name. A remote
 * shell sees a command, which vanishes on a host without Weir. There must be no '=': Open MPI 5
 * drops what follows one when its daemons start further daemons. */
#define OPTION "-uWEIR_RELAY\t`"
#define OPENING "env " OPTION
#define AGENT OPENING "test\t-x\t%s\t&&\techo\t'%s'\trelay\t%s` %s"

/* The agent is twice in one argument of ssh, which the kernel limits to 128 KiB. */
enum { MOST_BYTES = 24 << 10 };

static const struct agent {
    const char *variable, *daemon;
} agents[] = {{"OMPI_MCA_orte_launch_agent", "orted"}, {"PRTE_MCA_prte_launch_agent", "prted"}};

enum { AGENTS = sizeof agents / sizeof *agents };

/* The words pass through a varying number of shells, so no quoting would last. A pattern does, but
 * zsh would not expand it. */
static bool spell_command(char *pattern)
{
    char path[PATH_MAX];
    const char *shell = getenv("SHELL");
    if (!realpath("/proc/self/exe", path))
        return false;
    for (const char *c = path; *c; c++) {
        if (*c == ' ' && !(shell && strstr(shell, "zsh")))
            pattern = stpcpy(pattern, "[[:blank:]]");
        else if (isalnum((unsigned char)*c) || strchr("/._-+,@%", *c) || *c & 0x80)
            *pattern++ = *c;
        else
            return false;
    }
    *pattern = '\0';
    return true;
}

static bool names_agent(const char *folder, const char *name)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/%s", folder ? folder : "", name);
    FILE *file = fopen(line, "re");
    if (!file)
        return false;
    bool is_named = false;
    while (!is_named && fgets(line, sizeof line, file))
        is_named = line[strspn(line, " \t")] != '#' && strstr(line, "te_launch_agent");
    fclose(file);
    return is_named;
}

/* A variable would override it. */
static bool is_agent_in_file(void)
{
    return names_agent(getenv("HOME"), ".openmpi/mca-params.conf") ||
           names_agent(getenv("HOME"), ".prte/mca-params.conf") ||
           names_agent("/etc/openmpi", "openmpi-mca-params.conf");
}

/* Without what an enclosing job put in front. */
static const char *users_agent(const struct agent *agent)
{
    const char *text = getenv(agent->variable);
    if (text && strncmp(text, OPENING, strlen(OPENING)) == 0)
        text = strchr(text + strlen(OPENING), ' ');
    return text && text[strspn(text, " ")] ? text + strspn(text, " ") : NULL;
}

bool weir_relay_arrange(const char *entries, size_t size)
{
    static char command[PATH_MAX * sizeof "[[:blank:]]"], packed[2 * MOST_BYTES + 1];
    /* Open MPI 5 falls back on the older variable, so a user's choice of one leaves the other
     * unset. */
    bool is_chosen = users_agent(&agents[0]) || users_agent(&agents[1]);
    if (size > MOST_BYTES || !spell_command(command) || (!is_chosen && is_agent_in_file()))
        return true;
    sodium_bin2hex(packed, sizeof packed, (const unsigned char *)entries, size);
    for (const struct agent *agent = agents; agent < agents + AGENTS; agent++) {
        const char *rest = is_chosen ? users_agent(agent) : agent->daemon;
        char *text;
        if (!rest)
            continue;
        if (asprintf(&text, AGENT, command, command, packed, rest) < 0)
            return false;
        bool is_set = setenv(agent->variable, text, 1) == 0;
        free(text);
        if (!is_set)
            return false;
    }
    return true;
}

bool weir_relay_is_idle(char *const *words)
{
    return words[0] && words[1] && strncmp(words[1], OPTION, strlen(OPTION)) == 0;
}

bool weir_relay_unpack(const char *packed)
{
    static char entries[MOST_BYTES + 1];
    size_t size;
    if (sodium_hex2bin((unsigned char *)entries, MOST_BYTES, packed, strlen(packed), NULL, &size,
                       NULL) != 0)
        return false;
    for (char *entry = entries; entry < entries + size; entry += strlen(entry) + 1)
        if (putenv(entry) != 0)
            return false;
    return true;
}
