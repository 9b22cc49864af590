/* Reads every text, row, list and event of a log, and its summary, for the sanitizers to watch. */
#include "walk.h"

#include "weir/summary.h"
#include "weir/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Keeps the reads from being optimized away. */
static volatile uint64_t sink;

static void touch(const char *text)
{
    sink += text ? strlen(text) : 0;
}

static bool walk_row(const struct weir_log *log, const struct weir_module *module,
                     struct weir_cursor *row, struct weir_error *error)
{
    touch(weir_log_find_name(log, weir_cursor_id(row)));
    touch(weir_log_mount_path(log, weir_log_find_mount(log, weir_cursor_id(row))));
    for (int i = 0, count = weir_counter_count(module); i < count; i++)
        if (weir_counter_type(module, i) == WEIR_TYPE_TEXT)
            touch(weir_cursor_values(row)[i].text);
    for (int list = 0; weir_list_name(module, list); list++) {
        size_t length;
        const int64_t *items = weir_cursor_list(row, list, &length);
        if (length)
            sink += (uint64_t)(items[0] ^ items[length - 1]);
    }
    /* Rows of odd ids leave their events for the cursor to pass over. */
    struct weir_trace_event events[3];
    for (size_t count = weir_cursor_id(row) % 2 ? 0 : sizeof events / sizeof *events; count;)
        if (!weir_cursor_events(row, events, &count, error))
            return false;
    return true;
}

static bool walk_rows(const struct weir_log *log, const struct weir_section *section,
                      enum weir_rows rows, struct weir_error *error)
{
    struct weir_cursor *cursor = weir_cursor_open(section, rows, error);
    enum weir_step step = WEIR_STEP_FAILED;
    while (cursor && (step = weir_cursor_next(cursor, error)) == WEIR_STEP_ROW &&
           walk_row(log, weir_section_module(section), cursor, error))
        continue;
    weir_cursor_close(cursor);
    return step == WEIR_STEP_END;
}

static bool walk_trace(const struct weir_log *log, const struct weir_trace_filter *filter,
                       struct weir_error *error)
{
    struct weir_trace_reader *reader = weir_trace_reader_open(log, filter, error);
    struct weir_trace_batch batch;
    enum weir_step step = WEIR_STEP_FAILED;
    while (reader && (step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW) {
        touch(batch.from.host);
        for (size_t i = 0; i < batch.count; i++) {
            sink += strlen(weir_trace_function_layer(reader, batch.calls[i].function));
            touch(weir_trace_function_name(reader, batch.calls[i].enclosing));
        }
    }
    weir_trace_reader_close(reader);
    return step == WEIR_STEP_END;
}

static bool walk_summary(const struct weir_log *log, struct weir_error *error)
{
    struct weir_summary *summary = weir_summary_new(log, error);
    if (!summary)
        return false;
    touch(summary->verdict);
    touch(summary->io.slowest_command);
    for (size_t i = 0; i < summary->file_count; i++)
        touch(summary->files[i].name);
    for (size_t i = 0; i < summary->note_count; i++)
        touch(summary->notes[i].text);
    weir_summary_free(summary);
    return true;
}

static bool walk_log(const struct weir_log *log, struct weir_error *error)
{
    touch(weir_log_command(log));
    for (size_t i = 0; weir_log_metadata_key(log, i); i++)
        touch(weir_log_metadata_value(log, i));
    for (size_t i = 0; weir_log_mount_path(log, i); i++)
        touch(weir_log_mount_type(log, i));
    bool is_read = weir_log_verify(log, error);
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(log, i)); i++) {
        touch(weir_section_name(section));
        is_read &= walk_rows(log, section, WEIR_RECORDS, error);
        is_read &= walk_rows(log, section, WEIR_DETAIL, error);
    }
    is_read &= walk_trace(log, NULL, error);
    is_read &= walk_trace(log, &(struct weir_trace_filter){1000, 1000000000, 1, "POSIX"}, error);
    return walk_summary(log, error) && is_read;
}

bool walk_file(int fd)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    struct weir_error error = {""};
    struct weir_log *log = weir_log_open(path, &error);
    bool is_read = log && walk_log(log, &error);
    weir_log_close(log);
    close(fd);
    if (!is_read && strncmp(error.message, path, strlen(path)) != 0) {
        fprintf(stderr, "this error does not name the file: %s\n", error.message);
        abort();
    }
    return is_read;
}

int empty_file(void)
{
    int fd = memfd_create("log", 0);
    if (fd < 0)
        abort();
    return fd;
}

void walk_bytes(const uint8_t *data, size_t size)
{
    int fd = empty_file();
    if (write(fd, data, size) != (ssize_t)size)
        abort();
    walk_file(fd);
}
