/* weir run: profiles a command and writes its log. */
#include "cli/options.h"
#include "cli/summary.h"
#include "collect/collect.h"
#include "collect/tracks_folder.h"
#include "launch/allowance.h"
#include "launch/calibrate.h"
#include "launch/child.h"
#include "launch/environment.h"
#include "log/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* In milliseconds. The pulse bounds the error in the duration of a job that is killed outright. */
enum { PULSE = 250, BUSY_PULSE = 50, LINGER_STEP = 5 };

struct run {
    char **words;
    struct weir_settings settings;
    struct weir_allowance allowance;
    struct weir_clock clock;
    struct weir_folder folder;
    struct weir_child child;
};

/* A closed standard stream must not come to mean one of our files. The command gets it closed. */
static void plug_standard_streams(void)
{
    int fd;
    while ((fd = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        continue;
    close(fd);
}

static int64_t scheduler_job_id(void)
{
    static const char *const names[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "COBALT_JOBID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *text = getenv(names[i]);
        int64_t id = text ? strtoll(text, NULL, 10) : 0;
        if (id > 0)
            return id;
    }
    return getpid();
}

static void fill_ledger(struct run *run)
{
    struct weir_ledger *ledger = &run->folder.ledger;
    size_t length = 0;
    for (char **word = run->words; *word && length < sizeof ledger->command; word++)
        length += (size_t)snprintf(ledger->command + length, sizeof ledger->command - length,
                                   "%s%s", word == run->words ? "" : " ", *word);
    gethostname(ledger->host, sizeof ledger->host - 1);
    ledger->uid = getuid();
    ledger->job_id = scheduler_job_id();
    ledger->force = run->settings.force.number != 0;
    run->clock = weir_clock_calibrate();
    clock_gettime(CLOCK_REALTIME, &ledger->start);
    ledger->run_pid = getpid();
    ledger->run_birth = weir_birth_of(ledger->run_pid);
    ledger->cycles = run->clock.cycles;
    ledger->origin = run->clock.origin;
    ledger->ticks_per_second = run->clock.ticks_per_second;
}

/* A spool disk that is full or missing must not cost the user the job. */
static bool make_folder(struct run *run)
{
    bool chosen = *run->settings.spool.text;
    const char *places[1 + WEIR_SPOOL_PLACES] = {run->settings.spool.text};
    weir_spool_places(places + 1);
    struct weir_error first = {""}, later;
    bool made = false;
    for (size_t i = 0; !made && i < sizeof places / sizeof *places; i++)
        made = places[i] && *places[i] &&
               weir_folder_create(&run->folder, places[i], *first.message ? &later : &first);
    if (*first.message && (!made || chosen)) {
        weir_fail(&later, "%s; %s%s", first.message, made ? "using " : "running without a profile",
                  made ? run->folder.path : "");
        weir_command_failed(&later);
    }
    return made;
}

/* Returns how long the spools may be left alone. */
static long tend_spools(const struct run *run)
{
    bool busy = weir_store_tidy(&run->folder);
    if (run->allowance.job)
        weir_store_ration(&run->folder, run->allowance.job);
    return busy || run->allowance.is_tight ? BUSY_PULSE : PULSE;
}

static void attend(struct run *run)
{
    struct weir_progress *progress = &run->folder.ledger.progress;
    progress->pid = run->child.pid;
    progress->birth = weir_birth_of(run->child.pid);
    for (long pulse = BUSY_PULSE; !progress->ended;) {
        weir_folder_save_progress(&run->folder);
        progress->ended = weir_child_wait(&run->child, pulse);
        progress->last_seen = weir_clock_read(&run->clock);
        pulse = progress->ended ? 0 : tend_spools(run);
    }
    progress->wait_status = run->child.wait_status;
    progress->usage = run->child.usage;
    progress->kernel = run->child.kernel;
    weir_folder_save_progress(&run->folder);

    uint64_t ended = weir_clock_nanoseconds();
    while (!weir_folder_is_quiet(&run->folder) &&
           (weir_clock_nanoseconds() - ended) / 1000000 < run->settings.linger.number &&
           weir_child_pause(LINGER_STEP))
        continue;
}

static int conclude(struct run *run)
{
    char path[PATH_MAX];
    struct weir_error error;
    if (!weir_folder_has_ledger(&run->folder)) {
        weir_fail(&error, "%s was deleted while the job ran; the log lacks the counts that it held",
                  run->folder.path);
        weir_command_failed(&error);
    }
    if (!weir_collect(&run->folder, path, &error))
        return weir_command_failed(&error);
    if (strcmp(path, run->folder.ledger.destination) != 0) {
        weir_fail(&error, "%s appeared while the job ran, and was kept; the log is %s",
                  run->folder.ledger.destination, path);
        weir_command_failed(&error);
    }
    if (!run->settings.quiet.number && !weir_summary_print(path, stderr, &error))
        weir_command_failed(&error);
    return 0;
}

/* Whatever befalls the collector, even the kernel's hunt for memory, the job keeps its status. */
static void conclude_apart(struct run *run)
{
    pid_t collector = fork();
    if (collector == 0)
        exit(conclude(run));
    if (collector > 0)
        waitpid(collector, NULL, 0);
    if (!weir_folder_has_ledger(&run->folder))
        return;
    struct weir_error error;
    weir_fail(&error, "the counts are safe; get the log with: weir recover -o LOG %s",
              run->folder.path);
    weir_command_failed(&error);
}

static int fail_to_start(const struct weir_error *error, int cause)
{
    weir_command_failed(error);
    return cause == ENOENT ? EXIT_NOT_FOUND : cause ? EXIT_CANNOT_RUN : EXIT_OWN_FAILURE;
}

static int run_main(int argc, char **argv)
{
    static struct run run;
    struct weir_error error;
    weir_survive_failed_writes();
    int status = weir_options_read(&weir_run_command, EXIT_OWN_FAILURE, argc, argv, &run.settings);
    if (status != WEIR_OPTIONS_READ)
        return status;
    if (optind == argc)
        return weir_command_misused(&weir_run_command, "no command was given");
    run.words = argv + optind;
    plug_standard_streams();
    if (!weir_destination_choose(run.settings.output.text, weir_program_behind(run.words),
                                 run.settings.force.number, run.folder.ledger.destination, &error))
        return fail_to_start(&error, 0);
    fill_ledger(&run);
    if (!make_folder(&run)) {
        execvp(run.words[0], run.words);
        int cause = errno;
        weir_fail_errno(&error, "%s", run.words[0]);
        return fail_to_start(&error, cause);
    }
    if (weir_settings_ask_trace(&run.settings) &&
        !weir_tracks_folder_create(&run.folder, run.settings.spool.text, &error))
        weir_command_failed(&error);
    run.allowance = weir_allowance_fit(&run.settings);
    bool joined = weir_environment_join(run.folder.path, &run.clock, &run.settings, &error);
    if (!joined || !weir_child_start(&run.child, run.words, &error)) {
        int cause = joined ? errno : 0;
        weir_folder_remove(&run.folder);
        return fail_to_start(&error, cause);
    }
    attend(&run);
    conclude_apart(&run);
    return weir_child_imitate(&run.child);
}

const struct weir_command weir_run_command = {WEIR_RUN_FIELDS, .main = run_main};
