/* weir attend: gives a station to a process that no `weir run` on this host looks after. */
#include "cli/options.h"
#include "collect/program.h"
#include "launch/child.h"
#include "launch/choices.h"
#include "launch/darshan_settings.h"
#include "launch/environment.h"
#include "launch/relay.h"
#include "station/kin.h"
#include "station/log_name.h"
#include "station/station.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Left in a process that got no station, whose children will ask again and fare no better. */
#define WARNED_VARIABLE "WEIR_WARNED"

/* Every rank meets the same trouble, so the first alone tells of it. */
static void warn(const struct weir_standing *standing, const struct weir_error *warning)
{
    if (*warning->message && standing->rank == 0 && !getenv(WARNED_VARIABLE))
        weir_command_failed(warning);
}

/* Junk in a variable must not cost the job its log. The runtime tells of its own settings. */
static void load_settings(struct weir_settings *settings, const struct weir_standing *standing)
{
    for (int i = 0; i < WEIR_SETTING_COUNT; i++) {
        const struct weir_setting *setting = &weir_setting_table[i];
        char variable[WEIR_VARIABLE_LONGEST];
        struct weir_error warning;
        if (!weir_setting_load(setting, settings) || setting->scope == WEIR_SCOPE_RUNTIME)
            continue;
        weir_setting_variable(setting, variable);
        weir_fail(&warning, "%s is not %s, and is ignored", variable,
                  weir_setting_expected(setting));
        warn(standing, &warning);
    }
}

static bool attend(struct weir_post *post, char **words, pid_t pid, struct weir_standing *standing,
                   struct weir_error *warning)
{
    struct weir_ledger *ledger = &post->folder.ledger;
    weir_post_describe(post, words, pid);
    /* The helper that a launcher starts on each host is not a rank, whatever started it. */
    bool is_helper = weir_is_launcher(ledger->command) || weir_relay_is_idle(words);
    if (is_helper)
        *standing = (struct weir_standing){0};
    weir_station_identify(post, standing);
    if (!weir_environment_read_parts(ledger)) {
        ledger->kinship.needs_mpi = !post->settings.non_mpi.number;
        /* An excluded program's children each ask for themselves. */
        if (!weir_log_is_wanted(&post->settings) ||
            weir_choices_exclude(&post->settings, ledger->command) ||
            !weir_log_name(post, *words ? basename(*words) : "", pid, warning))
            return false;
    }
    /* A station of its own would have every host write a part. */
    if (ledger->kinship.is_enclosed && is_helper)
        return false;
    return weir_station_join(post, standing, pid, warning);
}

static int attend_main(int argc, char **argv)
{
    static struct weir_post post;
    int code = weir_command_option(&weir_attend_command, argc, argv);
    if (code == WEIR_OPTION_HELP)
        return weir_command_help(&weir_attend_command);
    pid_t pid = code == -1 && optind + 1 == argc ? (pid_t)weir_command_count(argv[optind]) : 0;
    if (pid <= 0)
        return weir_command_misused(&weir_attend_command, "give one process id");
    weir_plug_standard_streams();
    struct weir_standing standing = weir_standing_read();
    struct weir_error warning = {""};
    char **words = weir_words_of(pid);
    load_settings(&post.settings, &standing);
    /* An enclosing `weir run` has read them, and handed them on as Weir's own. */
    struct weir_error junk = {""};
    bool is_enclosed = getenv(WEIR_PARTS_VARIABLE);
    if (!is_enclosed)
        weir_darshan_settings_adopt(&post.settings, &junk);
    weir_choices_settle(&post, &junk);
    if (!is_enclosed && standing.rank == 0)
        weir_choices_show(&post.settings);
    if (attend(&post, words, pid, &standing, &warning))
        weir_environment_print(&post, stdout);
    else if (*warning.message && !getenv(WEIR_JOB_VARIABLE))
        printf(WARNED_VARIABLE "=1%c", '\0');
    warn(&standing, *warning.message ? &warning : &junk);
    free(words);
    return weir_command_flush();
}

const struct weir_command weir_attend_command = {WEIR_ATTEND_FIELDS, .main = attend_main};
