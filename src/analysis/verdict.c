/* The sentence or two that answer where the time went. */
#include "analysis/study.h"
#include "weir/format.h"

#include <string.h>

/* The last component is enough, since the list of files has the whole name. */
static const char *short_name(const struct weir_summary_file *file)
{
    const char *slash = strrchr(file->name, '/');
    return slash && slash[1] && !file->is_folded ? slash + 1 : file->name;
}

/* The process whose unfinished call accounts for most of the slowest's time, if there is one. */
static const struct weir_process *find_stuck(const struct weir_study *study)
{
    for (size_t i = 0; i < study->processes.count; i++) {
        const struct weir_process *process = &study->processes.items[i];
        if (!weir_process_is_launcher(process) &&
            process->stuck_seconds > study->summary.io.slowest_seconds / 2)
            return process;
    }
    return NULL;
}

static const char *where(struct weir_study *study)
{
    static const char *const doing[] = {"reading", "writing", "metadata calls on"};
    const struct weir_summary *summary = &study->summary;
    const struct weir_process *stuck = find_stuck(study);
    if (stuck)
        return weir_study_text(study, ", mostly in a call of %s on %s that never returned",
                               stuck->call, stuck->call_file);
    if (summary->file_count == 0 || summary->files[0].seconds <= 0)
        return "";
    const struct weir_summary_file *top = &summary->files[0];
    const char *task = doing[weir_stack_task(&study->program)];
    size_t count = weir_study_chief_files(study);
    if (count == 1 && (summary->file_count == 1 || top[1].share < 0.4))
        return weir_study_text(study, ", mostly in %s %s", doing[top->task], short_name(top));
    if (count == 1 || count == 2)
        return weir_study_text(study, ", chiefly in %s %s and %s%s%s", doing[top->task],
                               short_name(top), top[1].task == top->task ? "" : doing[top[1].task],
                               top[1].task == top->task ? "" : " ", short_name(top + 1));
    if (count)
        return weir_study_text(study, ", chiefly in %s %s and %zu others", task, short_name(top),
                               count - 1);
    return weir_study_text(study, ", chiefly in %s many files%s%s", task,
                           study->chief_folder ? " in " : "",
                           study->chief_folder ? study->chief_folder : "");
}

/* The least that the run can have taken. */
static double shortest_run(const struct weir_study *study)
{
    return study->summary.wall_seconds -
           (weir_origin_has_whole_seconds(study->log) ? WEIR_CLOCK_SLACK : 0);
}

static const char *how_much(struct weir_study *study, bool is_scattered)
{
    const struct weir_summary *summary = &study->summary;
    const struct weir_summary_time *io = &summary->io;
    if (is_scattered)
        return weir_study_text(study, "%s across %s in a run of %s",
                               weir_format_duration(io->total_seconds).text,
                               weir_study_count(study, summary->processes, "process", "processes"),
                               weir_format_duration(summary->wall_seconds).text);
    const char *whose = "";
    if (summary->has_ranks && io->slowest_command)
        whose = weir_study_text(study, " outside %s, in %s", summary->is_mpi ? "MPI" : "the ranks",
                                weir_study_program(study, io->slowest_command));
    else if (summary->has_ranks && summary->ranks > 1)
        whose = weir_origin_is_leftover(study->log) && study->ranks.each.count == 1
                    ? " on the one rank in the log"
                    : " on the worst rank";
    else if (io->slowest_command && summary->processes > 1)
        whose = weir_study_text(study, " in %s", weir_study_program(study, io->slowest_command));
    if (io->slowest_share < 0)
        return weir_study_text(study, "%s%s", weir_format_duration(io->slowest_seconds).text,
                               whose);
    if (shortest_run(study) < 0.8 * summary->wall_seconds)
        return weir_study_text(study, "%s%s in a run of at most %s",
                               weir_format_duration(io->slowest_seconds).text, whose,
                               weir_format_duration(summary->wall_seconds).text);
    const char *share = weir_study_text(study, "%s", weir_format_share(io->slowest_share).text);
    return weir_study_text(study, "%s%s of the run%s",
                           io->is_estimate && *share != '<' ? "about " : "", share, whose);
}

/* Such as the time that goes between calls, to formatting. */
static bool has_file_finding(const struct weir_summary *summary)
{
    for (size_t i = 0; i < summary->finding_count; i++)
        if (summary->findings[i].file)
            return true;
    return false;
}

static const char *io_verdict(struct weir_study *study)
{
    const struct weir_summary *summary = &study->summary;
    const struct weir_summary_time *io = &summary->io;
    const char *but = study->has_gaps ? ", but the figures are incomplete: see the notes" : "";
    const char *printing = "";
    if (weir_study_prints_much(study))
        printing = weir_study_text(
            study, " Printing took %s.",
            weir_format_share(study->printing_seconds / summary->wall_seconds).text);
    if (summary->file_count == 0 && io->slowest_seconds <= 0)
        return weir_study_text(study, "The log shows no file I/O%s.%s", but, printing);
    if (io->slowest_seconds < 0)
        return "The log does not tell how long I/O took.";

    /* Processes may run one after another, so that many small shares make a large one. */
    double share = weir_ratio(summary->has_ranks ? io->slowest_seconds : io->total_seconds,
                              shortest_run(study));
    bool is_scattered = !summary->has_ranks && io->slowest_seconds < io->total_seconds / 2;
    const char *amount = how_much(study, is_scattered);
    if (share < 0 || share >= WEIR_NEGLIGIBLE_SHARE)
        return weir_study_text(
            study, "I/O took %s%s%s%s.%s", amount, where(study),
            weir_study_collective_wait(study) > 0 ? ", though more in MPI than on disk" : "",
            study->has_losses ? but : "", printing);
    if (study->has_gaps || summary->is_unfinished)
        return weir_study_text(study, "The I/O on record took %s%s.%s", amount,
                               *but ? but : ", but the job did not finish", printing);
    if (*printing || has_file_finding(summary))
        return weir_study_text(study, "File I/O took %s.%s", amount, printing);
    return weir_study_text(study, "I/O does not matter here: it took %s.", amount);
}

static bool is_all_computing(const struct weir_study *study)
{
    const struct weir_summary *summary = &study->summary;
    return summary->is_mpi && study->has_mpi_times && summary->split.is_known &&
           summary->io.slowest_share < WEIR_NEGLIGIBLE_SHARE && !summary->finding_count &&
           !study->has_gaps && !summary->is_unfinished && !weir_study_prints_much(study);
}

static void judge_calls(struct weir_study *study)
{
    struct weir_summary *summary = &study->summary;
    const char *io = io_verdict(study);
    double share = weir_ratio(summary->split.mean[WEIR_PART_MPI], summary->wall_seconds);
    summary->verdict = io;
    if (!summary->split.is_known || share < WEIR_NEGLIGIBLE_SHARE) {
        if (is_all_computing(study))
            summary->verdict = weir_study_text(
                study, "%s MPI is not the problem either: the time goes to computing.", io);
        return;
    }
    const char *function = study->chief_function;
    const char *mpi = weir_study_text(
        study, "%s took %s of the run%s%s%s.",
        summary->call_count && *summary->calls->function == 's' ? "OpenSHMEM" : "MPI",
        weir_format_share(share).text, summary->ranks > 1 ? " on the mean rank" : "",
        function ? ", mostly in " : "", function ? function : "");
    bool leads = share > summary->io.slowest_share;
    summary->verdict = weir_study_text(study, "%s %s", leads ? mpi : io, leads ? io : mpi);
}

void weir_study_verdict(struct weir_study *study)
{
    struct weir_summary *summary = &study->summary;
    judge_calls(study);
    /* Its time lies between the calls, so it would otherwise pass for computing. */
    const struct weir_finding *chief = summary->findings;
    if (summary->finding_count && strcmp(chief->kind, "formatting") == 0 &&
        chief->share > summary->io.slowest_share)
        summary->verdict = weir_study_text(study, "Formatting output took about %s of the run. %s",
                                           weir_format_share(chief->share).text, summary->verdict);
}
