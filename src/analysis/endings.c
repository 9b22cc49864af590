/* Notes on how an unfinished job ended, with like processes grouped, and on those left running. */
#include "analysis/study.h"
#include "weir/format.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define LONG_CALL 0.5

enum { MOST_GROUPS = 4, MOST_PEERS = 4, SIGNAL_STATUS = 128 };

struct group {
    const struct weir_process *first;
    const char *file; /* of the call, if they all agree */
    double longest;   /* that any had been in the call */
    WEIR_VECTOR(int64_t) ranks;
    bool peers_differ;
    size_t with_peers;
    const char *peers; /* of the first few that have any, each after its rank */
};

static const char *signal_name(struct weir_study *study, int64_t number)
{
    static const char *const names[] = {
        [SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT", [SIGILL] = "ILL",
        [SIGTRAP] = "TRAP", [SIGABRT] = "ABRT", [SIGBUS] = "BUS",   [SIGFPE] = "FPE",
        [SIGKILL] = "KILL", [SIGUSR1] = "USR1", [SIGSEGV] = "SEGV", [SIGUSR2] = "USR2",
        [SIGPIPE] = "PIPE", [SIGALRM] = "ALRM", [SIGTERM] = "TERM", [SIGXCPU] = "XCPU",
        [SIGXFSZ] = "XFSZ", [SIGSYS] = "SYS",
    };
    if (number > 0 && (size_t)number < sizeof names / sizeof *names && names[number])
        return weir_study_text(study, "SIG%s", names[number]);
    return number > 0 ? weir_study_text(study, "signal %" PRId64, number) : "a signal";
}

static bool ended(const struct weir_process *process, const char *how)
{
    return strcmp(process->ending, how) == 0;
}

static void note_job(struct weir_study *study)
{
    int64_t status = study->summary.status;
    const char *cause = "";
    if (status > SIGNAL_STATUS && status < SIGNAL_STATUS + NSIG)
        cause = weir_study_text(study, ": it was ended by %s",
                                signal_name(study, status - SIGNAL_STATUS));
    weir_study_note(study, "unfinished",
                    "The job did not finish%s. The figures cover it up to then.", cause);
}

static bool are_alike(const struct weir_process *a, const struct weir_process *b)
{
    return weir_process_is_rank(a) == weir_process_is_rank(b) && ended(a, b->ending) &&
           a->status == b->status && strcmp(a->call, b->call) == 0;
}

static const char *fate(struct weir_study *study, const struct weir_process *process)
{
    if (ended(process, "signal"))
        return weir_study_text(study, "Ended by %s", signal_name(study, process->status));
    if (ended(process, "running"))
        return "Still running";
    if (strcmp(process->call, "MPI_Abort") == 0)
        return "Ended";
    return ended(process, "exit") ? "Exited" : "Died";
}

static void note_group(struct weir_study *study, struct group *group)
{
    const struct weir_process *first = group->first;
    const char *who = weir_study_who(study, first);
    if (weir_process_is_rank(first))
        who = weir_study_rank_list(study, group->ranks.items, group->ranks.count);
    else if (group->ranks.count > 1)
        who = weir_study_text(
            study, "%s and %s", who,
            weir_study_count(study, (int64_t)group->ranks.count - 1, "other", "others"));
    const char *place = ended(first, "lost") ? "" : " outside any call that Weir follows";
    if (*first->call)
        place = weir_study_text(study, " in %s%s%s", first->call, *group->file ? " on " : "",
                                group->file);
    if (group->peers_differ)
        who = weir_study_text(study, "%s (%s%s)", who, group->peers,
                              group->with_peers > MOST_PEERS ? "; ..." : "");
    else if (*first->call_peers)
        place = weir_study_text(study, "%s %s", place, first->call_peers);
    if (*first->call && group->longest >= LONG_CALL)
        place =
            weir_study_text(study, "%s after %s%s", place, group->ranks.count > 1 ? "up to " : "",
                            weir_format_duration(group->longest).text);
    weir_study_note(study, "ending", "%s%s: %s.", fate(study, first), place, who);
}

/* False if the process is like none of the groups and there is no room for another. */
static bool join(struct weir_study *study, struct group *groups, const struct weir_process *process)
{
    struct group *group = groups;
    while (group->first && !are_alike(group->first, process))
        if (++group == groups + MOST_GROUPS)
            return false;
    int64_t *rank = weir_vector_add(&group->ranks, 1);
    if (!rank) {
        study->prose.lacks_memory = true;
        return false;
    }
    *rank = process->rank;
    if (process->call_start > 0)
        group->longest = fmax(group->longest, process->end - process->call_start);
    if (!group->first) {
        group->first = process;
        group->file = process->call_file;
    } else if (strcmp(group->file, process->call_file) != 0) {
        group->file = "";
    }
    group->peers_differ |= strcmp(group->first->call_peers, process->call_peers) != 0;
    if (*process->call_peers && group->with_peers++ < MOST_PEERS)
        group->peers =
            weir_study_text(study, "%s%s%" PRId64 " %s", group->peers ? group->peers : "",
                            group->peers ? "; " : "", process->rank, process->call_peers);
    return true;
}

static bool is_worth_telling(const struct weir_study *study, const struct weir_process *process)
{
    if (weir_process_is_launcher(process))
        return false;
    /* Signals are routine in a job that finished, as when a pipeline's reader has had enough. */
    if (!study->summary.is_unfinished)
        return ended(process, "running");
    return *process->call || (*process->ending && !ended(process, "exit"));
}

void weir_study_endings(struct weir_study *study)
{
    if (study->summary.is_unfinished)
        note_job(study);
    struct group groups[MOST_GROUPS] = {0};
    int64_t left_out = 0;
    /* Ranks have first claim on the groups. */
    for (int is_rank = 1; is_rank >= 0; is_rank--)
        for (size_t i = 0; i < study->processes.count; i++) {
            const struct weir_process *process = &study->processes.items[i];
            if (weir_process_is_rank(process) == is_rank && is_worth_telling(study, process))
                left_out += !join(study, groups, process);
        }
    for (struct group *group = groups; group < groups + MOST_GROUPS && group->first; group++) {
        note_group(study, group);
        free(group->ranks.items);
    }
    if (left_out)
        weir_study_note(study, "ending", "Stopped in other ways or calls: %s.",
                        weir_study_count(study, left_out, "more process", "more processes"));
}
