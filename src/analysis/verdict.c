/* The one sentence that answers where the I/O time went. */
#include "analysis/study.h"
#include "weir/format.h"

#include <string.h>

#define NEGLIGIBLE_SHARE 0.01

/* The last component is enough, since the list of files has the whole name. */
static const char *short_name(const struct weir_summary_file *file)
{
    const char *slash = strrchr(file->name, '/');
    return slash && slash[1] && !file->is_folded ? slash + 1 : file->name;
}

static const char *where(struct weir_study *study)
{
    static const char *const doing[] = {"reading", "writing", "metadata calls on"};
    const struct weir_summary *summary = &study->summary;
    if (summary->file_count == 0 || summary->files[0].seconds <= 0)
        return "";
    const struct weir_summary_file *top = &summary->files[0];
    if (top->share > 0.5)
        return weir_study_text(study, ", mostly in %s %s", doing[top->task], short_name(top));
    const char *task = doing[weir_stack_task(&study->program)];
    double share = 0;
    for (size_t count = 1; count <= summary->file_count; count++)
        if ((share += summary->files[count - 1].share) > 0.5)
            return weir_study_text(study, ", chiefly in %s %s and %s", task, short_name(top),
                                   weir_study_count(study, (int64_t)count - 1, "other", "others"));
    return weir_study_text(study, ", chiefly in %s many files", task);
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
    if (summary->is_mpi && summary->ranks > 1)
        whose = " on the slowest rank";
    else if (io->slowest_command && summary->processes > 1)
        whose = weir_study_text(study, " in %s", weir_study_program(study, io->slowest_command));
    if (io->slowest_share < 0)
        return weir_study_text(study, "%s%s", weir_format_duration(io->slowest_seconds).text,
                               whose);
    const char *share = weir_study_text(study, "%s", weir_format_share(io->slowest_share).text);
    return weir_study_text(study, "%s%s of the run%s",
                           io->is_estimate && *share != '<' ? "about " : "", share, whose);
}

static const char *verdict(struct weir_study *study)
{
    const struct weir_summary *summary = &study->summary;
    const struct weir_summary_time *io = &summary->io;
    const char *but = study->has_gaps ? ", but the figures are incomplete: see the notes" : "";
    if (summary->file_count == 0 && io->slowest_seconds <= 0)
        return weir_study_text(study, "The log shows no file I/O%s.", but);
    if (io->slowest_seconds < 0)
        return "The log does not tell how long I/O took.";

    /* Processes may run one after another, so that many small shares make a large one. */
    double share =
        summary->is_mpi ? io->slowest_share : weir_ratio(io->total_seconds, summary->wall_seconds);
    bool is_scattered = !summary->is_mpi && io->slowest_seconds < io->total_seconds / 2;
    const char *amount = how_much(study, is_scattered);
    if (share < 0 || share >= NEGLIGIBLE_SHARE)
        return weir_study_text(study, "I/O took %s%s.", amount, where(study));
    if (study->has_gaps || summary->is_unfinished)
        return weir_study_text(study, "The I/O on record took only %s%s.", amount,
                               *but ? but : ", but the job did not finish");
    return weir_study_text(study, "I/O does not matter here: it took %s.", amount);
}

void weir_study_verdict(struct weir_study *study)
{
    study->summary.verdict = verdict(study);
}
