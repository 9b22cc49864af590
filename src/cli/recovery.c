/* Recovers dead jobs. A log is told of only at the end, since each added part replaces it. */
#include "cli/recovery.h"

#include "cli/command.h"
#include "cli/summary.h"
#include "collect/listing.h"
#include "collect/program.h"
#include "collect/sure.h"
#include "launch/child.h"
#include "station/conclusion.h"
#include "weir/format.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A folder with no whole ledger is being made, or is debris. After this long it is the latter. */
enum { SECONDS_TO_START = 60, SECONDS_KEPT = WEIR_DAYS_KEPT * 24 * 3600 };

static void tell(const char *path, const char *news)
{
    struct weir_error note;
    weir_fail(&note, "%s: %s", path, news);
    weir_command_failed(&note);
}

void weir_recovery_fail(struct weir_recovery *recovery, const struct weir_error *error)
{
    weir_command_failed(error);
    recovery->met |= WEIR_MET_FAILURE;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The spools of such a log are gone, so no other job's may replace it. */
static bool was_written(const struct weir_recovery *recovery, const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0)
        return false;
    weir_each (log, &recovery->logs)
        if (log->is_new && is_same(&log->info, &info))
            return true;
    return false;
}

static void note_log(struct weir_recovery *recovery, const char *path, bool is_new)
{
    struct weir_recovered *entry = NULL;
    recovery->met |= WEIR_MET_DEAD;
    weir_each (log, &recovery->logs)
        entry = strcmp(log->path, path) == 0 ? log : entry;
    if (!*path)
        return;
    entry = entry ? entry : weir_append(&recovery->logs);
    snprintf(entry->path, sizeof entry->path, "%s", path);
    lstat(path, &entry->info);
    entry->is_new |= is_new;
}

/* A live job keeps touching `pulse`, in its folder. */
static bool is_older(const char *folder, const char *pulse, time_t seconds)
{
    char path[2 * PATH_MAX];
    struct stat info;
    sprintf(path, "%s/%s", folder, pulse);
    return (lstat(path, &info) != 0 || time(NULL) - info.st_mtime > seconds) &&
           lstat(folder, &info) == 0 && time(NULL) - info.st_mtime > seconds;
}

/* Even a folder that its owner has closed is cleared in the end. */
static bool has_expired(const struct weir_recovery *recovery, const char *folder, const char *pulse)
{
    if (!recovery->is_sweep || !is_older(folder, pulse, SECONDS_KEPT))
        return false;
    if (access(folder, R_OK | W_OK | X_OK) != 0)
        fchmodat(AT_FDCWD, folder, 0700, AT_SYMLINK_NOFOLLOW);
    return is_older(folder, pulse, SECONDS_KEPT);
}

static void tell_of_clearing(struct weir_recovery *recovery, const char *path)
{
    bool is_gone = access(path, F_OK) != 0;
    tell(path, is_gone ? "was old, and has been deleted" : "is old, but cannot be deleted");
    recovery->met |= is_gone ? WEIR_MET_DEAD : WEIR_MET_FAILURE;
}

/* A log that was bound for the folder of --output keeps its name. */
static bool redirect(const struct weir_recovery *recovery, const char *log, const char *stem,
                     char path[PATH_MAX], struct weir_assembly *assembly, struct weir_error *error)
{
    const char *output = recovery->output;
    struct stat wanted, home;
    snprintf(path, PATH_MAX, "%.*s", (int)(basename(log) - log), log);
    if (!*output ||
        (stat(output, &wanted) == 0 && stat(path, &home) == 0 && is_same(&wanted, &home)))
        return true;
    if (!weir_destination_choose(output, stem, recovery->force || was_written(recovery, output),
                                 path, error))
        return false;
    assembly->output = path;
    assembly->force = recovery->force && !was_written(recovery, path);
    return true;
}

static bool collect(struct weir_recovery *recovery, struct weir_folder *folder,
                    struct weir_error *error)
{
    struct weir_ledger *ledger = &folder->ledger;
    struct weir_assembly assembly = {0};
    char path[PATH_MAX], stem[NAME_MAX];
    int length;
    const char *program = weir_program_of(ledger->command, &length);
    snprintf(stem, sizeof stem, "%.*s", length, program);
    if (!redirect(recovery, ledger->destination, stem, path, &assembly, error))
        return false;
    if (assembly.output && !weir_parts_exist(ledger)) {
        memcpy(ledger->destination, path, sizeof path);
        assembly.output = NULL;
    }
    /* What the job was allowed to replace may have been replaced since, by a later job. */
    ledger->force = recovery->force && !was_written(recovery, ledger->destination);
    if (!weir_conclude_into(folder, true, &assembly, error))
        return false;
    note_log(recovery, assembly.path, true);
    return true;
}

static bool note_life(void *is_live, const char *name, int fd, bool live)
{
    (void)name, (void)fd;
    *(bool *)is_live |= live;
    return true;
}

static bool has_live_spool(const struct weir_folder *folder)
{
    bool is_live = false;
    weir_folder_visit(folder, note_life, &is_live);
    return is_live;
}

/* The command has no spool while it is between two programs, or in one that Weir cannot enter. */
static bool has_live_command(const struct weir_progress *progress)
{
    return progress->birth && weir_birth_of(progress->pid) == progress->birth;
}

static void recover_beside(void *recovery, const char *path, uid_t owner)
{
    if (owner == geteuid())
        weir_recover_parts(recovery, path);
}

void weir_recover_spools(struct weir_recovery *recovery, const char *path)
{
    static struct weir_folder folder;
    struct weir_error error;
    bool is_old = has_expired(recovery, path, WEIR_LEDGER_NAME);
    bool is_open = weir_folder_open(&folder, path, &error);
    int cause = is_open ? 0 : errno;
    bool is_live = cause == EWOULDBLOCK || has_live_spool(&folder) ||
                   (is_open && has_live_command(&folder.ledger.progress));
    if (is_live && recovery->is_sweep) {
        recovery->met |= WEIR_MET_LIVE;
    } else if (is_live) {
        weir_fail(&error, "%s: the job is still running", path);
        weir_recovery_fail(recovery, &error);
    } else if (cause == ENOENT && recovery->is_sweep) {
        if (is_older(path, ".", SECONDS_TO_START))
            weir_folder_remove(&folder);
    } else if (is_open && collect(recovery, &folder, &error)) {
        char *log = folder.ledger.destination;
        *basename(log) = '\0';
        if (recovery->is_sweep && folder.ledger.kinship.tenure != WEIR_OF_RUN)
            weir_parts_find(log, recover_beside, recovery);
    } else if (is_old) {
        weir_command_failed(&error);
        weir_folder_remove(&folder);
        tell_of_clearing(recovery, path);
    } else {
        weir_recovery_fail(recovery, &error);
    }
    weir_folder_close(&folder);
}

static bool is_first_visit(struct weir_recovery *recovery, const struct weir_parts *parts)
{
    struct stat info = {0};
    fstat(parts->fd, &info);
    weir_each (seen, &recovery->seen)
        if (is_same(seen, &info))
            return false;
    *weir_append(&recovery->seen) = info;
    return true;
}

static bool join(struct weir_recovery *recovery, const struct weir_parts *parts,
                 struct weir_error *error)
{
    struct weir_assembly assembly = {0};
    char log[PATH_MAX], path[PATH_MAX];
    if (!weir_parts_destination(parts, log))
        return recovery->is_sweep || weir_fail(error, "%s: holds no job's parts", parts->path);
    if (!redirect(recovery, log, "job", path, &assembly, error))
        return false;
    int lock = weir_parts_lock(parts);
    if (lock < 0)
        return errno == ENOENT || weir_fail_errno(error, "%s", parts->path);
    bool is_joined = weir_parts_assemble(parts, &assembly, error);
    close(lock);
    if (is_joined && *assembly.path)
        note_log(recovery, assembly.path, true);
    if (!is_joined || *assembly.path || recovery->is_sweep)
        return is_joined;
    if (access(log, F_OK) != 0)
        return weir_fail(error, "%s: no host has left its part yet", parts->path);
    note_log(recovery, log, false);
    return true;
}

struct addition {
    struct weir_recovery *recovery;
    const struct weir_parts *parts;
};

static void add_if_of_job(void *context, const char *path, uid_t owner)
{
    struct addition *addition = context;
    static struct weir_folder folder;
    struct weir_parts parts = {.fd = -1};
    struct stat ours, theirs;
    if (owner != geteuid())
        return;
    bool is_dead_station = weir_folder_open(&folder, path, &(struct weir_error){0}) &&
                           !has_live_spool(&folder) && !has_live_command(&folder.ledger.progress) &&
                           weir_parts_open(&parts, &folder.ledger) &&
                           fstat(parts.fd, &theirs) == 0 &&
                           fstat(addition->parts->fd, &ours) == 0 && is_same(&ours, &theirs);
    weir_parts_close(&parts);
    weir_folder_close(&folder);
    if (is_dead_station)
        weir_recover_spools(addition->recovery, path);
}

static bool stop(void *context, const char *name)
{
    (void)context, (void)name;
    return false;
}

static bool is_over(const struct weir_parts *parts)
{
    return weir_parts_has(parts, WEIR_PARTS_CUT) || !weir_parts_has(parts, WEIR_PARTS_OPEN) ||
           weir_list(parts->fd, WEIR_PARTS_OPEN, stop, NULL);
}

/* Whether --output has its log by now, or the folder is gone. */
static bool add_own_stations(struct weir_recovery *recovery, const struct weir_parts *parts)
{
    const char *output = recovery->output;
    size_t count = recovery->logs.count;
    weir_folders_find(recovery->spool, add_if_of_job, &(struct addition){recovery, parts});
    return (*output && recovery->logs.count > count) || access(parts->path, F_OK) != 0;
}

void weir_recover_parts(struct weir_recovery *recovery, const char *path)
{
    struct weir_parts parts;
    struct weir_error error;
    bool is_old = has_expired(recovery, path, WEIR_PARTS_OPEN);
    if (!weir_parts_open_path(&parts, path)) {
        weir_fail_errno(&error, "%s", path);
        if (errno != ENOENT)
            weir_recovery_fail(recovery, &error);
        return;
    }
    bool is_due = is_first_visit(recovery, &parts);
    if (is_due && recovery->is_sweep && !is_old && !is_over(&parts)) {
        tell(path, "waits for hosts that may still be running; name it to join it now");
        recovery->met |= WEIR_MET_LIVE;
    } else if (is_due && (recovery->is_sweep || !add_own_stations(recovery, &parts)) &&
               !join(recovery, &parts, &error)) {
        weir_command_failed(&error);
        recovery->met |= is_old ? 0 : WEIR_MET_FAILURE;
    }
    if (is_old && access(path, F_OK) == 0) {
        weir_folder_erase(parts.fd, path);
        tell_of_clearing(recovery, path);
    }
    weir_parts_close(&parts);
}

void weir_recovery_finish(struct weir_recovery *recovery)
{
    weir_each (log, &recovery->logs) {
        char shown[WEIR_ESCAPE_GROWTH * PATH_MAX];
        weir_escape(log->path, WEIR_ESCAPE_LINE, shown, sizeof shown);
        if (log->is_new)
            puts(shown);
        else
            tell(log->path, "already has every part that was left");
        struct weir_error note;
        if (weir_summary_find_note(log->path, "missing-ranks", &note))
            tell(log->path, note.message);
    }
    free(recovery->logs.items);
    free(recovery->seen.items);
}
