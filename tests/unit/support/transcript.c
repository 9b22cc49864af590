/* Transcribes a log, through the public API. */
#include "transcript.h"

#include <inttypes.h>
#include <stdlib.h>

void transcribe_job(FILE *out, const char *command, int64_t uid, int64_t job_id, int64_t ranks,
                    struct timespec start, struct timespec end)
{
    fprintf(out, "[%s] %" PRId64 " %" PRId64 " %" PRId64 " %ld.%ld %ld.%ld\n", command, uid, job_id,
            ranks, start.tv_sec, start.tv_nsec, end.tv_sec, end.tv_nsec);
}

void transcribe_row(FILE *out, const struct weir_record *record, int64_t process, const char *name)
{
    fprintf(out, "\n%s %" PRIx64 " %" PRId64 " %" PRId64 " [%s]", record->module->name, record->id,
            record->rank, process, name ? name : "no name");
    /* Reals go by their bits, so that the sign of a zero and the payload of a NaN count. */
    for (int i = 0; i < record->module->counter_count; i++)
        if (record->module->counters[i].type == WEIR_TYPE_TEXT)
            fprintf(out, " [%s]", record->values[i].text);
        else
            fprintf(out, " %" PRIx64, record->values[i].integer);
}

void transcribe_bins(FILE *out, const int64_t *bins, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %" PRId64, bins[i]);
}

void transcribe_event(FILE *out, const struct weir_trace_event *event)
{
    fprintf(out, " (%d %" PRId64 " %" PRId64 " %a %a)", event->direction, event->offset,
            event->length, event->start, event->end);
}

struct reading {
    const struct weir_log *log;
    const struct weir_module *module;
    FILE *out;
};

static bool read_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    const struct reading *reading = context;
    struct weir_record record = {reading->module, weir_cursor_id(row), weir_cursor_rank(row),
                                 (union weir_value *)weir_cursor_values(row)};
    transcribe_row(reading->out, &record, weir_cursor_process(row),
                   weir_log_find_name(reading->log, record.id));
    for (int list = 0; weir_list_name(record.module, list); list++) {
        size_t length;
        const int64_t *items = weir_cursor_list(row, list, &length);
        transcribe_bins(reading->out, items, length);
    }
    struct weir_trace_event event;
    for (size_t count = record.module->shape == WEIR_SHAPE_TRACE; count;) {
        if (!weir_cursor_events((struct weir_cursor *)row, &event, &count, error))
            return false;
        if (count)
            transcribe_event(reading->out, &event);
    }
    return true;
}

static bool read_log(const struct weir_log *log, FILE *out, struct weir_error *error)
{
    transcribe_job(out, weir_log_command(log), weir_log_uid(log), weir_log_job_id(log),
                   weir_log_ranks(log), weir_log_start(log), weir_log_end(log));
    /* The key that announces a trailer is the writer's own. */
    for (size_t i = weir_log_trailer(log) != WEIR_TRAILER_NONE; weir_log_metadata_key(log, i); i++)
        fprintf(out, "%s=%s\n", weir_log_metadata_key(log, i), weir_log_metadata_value(log, i));
    for (size_t i = 0; weir_log_mount_path(log, i); i++)
        fprintf(out, "[%s] [%s]\n", weir_log_mount_path(log, i), weir_log_mount_type(log, i));
    for (int i = 0; i < WEIR_MODULES; i++) {
        struct reading reading = {log, &weir_modules[i], out};
        const struct weir_section *section = weir_log_find_section(log, weir_modules[i].name);
        if (!weir_section_visit(section, WEIR_RECORDS, read_row, &reading, error) ||
            !weir_section_visit(section, WEIR_DETAIL, read_row, &reading, error))
            return false;
    }
    return true;
}

char *transcript_read(const char *path, struct weir_error *error)
{
    struct weir_log *log = weir_log_open(path, error);
    if (!log)
        return NULL;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool is_read = read_log(log, out, error);
    fclose(out);
    weir_log_close(log);
    if (is_read)
        return text;
    free(text);
    return NULL;
}

size_t darshan_length(const char *path)
{
    enum { HEADER = 1328 };
    struct weir_error error;
    struct weir_log *log = weir_log_open(path, &error);
    assert_non_null(log);
    size_t length = HEADER + weir_log_job_size(log) + weir_log_names_size(log);
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(log, i)); i++)
        length += weir_section_slot(section) < 0 || weir_section_is_heading(section)
                      ? 0
                      : weir_section_size(section);
    weir_log_close(log);
    return length;
}
