/* Opens a log for several holders, and tells of it in JSON. */
#include "read.h"

#include "cli/show_views.h"
#include "json/json.h"

#include <stdlib.h>
#include <string.h>

struct weir_shared_log *weir_shared_log_open(const char *path, bool is_salvaging,
                                             struct weir_error *error)
{
    size_t size = strlen(path) + 1;
    struct weir_shared_log *shared = malloc(sizeof *shared + size);
    if (!shared) {
        weir_fail_memory(error);
        return NULL;
    }
    atomic_init(&shared->holders, 1);
    memcpy(shared->path, path, size);
    struct weir_log *log = shared->log = weir_log_open(path, error);
    /* Any other damage comes to light in reading, but a lost trailer would pass for no data. */
    if (log &&
        (is_salvaging || weir_log_trailer(log) != WEIR_TRAILER_LOST || weir_log_verify(log, error)))
        return shared;
    weir_shared_log_drop(shared);
    return NULL;
}

void weir_shared_log_drop(struct weir_shared_log *shared)
{
    if (!shared || --shared->holders)
        return;
    weir_log_close(shared->log);
    free(shared);
}

typedef const char *lister(const struct weir_log *log, size_t index);

static json_t *pairs_json(const struct weir_log *log, lister *key, lister *value)
{
    json_t *pairs = json_array();
    for (size_t i = 0; key(log, i); i++)
        pairs = weir_json_appended(
            pairs, json_pack("[oo]", weir_json_text(key(log, i)), weir_json_text(value(log, i))));
    return pairs;
}

static json_t *time_json(struct timespec time)
{
    return json_real((double)time.tv_sec + (double)time.tv_nsec / 1e9);
}

static json_t *job_json(const struct weir_log *log)
{
    json_t *modules = json_array(), *topics = json_array();
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(log, i)); i++)
        modules = weir_json_appended(modules,
                                     json_pack("[ob]", weir_json_text(weir_section_name(section)),
                                               weir_section_is_partial(section)));
    for (size_t i = 0; weir_topic_at(i); i++)
        topics = weir_json_appended(topics, json_string(weir_topic_name(weir_topic_at(i))));
    /* clang-format off */
    return json_pack("{so sI sI sI so so so so so so so so sb}",
        "command", weir_json_text(weir_log_command(log)),
        "uid", (json_int_t)weir_log_uid(log),
        "job_id", (json_int_t)weir_log_job_id(log),
        "ranks", (json_int_t)weir_log_ranks(log),
        "start", time_json(weir_log_start(log)),
        "end", time_json(weir_log_end(log)),
        "run_time", weir_json_real(weir_log_run_time(log)),
        "log_version", weir_json_text(weir_log_version(log)),
        "metadata", pairs_json(log, weir_log_metadata_key, weir_log_metadata_value),
        "mounts", pairs_json(log, weir_log_mount_path, weir_log_mount_type),
        "modules", modules,
        "topics", topics,
        "has_trace", weir_log_has_trace(log));
    /* clang-format on */
}

/* The layer of each function, and whether any thread's trace, or any of Darshan's, stops early. */
static bool put_trace(const struct weir_log *log, FILE *out, struct weir_error *error)
{
    struct weir_trace_reader *reader = weir_trace_reader_open(log, NULL, error);
    if (!reader)
        return false;
    bool is_cut = weir_trace_is_partial(reader);
    json_t *layers = json_array();
    for (int32_t i = 0; weir_trace_function_layer(reader, i); i++)
        layers = weir_json_appended(layers, weir_json_text(weir_trace_function_layer(reader, i)));
    weir_trace_reader_close(reader);
    return weir_json_put("", json_pack("[ob]", layers, is_cut), 0, out, error);
}

bool weir_shared_log_describe(const struct weir_shared_log *shared, const char *subject, FILE *out,
                              struct weir_error *error)
{
    if (strcmp(subject, "job") == 0)
        return weir_json_put("", job_json(shared->log), 0, out, error);
    if (strcmp(subject, "trace") == 0)
        return put_trace(shared->log, out, error);
    if (strcmp(subject, "summary") == 0) {
        struct weir_summary *summary = weir_summary_new(shared->log, error);
        if (!summary)
            return false;
        json_t *value = weir_json_summary(summary, shared->path);
        weir_summary_free(summary);
        return weir_json_put("", value, 0, out, error);
    }
    const struct weir_topic *topic = weir_topic_find(subject);
    if (!topic)
        return weir_fail(error, "there is no topic '%s'", subject);
    struct weir_table *table = weir_table_new(shared->log, topic, error);
    if (!table)
        return false;
    bool is_written = weir_table_as_json(table, weir_table_row_count(table), out, error);
    weir_table_free(table);
    return is_written;
}
