/* A process under `weir run` has its ticket. One on another host, or with none, asks for one. */
#include "runtime/job.h"

#include "base/syscall.h"
#include "runtime/attendant.h"
#include "runtime/symbols.h"
#include "runtime/warn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

struct weir_standing weir_job_standing;

static const char *job;
static bool is_dormant, is_roused;

/* Programs that retitle themselves overwrite the environment's strings. */
static const char *keep_text(const char *text)
{
    static char kept[(WEIR_SETTING_COUNT + 1) * WEIR_SETTING_LONGEST], *next = kept;
    const char *copy = next;
    next = stpcpy(next, text) + 1;
    return copy;
}

static void load_settings(void)
{
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        if (setting->scope != WEIR_SCOPE_RUNTIME)
            continue;
        if (weir_setting_load(setting, &weir_process.settings)) {
            char name[WEIR_VARIABLE_LONGEST];
            weir_setting_variable(setting, name);
            weir_warn(weir_process.ticket.folder, name, " is not ", weir_setting_expected(setting),
                      "; using ", setting->standard, NULL);
        }
        struct weir_setting_value *value = weir_setting_value(setting, &weir_process.settings);
        if (value->text != setting->standard)
            value->text = keep_text(value->text);
    }
    weir_process.alignment_mask = weir_process.settings.alignment.number - 1;
}

/* The attendant has the last word. This spares other programs the cost of asking it. */
static bool may_be_wanted(void)
{
    return is_roused || secure_getenv("WEIR_NON_MPI") || secure_getenv("DARSHAN_ENABLE_NONMPI") ||
           weir_symbol_exists("PMPI_Init") || weir_symbol_exists("shmem_init");
}

/* Darshan's switch turns off what is always on. Whoever types `weir run` wants a log. */
static bool is_disabled(const struct weir_ticket *ticket)
{
    return (!ticket || ticket->tenure == WEIR_OF_KEEPER) && secure_getenv("DARSHAN_DISABLE") &&
           !secure_getenv(WEIR_PARTS_VARIABLE);
}

/* Ranks of a launch over many hosts all count in stations, even on the host of `weir run`. */
static bool needs_station(const struct weir_ticket *ticket)
{
    return !ticket->is_here ||
           (ticket->tenure != WEIR_OF_LAUNCH && weir_job_standing.reach == WEIR_MANY_HOSTS);
}

bool weir_job_join(void)
{
    struct weir_ticket ticket;
    const char *text = secure_getenv(WEIR_JOB_VARIABLE);
    bool has_ticket = text && *text;
    if (has_ticket && !weir_ticket_read(text, &ticket)) {
        weir_warn(NULL, WEIR_JOB_VARIABLE " was not set by weir run; not profiling", NULL);
        return false;
    }
    if (is_disabled(has_ticket ? &ticket : NULL))
        return false;
    /* A privileged program takes no variable from its caller, and so has no log to write. */
    if (!has_ticket && (getauxval(AT_SECURE) || (is_dormant = !may_be_wanted())))
        return false;
    weir_job_standing = weir_standing_read();
    if (!has_ticket || needs_station(&ticket)) {
        if (!weir_attendant_consult())
            return false;
        text = secure_getenv(WEIR_JOB_VARIABLE);
    }
    if (!text || !weir_ticket_read(text, &ticket))
        return false;
    job = keep_text(text);
    ticket.folder = job + (ticket.folder - text);
    weir_process.ticket = ticket;
    weir_process.clock = ticket.clock;
    load_settings();
    return true;
}

bool weir_job_rouse(void)
{
    return is_dormant && !__atomic_exchange_n(&is_roused, true, __ATOMIC_RELAXED);
}

enum weir_heir weir_job_heir(char *const environment[])
{
    const char *theirs = NULL;
    bool library = false;
    for (char *const *entry = environment; entry && *entry; entry++) {
        if (strncmp(*entry, WEIR_JOB_VARIABLE "=", sizeof WEIR_JOB_VARIABLE) == 0)
            theirs = *entry + sizeof WEIR_JOB_VARIABLE;
        library |= strncmp(*entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0 &&
                   strstr(*entry, "libweir.so");
    }
    if (!theirs || !*theirs || !library)
        return WEIR_HEIR_UNPROFILED;
    if (strcmp(theirs, job) != 0)
        return WEIR_HEIR_IN_OTHER_JOB;
    long access = weir_syscall(SYS_faccessat, AT_FDCWD, weir_process.ticket.folder, W_OK);
    return access == -EACCES || access == -EROFS ? WEIR_HEIR_SHUT_OUT : WEIR_HEIR_IN_JOB;
}
