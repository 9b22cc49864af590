/* Makes a summary: the facts of the job, then each step of the study in turn. */
#include "analysis/study.h"
#include "base/error.h"

#include <stdlib.h>

static struct weir_summary describe_job(const struct weir_log *log)
{
    int64_t ranks = weir_log_ranks(log), mpi = weir_origin_number(log, "weir_mpi");
    double wall = weir_log_run_time(log);
    return (struct weir_summary){
        .command = weir_log_command(log),
        .is_mpi = mpi > 0 || (mpi < 0 && ranks > 1),
        .has_ranks = mpi >= 0 || ranks > 1,
        .is_unfinished =
            weir_origin_number(log, "weir_unfinished") > 0 || weir_origin_is_leftover(log),
        .ranks = ranks,
        /* Darshan follows one process for each rank. */
        .processes = weir_origin_trailer(log) == WEIR_TRAILER_NONE ? ranks : WEIR_UNKNOWN,
        .status = weir_origin_number(log, "weir_status"),
        .wall_seconds = wall >= 0 ? wall : WEIR_UNKNOWN,
        .io.thread_seconds = WEIR_UNKNOWN,
        .split = {.mpi_total_seconds = WEIR_UNKNOWN, .mpi_thread_seconds = WEIR_UNKNOWN},
    };
}

static bool describe_launches(struct weir_study *study, struct weir_error *error)
{
    struct weir_summary *summary = &study->summary;
    struct weir_steps *steps = &study->steps;
    if (!weir_steps_read(study->log, steps, error))
        return false;
    summary->hosts = steps->hosts;
    summary->clock_error = weir_steps_clock_error(study->log, steps);
    if (steps->each.count < 2)
        return true;
    if (!weir_steps_read_files(study->log, steps, &study->prose, error))
        return false;
    struct weir_summary_step *listed = calloc(steps->each.count, sizeof *listed);
    for (size_t i = 0; listed && i < steps->each.count; i++)
        listed[summary->step_count++] = steps->in_order[i]->step;
    summary->steps = listed;
    return listed || weir_fail_memory(error);
}

static bool run_steps(struct weir_study *study, struct weir_error *error)
{
    if (weir_log_trailer(study->log) != WEIR_TRAILER_LOST && !weir_log_verify(study->log, error))
        return false;
    if (!weir_study_layers(study, error) || !weir_study_files(study, error) ||
        !weir_study_folder(study, error) || !weir_study_processes(study, error) ||
        !weir_study_autoperf(study, error) || !weir_study_calls(study, error) ||
        !describe_launches(study, error))
        return false;
    weir_study_time(study);
    weir_study_rates(study);
    weir_study_endings(study);
    weir_study_gaps(study);
    weir_study_split(study);
    if (!weir_study_findings(study, error) || !weir_study_amplification(study, error))
        return false;
    weir_study_caveats(study);
    weir_study_verdict(study);
    study->summary.notes = study->prose.notes.items;
    study->summary.note_count = study->prose.notes.count;
    return !study->prose.lacks_memory || weir_fail_memory(error);
}

struct weir_summary *weir_summary_new(const struct weir_log *log, struct weir_error *error)
{
    struct weir_study *study = calloc(1, sizeof *study);
    if (!study) {
        weir_fail_memory(error);
        return NULL;
    }
    study->log = log;
    study->summary = describe_job(log);
    study->worlds = weir_origin_number(log, "weir_worlds");
    if (run_steps(study, error))
        return &study->summary;
    weir_summary_free(&study->summary);
    return NULL;
}

void weir_summary_free(struct weir_summary *summary)
{
    struct weir_study *study = (struct weir_study *)summary;
    if (!study)
        return;
    weir_prose_free(&study->prose);
    weir_marks_free(&study->marks);
    weir_index_free(&study->ranks.numbers);
    free(study->ranks.each.items);
    weir_index_free(&study->files.numbers);
    free(study->files.each.items);
    free(study->processes.items);
    free(study->findings.items);
    weir_steps_free(&study->steps);
    free((void *)summary->steps);
    free(study);
}
