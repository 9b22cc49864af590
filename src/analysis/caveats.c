/* Notes on how to read the figures: folded detail, waits on pipes, and the limits of the log. */
#include "analysis/study.h"
#include "base/amount.h"
#include "weir/format.h"
#include "weir/trace.h"

#include <stdlib.h>
#include <string.h>

#define LARGE_PIPE_SHARE 0.1
#define LONG_PRINTING 0.05      /* seconds */
#define LARGE_SHORTFALL 1048576 /* bytes */
#define NEARLY_ALL 0.9

static void note_pauses(struct weir_study *study)
{
    int64_t paused = 0;
    for (size_t i = 0; i < study->processes.count; i++)
        paused += study->processes.items[i].paused > 0;
    if (paused)
        weir_study_note(
            study, "paused",
            "MPI_Pcontrol paused %s. Their calls meanwhile are in the split of the wall "
            "time and in the files' figures, but in no table of calls.",
            weir_study_count(study, paused, "rank", "ranks"));
}

static void note_worlds(struct weir_study *study)
{
    if (study->worlds > 1)
        weir_study_note(study, "worlds",
                        "The job ran %s. Those that lived at the same time are numbered one after "
                        "the other; those that ran in turn share rank numbers, and add up.",
                        weir_study_count(study, study->worlds, "launch",
                                         study->summary.is_mpi ? "MPI worlds" : "launches"));
}

static void note_folding(struct weir_study *study)
{
    int64_t calls = 0, folders = weir_marks_count(&study->marks, WEIR_MARK_OVERFLOW);
    for (size_t i = 0; i < study->processes.count; i++)
        weir_add_count(&calls, study->processes.items[i].folded_calls);
    if (calls || folders)
        weir_study_note(
            study, "folded",
            "Memory ran out, so %s counted by folder (%s) and not by file. Totals are "
            "exact; --memory keeps more detail.",
            weir_study_count(study, calls, "call was", "calls were"),
            weir_study_count(study, folders, "name ending in /*", "names ending in /*"));
}

static void note_exclusions(struct weir_study *study)
{
    const char *bytes = weir_log_find_metadata(study->log, "weir_left_out_bytes");
    if (weir_log_find_metadata(study->log, "weir_left_out"))
        weir_study_note(
            study, "left-out",
            "The job's settings left some modules, programs, ranks, files or traces out "
            "of this log. The files' figures lack %s that was read or written.",
            weir_format_bytes(bytes ? strtod(bytes, NULL) : 0).text);
}

static double mpiio_wait(const struct weir_study *study)
{
    double beneath = weir_tasks_total(study->program.beneath);
    /* With nothing beneath, the library went to storage by a way that the log does not show. */
    return beneath > 0 ? weir_tasks_total(study->program.layers[WEIR_LAYER_MPIIO]) - beneath : 0;
}

double weir_study_collective_wait(const struct weir_study *study)
{
    double wait = mpiio_wait(study) + study->enclosed_seconds;
    return wait > weir_stack_seconds(&study->program) * 2 / 3 && study->summary.ranks > 1 &&
                   study->summary.io.slowest_share >= WEIR_NEGLIGIBLE_SHARE
               ? wait
               : 0;
}

static void note_collective_wait(struct weir_study *study)
{
    if (weir_study_collective_wait(study) <= 0)
        return;
    bool is_above = study->enclosed_seconds > mpiio_wait(study);
    double whole = is_above ? weir_stack_seconds(&study->program)
                            : weir_tasks_total(study->program.layers[WEIR_LAYER_MPIIO]);
    weir_study_note(
        study, "inside-mpi",
        "Of %s in %s, added up over ranks, %s went to the file system. The rest went %s "
        "waiting for other ranks or to passing data between them.",
        weir_format_duration(whole).text, is_above ? "file calls" : "MPI-IO",
        weir_format_duration(weir_tasks_total(study->program.beneath)).text,
        is_above ? "mostly to" : "to");
    static const char *const causes[] = {"straggler", "fragmented-datatype", "independent-strided",
                                         NULL};
    weir_study_tie_note(study, causes,
                        weir_study_collective_wait(study) / (double)study->summary.ranks);
}

/* In a pipeline, a wait to print says only that the next program is slower. */
bool weir_study_prints_much(const struct weir_study *study)
{
    const struct weir_summary *summary = &study->summary;
    return (summary->has_ranks || summary->processes == 1) &&
           study->printing_seconds >= LONG_PRINTING &&
           weir_ratio(study->printing_seconds, summary->wall_seconds) >= WEIR_NEGLIGIBLE_SHARE;
}

static void note_pipes(struct weir_study *study)
{
    if (weir_study_prints_much(study)) {
        weir_study_note(study, "printing",
                        "Printing %s to a pipe or terminal took up to %s for one process. A file "
                        "of its own would not make it wait for a reader.",
                        weir_format_bytes((double)study->printed_bytes).text,
                        weir_format_duration(study->printing_seconds).text);
        return;
    }
    const struct weir_process *longest = NULL;
    for (size_t i = 0; i < study->processes.count; i++) {
        const struct weir_process *process = &study->processes.items[i];
        if (!weir_process_is_launcher(process) &&
            (!longest || process->pipe_seconds > longest->pipe_seconds))
            longest = process;
    }
    if (longest &&
        weir_ratio(longest->pipe_seconds, study->summary.wall_seconds) >= LARGE_PIPE_SHARE)
        weir_study_note(study, "pipes",
                        "Pipes, sockets or devices held up %s for %s, which is not I/O time here.",
                        weir_study_who(study, longest),
                        weir_format_duration(longest->pipe_seconds).text);
}

static void note_trace(struct weir_study *study)
{
    if (!weir_log_has_own_trace(study->log))
        return;
    struct weir_error error;
    struct weir_trace_reader *reader = weir_trace_reader_open(study->log, NULL, &error);
    const struct weir_trace_thread *thread;
    int64_t stopped = 0, first = INT64_MAX;
    for (size_t i = 0; reader && (thread = weir_trace_thread_at(reader, i)); i++) {
        stopped += thread->stop >= 0;
        first = thread->stop >= 0 && thread->stop < first ? thread->stop : first;
    }
    weir_trace_reader_close(reader);
    const char *cause = weir_log_find_metadata(study->log, "weir_trace_errno");
    if (stopped)
        weir_study_note(study, "trace-stopped",
                        "The trace of %s stops early, from %s into the job (%s). Counting went on.",
                        weir_study_count(study, stopped, "thread", "threads"),
                        weir_format_duration((double)first / 1e9).text,
                        cause ? strerror((int)strtol(cause, NULL, 10)) : "no room");
}

static void note_layers(struct weir_study *study)
{
    const struct weir_stack *stack = &study->program;
    for (enum weir_layer each = 0; each < WEIR_LAYER_MPIIO; each++) {
        const struct weir_summary_layer *layer = &study->layers[each];
        if (layer->name && weir_both_ways(layer->calls) < 0)
            weir_study_note(study, "opens-only",
                            "Of %s the log has only %s. Its data shows in the layers beneath.",
                            layer->name, weir_study_count(study, layer->opens, "open", "opens"));
    }
    double by_path = 0;
    for (enum weir_layer each = 0; each < WEIR_LAYER_DFS; each++)
        by_path += weir_tasks_total(stack->layers[each]);
    if ((study->layers[WEIR_LAYER_DFS].name || study->layers[WEIR_LAYER_DAOS].name) &&
        by_path > weir_stack_seconds(stack) * WEIR_NEGLIGIBLE_SHARE)
        weir_study_note(study, "daos",
                        "The log does not tell which files DAOS served, so I/O time is the greater "
                        "of DAOS's and the other layers', and may be too low.");
}

static void note_less_beneath(struct weir_study *study)
{
    const struct weir_summary_layer *layers = study->layers;
    if (!layers[WEIR_LAYER_MPIIO].name || layers[WEIR_LAYER_DFS].name ||
        layers[WEIR_LAYER_DAOS].name)
        return;
    double asked = (double)weir_both_ways(layers[WEIR_LAYER_MPIIO].bytes);
    double beneath = (double)weir_both_ways(layers[WEIR_LAYER_POSIX].bytes);
    if (beneath >= 0 && asked - beneath > LARGE_SHORTFALL && beneath < asked * NEARLY_ALL)
        weir_study_note(study, "less-beneath",
                        "MPI-IO moved %s but POSIX only %s. Either MPI merged ranks' requests for "
                        "the same bytes, or the log lacks some of the calls beneath it.",
                        weir_format_bytes(asked).text, weir_format_bytes(beneath).text);
}

static void note_source(struct weir_study *study)
{
    enum weir_trailer_state trailer = weir_origin_trailer(study->log);
    if (trailer == WEIR_TRAILER_LOST)
        weir_study_note(study, "lost-trailer",
                        "The log has lost its trailer, and with it the processes: I/O time is "
                        "estimated, and launchers' files count as the program's.");
    if (trailer == WEIR_TRAILER_NONE)
        weir_study_note(study, "darshan-log",
                        "This is a Darshan log: I/O time is estimated from the timers of files, "
                        "and it cannot tell what Darshan missed.");
    if (weir_origin_has_whole_seconds(study->log) && study->summary.wall_seconds >= 0)
        weir_study_note(study, "whole-seconds",
                        "The log's clock has whole seconds, so the run may have been up to %d s "
                        "shorter and I/O's share of it greater.",
                        WEIR_CLOCK_SLACK);
    weir_origin_note_release(study->log, &study->prose);
    if (study->is_capped)
        weir_study_note(study, "capped",
                        "Some timers add up to more than the job took, as overlapping calls do; "
                        "I/O time is cut to the wall time.");
}

void weir_study_caveats(struct weir_study *study)
{
    note_collective_wait(study);
    note_pauses(study);
    note_worlds(study);
    weir_steps_note_clocks(study->log, &study->steps, &study->prose);
    note_folding(study);
    note_exclusions(study);
    note_trace(study);
    note_pipes(study);
    note_layers(study);
    note_less_beneath(study);
    note_source(study);
}
