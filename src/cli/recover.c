/* weir recover: finds what dead jobs left, and has each folder finished with its owner's rights. */
#include "cli/options.h"
#include "cli/recovery.h"
#include "collect/listing.h"
#include "collect/sure.h"
#include "launch/child.h"
#include "launch/darshan_settings.h"
#include "launch/deputy.h"
#include "station/assembly.h"

#include <fcntl.h>
#include <unistd.h>

enum { DATE_LEVELS = 3 };

struct allowance {
    uid_t user;
    int64_t milliseconds;
};

struct search {
    struct weir_recovery recovery;
    int64_t patience;
    WEIR_VECTOR(struct allowance) allowances;
    const char *log; /* the name that parts must be for, or NULL */
    int found;
};

struct task {
    const struct weir_recovery *model;
    weir_recoverer *recover;
    const char *path;
};

/* A deputy cannot know what another has just written, so it replaces nothing. */
static int do_task(void *context)
{
    const struct task *task = context;
    const struct weir_recovery *model = task->model;
    struct weir_recovery recovery = {model->output, model->spool, .is_sweep = model->is_sweep};
    task->recover(&recovery, task->path);
    weir_recovery_finish(&recovery);
    return recovery.met;
}

/* The time is for each user, who could otherwise have more of it by making more folders. */
static int64_t *time_left(struct search *search, uid_t user)
{
    weir_each (allowance, &search->allowances)
        if (allowance->user == user)
            return &allowance->milliseconds;
    struct allowance *allowance = weir_append(&search->allowances);
    *allowance = (struct allowance){user, search->patience};
    return &allowance->milliseconds;
}

static void delegate(struct search *search, struct task *task, uid_t owner)
{
    struct weir_error cause, error;
    int64_t *milliseconds = time_left(search, owner);
    int met = 0;
    if (*milliseconds <= 0 || weir_deputy_run(owner, do_task, task, milliseconds, &met, &cause)) {
        search->recovery.met |= *milliseconds <= 0 ? WEIR_MET_FAILURE : met;
        return;
    }
    weir_fail(&error, "%s: %s", task->path, cause.message);
    weir_recovery_fail(&search->recovery, &error);
}

/* Only a user's own folders are trusted with a say in where the user's logs go. */
static void dispatch(struct search *search, weir_recoverer *recover, const char *path, uid_t owner)
{
    if (owner == geteuid())
        recover(&search->recovery, path);
    else if (geteuid() == 0)
        delegate(search, &(struct task){&search->recovery, recover, path}, owner);
    else
        return;
    search->found++;
}

static void take_spools(void *search, const char *path, uid_t owner)
{
    dispatch(search, weir_recover_spools, path, owner);
}

static void take_parts(void *context, const char *path, uid_t owner)
{
    struct search *search = context;
    if (!search->log || weir_parts_are_for(path, search->log))
        dispatch(search, weir_recover_parts, path, owner);
}

struct level {
    struct search *search;
    const char *path;
    int depth;
};

static bool walk_dates(void *context, const char *name)
{
    const struct level *above = context;
    char path[PATH_MAX];
    struct stat info;
    if (name[strspn(name, "0123456789")] ||
        snprintf(path, sizeof path, "%s%s%s", above->path, *name ? "/" : "", name) >= PATH_MAX ||
        lstat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        return true;
    weir_parts_find(path, take_parts, above->search);
    if (above->depth < DATE_LEVELS)
        weir_list(AT_FDCWD, path, walk_dates,
                  &(struct level){above->search, path, above->depth + 1});
    return true;
}

static void sweep(struct search *search, const struct weir_settings *settings)
{
    struct weir_recovery *recovery = &search->recovery;
    char path[PATH_MAX];
    recovery->is_sweep = true;
    weir_folders_find(recovery->spool, take_spools, search);
    if (realpath(".", path))
        weir_parts_find(path, take_parts, search);
    if (realpath(settings->output.text, path))
        weir_parts_find(path, take_parts, search);
    if (realpath(settings->log_dir.text, path))
        walk_dates(&(struct level){search, path, 0}, "");
    if (!(recovery->met & (WEIR_MET_DEAD | WEIR_MET_FAILURE)))
        fprintf(stderr, "weir: no dead job%s was found%s\n", geteuid() ? " of yours" : "",
                recovery->met & WEIR_MET_LIVE ? "; jobs that are still running were left alone"
                                              : "");
}

static bool recover_log(struct search *search, const char *log, struct weir_error *error)
{
    char folder[PATH_MAX], real[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(basename(log) - log), log);
    search->log = basename(log);
    if (realpath(folder, real))
        weir_parts_find(real, take_parts, search);
    return search->found ||
           weir_fail(error, "%s: is no job's folder, and no parts of yours wait beside it", log);
}

static bool recover_named(struct search *search, const char *name, struct weir_error *error)
{
    char path[PATH_MAX], ledger[PATH_MAX + sizeof "/" WEIR_LEDGER_NAME];
    struct stat info;
    search->found = 0;
    search->log = NULL;
    if (!realpath(name, path) || lstat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        return recover_log(search, name, error);
    sprintf(ledger, "%s/" WEIR_LEDGER_NAME, path);
    if (weir_name_ends_in(path, WEIR_PARTS_SUFFIX))
        take_parts(search, path, info.st_uid);
    else if (strncmp(basename(path), WEIR_FOLDER_PREFIX, strlen(WEIR_FOLDER_PREFIX)) == 0 ||
             access(ledger, F_OK) == 0)
        take_spools(search, path, info.st_uid);
    else
        weir_parts_find(path, take_parts, search);
    return search->found ||
           weir_fail(error, "%s: is not a job folder of yours, and holds no parts of yours", name);
}

/* A deputy does not share the current folder. */
static const char *anchor(const char *path, char whole[2 * PATH_MAX])
{
    if (!*path || *path == '/' || strcmp(path, "-") == 0 || !getcwd(whole, PATH_MAX))
        return path;
    if (strcmp(path, ".") != 0)
        snprintf(whole + strlen(whole), PATH_MAX, "/%s", path);
    return whole;
}

static int recover_main(int argc, char **argv)
{
    static struct weir_settings settings;
    char output[2 * PATH_MAX], spool[2 * PATH_MAX];
    int status = weir_options_read(&weir_recover_command, WEIR_EXIT_USAGE, argc, argv, &settings);
    if (status != WEIR_OPTIONS_READ)
        return status;
    weir_plug_standard_streams();
    /* Darshan's settings say where to look, but move no log. */
    const char *wanted = anchor(settings.output.text, output);
    struct weir_error junk = {""};
    weir_darshan_settings_adopt(&settings, &junk);
    if (*junk.message)
        weir_command_failed(&junk);
    struct search search = {
        .recovery = {wanted, anchor(settings.spool.text, spool),
                     .force = settings.force.number != 0},
        .patience = (int64_t)settings.patience.number,
    };
    if (optind == argc)
        sweep(&search, &settings);
    for (int i = optind; i < argc; i++) {
        struct weir_error error;
        if (!recover_named(&search, argv[i], &error))
            weir_recovery_fail(&search.recovery, &error);
    }
    weir_recovery_finish(&search.recovery);
    free(search.allowances.items);
    return weir_command_flush() | (search.recovery.met & WEIR_MET_FAILURE ? WEIR_EXIT_ERROR : 0);
}

const struct weir_command weir_recover_command = {WEIR_RECOVER_FIELDS, .main = recover_main};
