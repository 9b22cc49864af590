/* weir run: profiles a command and writes its log. Started by a launcher as one of several ranks,
 * it shares a station with the others on its host. */
#include "cli/options.h"
#include "cli/summary.h"
#include "collect/program.h"
#include "launch/child.h"
#include "launch/choices.h"
#include "launch/darshan_settings.h"
#include "launch/environment.h"
#include "model/desk.h"
#include "station/conclusion.h"
#include "station/parts.h"
#include "station/station.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

struct run {
    char **words;
    struct weir_standing standing;
    struct weir_post post;
    struct weir_child child;
    bool has_darshan_log;   /* one of Darshan's variables names it */
    struct weir_error junk; /* in Darshan's settings */
};

static void watch(struct run *run)
{
    struct weir_folder *folder = &run->post.folder;
    struct weir_progress *progress = &folder->ledger.progress;
    progress->pid = run->child.pid;
    progress->birth = weir_birth_of(run->child.pid);
    for (long pulse = WEIR_BUSY_PULSE; !progress->ended;) {
        weir_folder_save_progress(folder);
        progress->ended = weir_child_wait(&run->child, pulse);
        weir_post_note_time(&run->post);
        weir_parts_keep(&folder->ledger);
        pulse = progress->ended ? 0 : weir_post_tend(&run->post);
    }
    progress->wait_status = run->child.wait_status;
    progress->usage = run->child.usage;
    progress->kernel = run->child.kernel;
    weir_folder_save_progress(folder);
    weir_post_linger(&run->post, weir_child_pause);
}

static void announce(const struct run *run, const char *path)
{
    struct weir_error error;
    if (*path && !run->post.settings.quiet.number && !weir_summary_print(path, stderr, &error))
        weir_command_failed(&error);
}

static int conclude(struct run *run)
{
    struct weir_folder *folder = &run->post.folder;
    char path[PATH_MAX];
    struct weir_error error;
    if (!weir_folder_has_ledger(folder)) {
        weir_fail(&error, "%s was deleted while the job ran; the log lacks the counts that it held",
                  folder->path);
        weir_command_failed(&error);
    }
    if (!weir_conclude(folder, true, path, &error))
        return weir_command_failed(&error);
    if (*path && strcmp(path, folder->ledger.destination) != 0) {
        weir_fail(&error, "%s %s, and was kept; the log is %s", folder->ledger.destination,
                  run->has_darshan_log ? "exists" : "appeared while the job ran", path);
        weir_command_failed(&error);
    }
    announce(run, path);
    return 0;
}

static void tell_of_spools(const struct weir_folder *folder)
{
    struct weir_error error;
    weir_fail(&error, "the counts are safe; get the log with: weir recover -o LOG %s",
              folder->path);
    weir_command_failed(&error);
}

/* Whatever befalls the collector, even the kernel's hunt for memory, the job keeps its status. */
static void conclude_apart(struct run *run)
{
    pid_t collector = fork();
    if (collector == 0)
        exit(conclude(run));
    if (collector > 0)
        waitpid(collector, NULL, 0);
    if (weir_folder_has_ledger(&run->post.folder))
        tell_of_spools(&run->post.folder);
}

/* The last of a station's ranks waits for its keeper, who may be the one to write the log. */
static void leave_station(struct run *run)
{
    const struct weir_folder *folder = &run->post.folder;
    char path[WEIR_DESK_PATH];
    static struct weir_outcome outcome;
    int ledger =
        open(weir_desk_path(folder->path, WEIR_LEDGER_NAME, -1, path), O_RDONLY | O_CLOEXEC);
    if (!weir_desk_sign_out(folder->path, WEIR_PRESENT, getpid()))
        return;
    bool is_closed = weir_desk_close(folder->path);
    (void)!pread(ledger, &outcome, sizeof outcome, offsetof(struct weir_ledger, outcome));
    if (outcome.has_failed)
        weir_command_failed(&outcome.error);
    if (!is_closed)
        tell_of_spools(folder);
    announce(run, outcome.has_failed ? "" : outcome.log);
}

static void watch_as_rank(struct run *run, uint64_t start)
{
    struct weir_child *child = &run->child;
    const struct weir_ledger *ledger = &run->post.folder.ledger;
    while (!weir_child_wait(child, WEIR_PULSE))
        continue;
    weir_post_note_time(&run->post);
    struct weir_command_end end = {
        child->pid,   child->wait_status, start, ledger->progress.last_seen,
        child->usage, child->kernel,      ""};
    snprintf(end.program, sizeof end.program, "%s", run->words[0]);
    weir_folder_note_end(run->post.folder.path, &end);
    leave_station(run);
}

static int fail_to_start(const struct weir_error *error, int cause)
{
    weir_command_failed(error);
    return cause == ENOENT ? EXIT_NOT_FOUND : cause ? EXIT_CANNOT_RUN : EXIT_OWN_FAILURE;
}

/* Ranks that have already ended may have written a first version of the log. */
static bool choose_log(struct run *run, struct weir_error *error)
{
    const struct weir_settings *settings = &run->post.settings;
    struct weir_ledger *ledger = &run->post.folder.ledger;
    const char *output = settings->output.text, *stem = weir_program_behind(run->words);
    return weir_destination_choose(output, stem, settings->force.number || run->has_darshan_log,
                                   ledger->destination, error) ||
           (run->standing.ranks &&
            weir_destination_choose(output, stem, true, ledger->destination,
                                    &(struct weir_error){0}) &&
            weir_parts_exist(ledger));
}

/* Hosts may see different files, and ranks that start would wait for ever for one that refused. */
static bool may_refuse(const struct run *run)
{
    return !run->standing.ranks || run->standing.reach == WEIR_ONE_HOST;
}

/* Tells whether there is still a place for the log. */
static bool make_do(struct run *run)
{
    struct weir_ledger *ledger = &run->post.folder.ledger;
    const char *output = run->post.settings.output.text;
    struct weir_error cause, warning;
    bool has_place = weir_destination_choose(output, weir_program_behind(run->words), true,
                                             ledger->destination, &cause);
    if (has_place)
        weir_fail(&warning, "%s exists, and is kept; the log will go beside it", output);
    else
        weir_fail(&warning, "%s; rank %d on %s runs without a profile", cause.message,
                  run->standing.rank, ledger->host);
    if (!has_place || run->standing.rank == 0)
        weir_command_failed(&warning);
    return has_place;
}

/* Darshan's settings never stop a job. If their log exists, the new one goes beside it. */
static void adopt_darshan_settings(struct run *run, struct weir_error *warning)
{
    struct weir_setting_value *output = &run->post.settings.output, own = *output;
    char path[PATH_MAX];
    weir_darshan_settings_adopt(&run->post.settings, warning);
    run->has_darshan_log =
        output->text != own.text && weir_destination_choose(output->text, "", true, path, warning);
    if (!run->has_darshan_log)
        *output = own;
    weir_choices_settle(&run->post, warning);
    if (run->standing.rank == 0)
        weir_choices_show(&run->post.settings);
}

static bool open_post(struct run *run)
{
    struct weir_post *post = &run->post;
    struct weir_error warning;
    bool is_open = run->standing.ranks ? weir_station_join(post, &run->standing, getpid(), &warning)
                                       : weir_post_open(post, &warning);
    if (!run->standing.ranks)
        post->allowance = weir_allowance_fit(&post->settings);
    if (*warning.message)
        weir_command_failed(&warning);
    else if (*run->junk.message && run->standing.rank == 0)
        weir_command_failed(&run->junk);
    return is_open;
}

static int run_main(int argc, char **argv)
{
    static struct run run;
    struct weir_post *post = &run.post;
    struct weir_error error;
    weir_survive_failed_writes();
    int status =
        weir_options_read(&weir_run_command, EXIT_OWN_FAILURE, argc, argv, &post->settings);
    if (status != WEIR_OPTIONS_READ)
        return status;
    if (optind == argc)
        return weir_command_misused(&weir_run_command, "no command was given");
    run.words = argv + optind;
    if (!weir_is_launcher(run.words[0]))
        run.standing = weir_standing_read();
    weir_plug_standard_streams();
    adopt_darshan_settings(&run, &run.junk);
    weir_post_describe(post, run.words, getpid());
    weir_station_identify(post, &run.standing);
    if (!run.standing.ranks)
        post->folder.ledger.kinship.tenure = WEIR_OF_RUN;
    bool is_chosen = choose_log(&run, &error);
    if (!is_chosen && may_refuse(&run))
        return fail_to_start(&error, 0);
    if (!(is_chosen || make_do(&run)) || !open_post(&run)) {
        execvp(run.words[0], run.words);
        int cause = errno;
        weir_fail_errno(&error, "%s", run.words[0]);
        return fail_to_start(&error, cause);
    }
    struct weir_clock clock = weir_ledger_clock(&post->folder.ledger);
    uint64_t start = weir_clock_read(&clock);
    bool joined = weir_environment_join(post, &error);
    if (!joined || !weir_child_start(&run.child, run.words, &error)) {
        int cause = joined ? errno : 0;
        if (run.standing.ranks)
            leave_station(&run);
        else
            weir_folder_remove(&post->folder);
        return fail_to_start(&error, cause);
    }
    if (run.standing.ranks) {
        watch_as_rank(&run, start);
    } else {
        watch(&run);
        conclude_apart(&run);
    }
    return weir_child_imitate(&run.child);
}

const struct weir_command weir_run_command = {WEIR_RUN_FIELDS, .main = run_main};
