/* A summary as one JSON object. json_pack fails on a NULL member, so a lack of memory anywhere
 * reaches the top. */
#include "json/json.h"

/* The layout keeps each key beside its value. */
/* clang-format off */
static json_t *io_json(const struct weir_summary *summary)
{
    const struct weir_summary_time *io = &summary->io;
    return json_pack("{sb s{so so so so so} s{so so} so so}",
        "estimated", io->is_estimate,
        "slowest",
            "rank", weir_json_count(io->slowest_command ? WEIR_UNKNOWN : io->slowest),
            "pid", weir_json_count(io->slowest_command ? io->slowest : WEIR_UNKNOWN),
            "command", weir_json_text(io->slowest_command),
            "seconds", weir_json_real(io->slowest_seconds),
            "share", weir_json_real(io->slowest_share),
        "mean",
            "seconds", weir_json_real(io->mean_seconds),
            "share", weir_json_real(io->mean_share),
        "total_seconds", weir_json_real(io->total_seconds),
        "thread_seconds", weir_json_real(io->thread_seconds));
}

static json_t *flow_json(const struct weir_summary_layer *layer, enum weir_direction direction)
{
    return json_pack("{so so so so}",
        "bytes", weir_json_count(layer->bytes[direction]),
        "calls", weir_json_count(layer->calls[direction]),
        "seconds", weir_json_real(layer->seconds[direction]),
        "bytes_per_second", weir_json_real(layer->rate[direction]));
}

static json_t *layer_json(const struct weir_summary_layer *layer)
{
    return json_pack("{ss so so so so}",
        "name", layer->name,
        "read", flow_json(layer, WEIR_READ),
        "write", flow_json(layer, WEIR_WRITE),
        "opens", weir_json_count(layer->opens),
        "metadata_seconds", weir_json_real(layer->seconds[WEIR_TASK_METADATA]));
}

static json_t *file_json(const struct weir_summary_file *file)
{
    static const char *const tasks[] = {"read", "write", "metadata"};
    return json_pack("{so sb so so ss? so so}",
        "name", weir_json_text(file->name),
        "folded", file->is_folded,
        "seconds", weir_json_real(file->seconds),
        "share", weir_json_real(file->share),
        "mostly", file->seconds > 0 ? tasks[file->task] : NULL,
        "bytes_read", weir_json_count(file->bytes[WEIR_READ]),
        "bytes_written", weir_json_count(file->bytes[WEIR_WRITE]));
}

static json_t *files_json(const struct weir_summary_file *files, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        list = weir_json_appended(list, file_json(&files[i]));
    return list;
}

static json_t *step_json(const struct weir_summary_step *step)
{
    return json_pack("{so so so so so so so so so so so so so}",
        "step", weir_json_count(step->number),
        "command", weir_json_text(step->command),
        "ranks", weir_json_count(step->ranks),
        "first_rank", weir_json_count(step->first_rank),
        "missing_ranks", weir_json_count(step->missing_ranks),
        "hosts", weir_json_count(step->hosts),
        "start_seconds", weir_json_real(step->start),
        "elapsed_seconds", weir_json_real(step->seconds),
        "io_seconds", weir_json_real(step->io_seconds),
        "mpi_seconds", weir_json_real(step->mpi_seconds),
        "bytes_read", weir_json_count(step->bytes[WEIR_READ]),
        "bytes_written", weir_json_count(step->bytes[WEIR_WRITE]),
        "files", files_json(step->files, step->file_count));
}

static json_t *parts_json(const double seconds[WEIR_PARTS])
{
    return json_pack("{so so so so}",
        "computing", weir_json_real(seconds[WEIR_PART_COMPUTING]),
        "mpi", weir_json_real(seconds[WEIR_PART_MPI]),
        "io", weir_json_real(seconds[WEIR_PART_IO]),
        "metadata", weir_json_real(seconds[WEIR_PART_METADATA]));
}

static json_t *split_json(const struct weir_summary_split *split)
{
    return !split->is_known ? json_null() : json_pack("{so so so so so}",
        "slowest_rank", weir_json_count(split->slowest_rank),
        "slowest", parts_json(split->slowest),
        "mean", parts_json(split->mean),
        "mpi_total_seconds", weir_json_real(split->mpi_total_seconds),
        "mpi_thread_seconds", weir_json_real(split->mpi_thread_seconds));
}

static json_t *call_json(const struct weir_summary_call *call)
{
    return json_pack("{so so so so so so}",
        "function", weir_json_text(call->function),
        "site", weir_json_text(call->site),
        "calls", weir_json_count(call->calls),
        "bytes", weir_json_count(call->bytes),
        "seconds", weir_json_real(call->seconds),
        "share", weir_json_real(call->share));
}

json_t *weir_json_finding(const struct weir_finding *finding)
{
    return json_pack("{ss so so so so s{so so so so}}",
        "kind", finding->kind,
        "seconds", weir_json_real(finding->seconds),
        "share", weir_json_real(finding->share),
        "text", weir_json_text(finding->text),
        "change", weir_json_text(finding->change),
        "evidence",
            "file", weir_json_text(finding->file),
            "dataset", weir_json_text(finding->dataset),
            "rank", weir_json_count(finding->rank),
            "site", weir_json_text(finding->site));
}

static json_t *support_json(const struct weir_summary_support *support)
{
    return json_pack("{so so so so}",
        "files", weir_json_count(support->files),
        "seconds", weir_json_real(support->seconds),
        "bytes_read", weir_json_count(support->bytes[WEIR_READ]),
        "bytes_written", weir_json_count(support->bytes[WEIR_WRITE]));
}

json_t *weir_json_summary(const struct weir_summary *summary, const char *log_path)
{
    json_t *layers = json_array(), *steps = json_array(), *notes = json_array();
    for (size_t i = 0; i < summary->layer_count; i++)
        layers = weir_json_appended(layers, layer_json(&summary->layers[i]));
    for (size_t i = 0; i < summary->step_count; i++)
        steps = weir_json_appended(steps, step_json(&summary->steps[i]));
    json_t *calls = json_array(), *findings = json_array();
    for (size_t i = 0; i < summary->finding_count; i++)
        findings = weir_json_appended(findings, weir_json_finding(&summary->findings[i]));
    for (size_t i = 0; i < summary->call_count; i++)
        calls = weir_json_appended(calls, call_json(&summary->calls[i]));
    for (size_t i = 0; i < summary->note_count; i++)
        notes = weir_json_appended(notes, weir_json_note(&summary->notes[i]));
    return json_pack("{so so so so sb so so so so so sb so so so so so so so so so so}",
        "verdict", weir_json_text(summary->verdict),
        "findings", findings,
        "log", weir_json_text(log_path),
        "command", weir_json_text(summary->command),
        "mpi", summary->is_mpi,
        "ranks", weir_json_count(summary->ranks),
        "processes", weir_json_count(summary->processes),
        "hosts", weir_json_count(summary->hosts),
        "clock_error_seconds", weir_json_real(summary->clock_error),
        "status", weir_json_count(summary->status),
        "unfinished", summary->is_unfinished,
        "wall_seconds", weir_json_real(summary->wall_seconds),
        "split", split_json(&summary->split),
        "io", io_json(summary),
        "layers", layers,
        "files_touched", weir_json_count(summary->files_touched),
        "files", files_json(summary->files, summary->file_count),
        "steps", steps,
        "calls", calls,
        "support", support_json(&summary->support),
        "notes", notes);
}
/* clang-format on */
