/* A summary as one JSON object. json_pack fails on a NULL member, so a lack of memory anywhere
 * reaches the top. */
#include "cli/summary_views.h"
#include "weir/format.h"

#include <jansson.h>
#include <stdlib.h>

static json_t *text(const char *bytes)
{
    if (!bytes)
        return json_null();
    size_t size = weir_escape(bytes, WEIR_ESCAPE_INVALID, NULL, 0) + 1;
    char *valid = malloc(size);
    if (!valid)
        return NULL;
    weir_escape(bytes, WEIR_ESCAPE_INVALID, valid, size);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

static json_t *count(int64_t value)
{
    return value < 0 ? json_null() : json_integer(value);
}

static json_t *real(double value)
{
    return value < 0 ? json_null() : json_real(value);
}

static json_t *appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* The layout keeps each key beside its value. */
/* clang-format off */
static json_t *io_json(const struct weir_summary *summary)
{
    const struct weir_summary_time *io = &summary->io;
    return json_pack("{sb s{so so so so so} s{so so} so so}",
        "estimated", io->is_estimate,
        "slowest",
            "rank", count(io->slowest_command ? WEIR_UNKNOWN : io->slowest),
            "pid", count(io->slowest_command ? io->slowest : WEIR_UNKNOWN),
            "command", text(io->slowest_command),
            "seconds", real(io->slowest_seconds),
            "share", real(io->slowest_share),
        "mean",
            "seconds", real(io->mean_seconds),
            "share", real(io->mean_share),
        "total_seconds", real(io->total_seconds),
        "thread_seconds", real(io->thread_seconds));
}

static json_t *flow_json(const struct weir_summary_layer *layer, enum weir_direction direction)
{
    return json_pack("{so so so so}",
        "bytes", count(layer->bytes[direction]),
        "calls", count(layer->calls[direction]),
        "seconds", real(layer->seconds[direction]),
        "bytes_per_second", real(layer->rate[direction]));
}

static json_t *layer_json(const struct weir_summary_layer *layer)
{
    return json_pack("{ss so so so so}",
        "name", layer->name,
        "read", flow_json(layer, WEIR_READ),
        "write", flow_json(layer, WEIR_WRITE),
        "opens", count(layer->opens),
        "metadata_seconds", real(layer->seconds[WEIR_TASK_METADATA]));
}

static json_t *file_json(const struct weir_summary_file *file)
{
    static const char *const tasks[] = {"read", "write", "metadata"};
    return json_pack("{so sb so so ss? so so}",
        "name", text(file->name),
        "folded", file->is_folded,
        "seconds", real(file->seconds),
        "share", real(file->share),
        "mostly", file->seconds > 0 ? tasks[file->task] : NULL,
        "bytes_read", count(file->bytes[WEIR_READ]),
        "bytes_written", count(file->bytes[WEIR_WRITE]));
}

static json_t *note_json(const struct weir_summary_note *note)
{
    return json_pack("{ss so}", "kind", note->kind, "text", text(note->text));
}

static json_t *support_json(const struct weir_summary_support *support)
{
    return json_pack("{so so so so}",
        "files", count(support->files),
        "seconds", real(support->seconds),
        "bytes_read", count(support->bytes[WEIR_READ]),
        "bytes_written", count(support->bytes[WEIR_WRITE]));
}

static json_t *summary_json(const struct weir_summary *summary, const char *log_path)
{
    json_t *layers = json_array(), *files = json_array(), *notes = json_array();
    for (size_t i = 0; i < summary->layer_count; i++)
        layers = appended(layers, layer_json(&summary->layers[i]));
    for (size_t i = 0; i < summary->file_count; i++)
        files = appended(files, file_json(&summary->files[i]));
    for (size_t i = 0; i < summary->note_count; i++)
        notes = appended(notes, note_json(&summary->notes[i]));
    return json_pack("{so so so sb so so so sb so so so so so so so}",
        "verdict", text(summary->verdict),
        "log", text(log_path),
        "command", text(summary->command),
        "mpi", summary->is_mpi,
        "ranks", count(summary->ranks),
        "processes", count(summary->processes),
        "status", count(summary->status),
        "unfinished", summary->is_unfinished,
        "wall_seconds", real(summary->wall_seconds),
        "io", io_json(summary),
        "layers", layers,
        "files_touched", count(summary->files_touched),
        "files", files,
        "support", support_json(&summary->support),
        "notes", notes);
}
/* clang-format on */

bool weir_summary_as_json(const struct weir_summary *summary, const char *log_path, FILE *out)
{
    json_t *object = summary_json(summary, log_path);
    char *dumped = json_dumps(object, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(object);
    if (!dumped)
        return false;
    fprintf(out, "%s\n", dumped);
    free(dumped);
    return true;
}
