/* Makes a summary: the facts of the job, then each step of the study in turn. */
#include "analysis/study.h"
#include "base/error.h"

#include <stdlib.h>

static int64_t metadata_number(const struct weir_log *log, const char *key)
{
    const char *text = weir_log_find_metadata(log, key);
    char *end = NULL;
    int64_t number = text ? strtoll(text, &end, 10) : WEIR_UNKNOWN;
    return number >= 0 && end != text && !*end ? number : WEIR_UNKNOWN;
}

static struct weir_summary describe_job(const struct weir_log *log)
{
    int64_t ranks = weir_log_ranks(log);
    double wall = weir_log_run_time(log);
    return (struct weir_summary){
        .command = weir_log_command(log),
        .is_mpi = ranks > 1 || metadata_number(log, "weir_mpi") > 0,
        .is_unfinished =
            metadata_number(log, "weir_unfinished") > 0 || weir_origin_is_leftover(log),
        .ranks = ranks,
        /* Darshan follows one process for each rank. */
        .processes = weir_origin_trailer(log) == WEIR_TRAILER_NONE ? ranks : WEIR_UNKNOWN,
        .status = metadata_number(log, "weir_status"),
        .wall_seconds = wall >= 0 ? wall : WEIR_UNKNOWN,
        .io.thread_seconds = WEIR_UNKNOWN,
        .split = {.mpi_total_seconds = WEIR_UNKNOWN, .mpi_thread_seconds = WEIR_UNKNOWN},
    };
}

static bool run_steps(struct weir_study *study, struct weir_error *error)
{
    if (weir_log_trailer(study->log) != WEIR_TRAILER_LOST && !weir_log_verify(study->log, error))
        return false;
    if (!weir_study_layers(study, error) || !weir_study_files(study, error) ||
        !weir_study_folder(study, error) || !weir_study_processes(study, error) ||
        !weir_study_autoperf(study, error) || !weir_study_calls(study, error))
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
    study->worlds = metadata_number(log, "weir_worlds");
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
    free(study);
}
