/* weir recover: builds the logs of jobs whose `weir run` was killed. */
#include "cli/options.h"
#include "collect/program.h"
#include "collect/sure.h"
#include "launch/child.h"
#include "log/destination.h"
#include "station/conclusion.h"
#include "weir/format.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* A folder with no whole ledger is being made, or is debris. After this long it is the latter. */
enum { SECONDS_TO_START = 60 };

enum outcome { RECOVERED, RUNNING, DEBRIS, FAILED, OUTCOMES };

/* The logs that this command has written. Their spools are gone, so nothing may replace them. */
static WEIR_VECTOR(struct stat) written;

static bool was_written(const char *path)
{
    struct stat info;
    if (lstat(path, &info) != 0)
        return false;
    weir_each (log, &written)
        if (log->st_dev == info.st_dev && log->st_ino == info.st_ino)
            return true;
    return false;
}

/* The command has no spool while it is between two programs, or in one that Weir cannot enter. */
static bool is_running(const struct weir_folder *folder)
{
    const struct weir_progress *progress = &folder->ledger.progress;
    return (progress->birth && weir_birth_of(progress->pid) == progress->birth) ||
           !weir_folder_is_quiet(folder);
}

static enum outcome collect(struct weir_folder *folder, const struct weir_settings *settings,
                            struct weir_error *error)
{
    struct weir_ledger *ledger = &folder->ledger;
    if (is_running(folder)) {
        weir_fail(error, "%s: the job is still running", folder->path);
        return RUNNING;
    }
    char path[PATH_MAX], stem[NAME_MAX], shown[WEIR_ESCAPE_GROWTH * PATH_MAX];
    int length;
    const char *program = weir_program_of(ledger->command, &length);
    snprintf(stem, sizeof stem, "%.*s", length, program);
    const char *output = settings->output.text;
    bool force = settings->force.number != 0;
    if (*output && !weir_destination_choose(output, stem, force || was_written(output),
                                            ledger->destination, error))
        return FAILED;
    /* What the job was allowed to replace may have been replaced since, by a later job. */
    ledger->force = force && !was_written(ledger->destination);
    if (!weir_conclude(folder, true, path, error))
        return FAILED;
    lstat(path, weir_append(&written));
    weir_escape(path, WEIR_ESCAPE_LINE, shown, sizeof shown);
    puts(shown);
    return RECOVERED;
}

static enum outcome recover(const char *path, const struct weir_settings *settings,
                            struct weir_error *error)
{
    static struct weir_folder folder;
    enum outcome outcome = FAILED;
    struct stat info;
    if (weir_folder_open(&folder, path, error)) {
        outcome = collect(&folder, settings, error);
    } else if (errno == EWOULDBLOCK) {
        outcome = RUNNING;
    } else if (errno == ENOENT && fstat(folder.fd, &info) == 0) {
        outcome = DEBRIS;
        if (strncmp(basename(folder.path), WEIR_FOLDER_PREFIX, strlen(WEIR_FOLDER_PREFIX)) == 0 &&
            time(NULL) - info.st_mtime > SECONDS_TO_START)
            weir_folder_remove(&folder);
    }
    weir_folder_close(&folder);
    return outcome;
}

/* Only the user's own folders are trusted with a say in where a log goes. */
static bool is_own_folder(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid();
}

struct search {
    const struct weir_settings *settings;
    int tally[OUTCOMES];
};

static void recover_found(void *context, const char *path, uid_t owner)
{
    struct search *search = context;
    struct weir_error error;
    if (owner != geteuid())
        return;
    enum outcome outcome = recover(path, search->settings, &error);
    if (outcome == FAILED)
        weir_command_failed(&error);
    search->tally[outcome]++;
}

static int recover_all(const struct weir_settings *settings)
{
    struct search search = {.settings = settings};
    weir_folders_find(settings->spool.text, recover_found, &search);
    const int *tally = search.tally;
    if (!tally[RECOVERED] && !tally[FAILED])
        fprintf(stderr, "weir: no dead job of yours was found%s\n",
                tally[RUNNING] ? "; jobs that are still running were left alone" : "");
    return tally[FAILED] ? WEIR_EXIT_ERROR : 0;
}

static int recover_named(const char *path, const struct weir_settings *settings)
{
    struct weir_error error;
    char *real = realpath(path, NULL);
    bool foreign = real && !is_own_folder(real);
    free(real);
    if (foreign)
        weir_fail(&error, "%s: is not a job folder of yours", path);
    return !foreign && recover(path, settings, &error) == RECOVERED ? 0
                                                                    : weir_command_failed(&error);
}

static int recover_main(int argc, char **argv)
{
    struct weir_settings settings;
    int status = weir_options_read(&weir_recover_command, WEIR_EXIT_USAGE, argc, argv, &settings);
    if (status != WEIR_OPTIONS_READ)
        return status;
    status = optind == argc ? recover_all(&settings) : 0;
    for (int i = optind; i < argc; i++)
        status |= recover_named(argv[i], &settings);
    return weir_command_flush() | status;
}

const struct weir_command weir_recover_command = {WEIR_RECOVER_FIELDS, .main = recover_main};
