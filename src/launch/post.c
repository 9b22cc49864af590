/* Fills in a job's ledger, and tends its spools. */
#include "launch/post.h"

#include "collect/store.h"
#include "collect/tracks_folder.h"
#include "launch/calibrate.h"
#include "launch/child.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t scheduler_job_id(const char *chosen, pid_t pid)
{
    static const char *const names[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "COBALT_JOBID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *text = getenv(*chosen ? chosen : names[i]);
        int64_t id = text ? strtoll(text, NULL, 10) : 0;
        if (id > 0)
            return id;
    }
    return pid;
}

void weir_post_describe(struct weir_post *post, char *const *words, pid_t pid)
{
    struct weir_ledger *ledger = &post->folder.ledger;
    size_t length = 0;
    for (char *const *word = words; *word && length < sizeof ledger->command; word++)
        length += (size_t)snprintf(ledger->command + length, sizeof ledger->command - length,
                                   "%s%s", word == words ? "" : " ", *word);
    gethostname(ledger->host, sizeof ledger->host - 1);
    ledger->uid = getuid();
    ledger->job_id = scheduler_job_id(post->settings.job_id_from.text, pid);
    ledger->force = post->settings.force.number != 0;
}

static void start_clock(struct weir_ledger *ledger)
{
    struct weir_clock clock = weir_clock_calibrate();
    ledger->origin_nanoseconds = weir_clock_nanoseconds();
    clock_gettime(CLOCK_REALTIME, &ledger->start);
    ledger->run_pid = getpid();
    ledger->run_birth = weir_birth_of(ledger->run_pid);
    ledger->cycles = clock.cycles;
    ledger->origin = clock.origin;
    ledger->ticks_per_second = clock.ticks_per_second;
}

/* A spool disk that is full or missing must not cost the user the job. */
static bool make_folder(struct weir_post *post, struct weir_error *warning)
{
    bool is_chosen = *post->settings.spool.text;
    const char *places[1 + WEIR_SPOOL_PLACES] = {post->settings.spool.text};
    weir_spool_places(places + 1);
    struct weir_error first = {""}, later;
    bool made = false;
    for (size_t i = 0; !made && i < sizeof places / sizeof *places; i++)
        made = places[i] && *places[i] &&
               weir_folder_create(&post->folder, places[i], *first.message ? &later : &first);
    if (*first.message && (!made || is_chosen))
        weir_fail(warning, "%s; %s%s", first.message, made ? "using " : "running without a profile",
                  made ? post->folder.path : "");
    return made;
}

bool weir_post_open(struct weir_post *post, struct weir_error *warning)
{
    *warning->message = '\0';
    start_clock(&post->folder.ledger);
    if (!make_folder(post, warning))
        return false;
    if (weir_settings_ask_trace(&post->settings))
        weir_tracks_folder_create(&post->folder, post->settings.spool.text, warning);
    return true;
}

void weir_post_note_time(struct weir_post *post)
{
    struct weir_ledger *ledger = &post->folder.ledger;
    struct weir_clock clock = weir_ledger_clock(ledger);
    ledger->progress.last_seen = weir_clock_read(&clock);
    ledger->progress.nanoseconds = weir_clock_nanoseconds() - ledger->origin_nanoseconds;
}

long weir_post_tend(const struct weir_post *post)
{
    bool busy = weir_store_tidy(&post->folder);
    if (post->allowance.job)
        weir_store_ration(&post->folder, post->allowance.job);
    return busy || post->allowance.is_tight ? WEIR_BUSY_PULSE : WEIR_PULSE;
}

void weir_post_linger(const struct weir_post *post, bool (*pause)(long milliseconds))
{
    uint64_t ended = weir_clock_nanoseconds();
    while (!weir_folder_is_quiet(&post->folder) &&
           (weir_clock_nanoseconds() - ended) / 1000000 < post->settings.linger.number &&
           pause(WEIR_LINGER_STEP))
        continue;
}
