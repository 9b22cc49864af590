/* Opens a trace: its functions and threads, which are few enough to keep in memory. */
#include "log/trace_reader.h"

#include <stdlib.h>

const struct weir_dxt_layer weir_dxt_layers[WEIR_DXT_LAYERS] = {
    {"POSIX", &weir_modules[WEIR_DXT_POSIX]},
    {"MPI-IO", &weir_modules[WEIR_DXT_MPIIO]},
};

enum { MOST_TEXT = 16 << 20 };

struct opening {
    struct weir_trace_reader *reader;
    const char *layer;
    struct weir_index processes;
    WEIR_VECTOR(size_t) hosts; /* of each of those, within the texts */
    size_t last_host;
};

bool weir_log_has_own_trace(const struct weir_log *log)
{
    return log->trailer.known[WEIR_TABLE_STREAMS];
}

uint64_t weir_log_own_trace_size(const struct weir_log *log)
{
    const struct weir_stored_table *calls = log->trailer.known[WEIR_TABLE_CALLS];
    return calls ? calls->size : 0;
}

bool weir_log_has_trace(const struct weir_log *log)
{
    bool has_trace = weir_log_has_own_trace(log);
    for (int i = 0; i < WEIR_DXT_LAYERS; i++)
        has_trace |= weir_log_find_section(log, weir_dxt_layers[i].module->name) != NULL;
    return has_trace;
}

static size_t keep(struct weir_trace_reader *reader, const char *text)
{
    size_t place = reader->texts.count;
    weir_bytes_put_text(&reader->texts, text);
    return place;
}

static bool check_texts(const struct weir_trace_reader *reader, struct weir_error *error)
{
    if (reader->texts.failed)
        return weir_source_no_memory(&reader->log->source, error);
    return (reader->texts.count <= MOST_TEXT &&
            reader->own_functions <= WEIR_TRACE_MOST_FUNCTIONS) ||
           weir_fail(error, "%s: the trace is past the limit of %d functions or 16 MiB of names",
                     reader->log->source.path, WEIR_TRACE_MOST_FUNCTIONS);
}

static bool add_function(struct opening *opening, const char *name, const char *layer,
                         struct weir_error *error)
{
    struct weir_trace_reader *reader = opening->reader;
    struct weir_trace_function *function = weir_vector_add(&reader->functions, 1);
    if (!function)
        return weir_source_no_memory(&reader->log->source, error);
    function->name = keep(reader, name);
    function->layer = keep(reader, layer);
    function->is_wanted = !opening->layer || strcmp(layer, opening->layer) == 0;
    function->dxt_layer = WEIR_DXT_LAYERS - 1;
    while (function->dxt_layer >= 0 &&
           strcmp(layer, weir_dxt_layers[function->dxt_layer].name) != 0)
        function->dxt_layer--;
    return check_texts(reader, error);
}

static bool take_function(struct opening *opening, const union weir_value *row,
                          struct weir_error *error)
{
    opening->reader->own_functions++;
    return add_function(opening, row[0].text, row[1].text, error);
}

static bool take_host(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct opening *opening = context;
    struct weir_trace_reader *reader = opening->reader;
    const union weir_value *values = weir_cursor_values(row);
    size_t number = weir_index_add(&opening->processes, (uint64_t)values[PROCESS_NUMBER].integer);
    if (number < opening->hosts.count)
        return true;
    if (number == WEIR_ABSENT || !weir_vector_add(&opening->hosts, 1))
        return weir_source_no_memory(&reader->log->source, error);
    if (strcmp(values[PROCESS_HOST].text, (char *)reader->texts.items + opening->last_host) != 0)
        opening->last_host = keep(reader, values[PROCESS_HOST].text);
    opening->hosts.items[number] = opening->last_host;
    return check_texts(reader, error);
}

/* Comes last, when the texts no longer move. */
static bool take_thread(struct opening *opening, const union weir_value *row,
                        struct weir_error *error)
{
    struct weir_trace_reader *reader = opening->reader;
    struct weir_trace_thread *thread = weir_vector_add(&reader->threads, 1);
    if (!thread)
        return weir_source_no_memory(&reader->log->source, error);
    size_t number =
        weir_index_find(&opening->processes, (uint64_t)row[WEIR_STREAM_PROCESS].integer);
    *thread = (struct weir_trace_thread){
        .rank = row[WEIR_STREAM_RANK].integer,
        .process = row[WEIR_STREAM_PROCESS].integer,
        .thread = row[WEIR_STREAM_THREAD].integer,
        .stop = row[WEIR_STREAM_STOP].integer < 0 ? WEIR_UNKNOWN : row[WEIR_STREAM_STOP].integer,
        .host = number < opening->hosts.count
                    ? (char *)reader->texts.items + opening->hosts.items[number]
                    : "",
    };
    return (thread->rank >= WEIR_ALL_RANKS && thread->rank < reader->log->ranks) ||
           weir_trailer_damaged(&reader->log->trailer, "a trace's rank is outside the job", error);
}

static bool take_table(struct opening *opening, int table,
                       bool (*take)(struct opening *, const union weir_value *,
                                    struct weir_error *),
                       struct weir_error *error)
{
    struct weir_table_reader *rows =
        weir_table_reader_open(&opening->reader->log->trailer, table, error);
    enum weir_step step = WEIR_STEP_FAILED;
    union weir_value row[WEIR_STREAM_COLUMNS];
    while (rows && (step = weir_table_reader_next(rows, row, error)) == WEIR_STEP_ROW)
        if (!take(opening, row, error))
            break;
    weir_table_reader_close(rows);
    return step == WEIR_STEP_END;
}

static bool read_lists(struct opening *opening, struct weir_error *error)
{
    struct weir_trace_reader *reader = opening->reader;
    const struct weir_log *log = reader->log;
    keep(reader, "");
    if (!take_table(opening, WEIR_TABLE_FUNCTIONS, take_function, error))
        return false;
    for (int i = 0; i < WEIR_DXT_LAYERS; i++)
        if (!add_function(opening, "read", weir_dxt_layers[i].name, error) ||
            !add_function(opening, "write", weir_dxt_layers[i].name, error))
            return false;
    const struct weir_section *processes =
        weir_log_has_own_trace(log) ? weir_log_find_section(log, weir_modules[WEIR_PROCESS].name)
                                    : NULL;
    return weir_section_visit(processes, WEIR_RECORDS, take_host, opening, error) &&
           take_table(opening, WEIR_TABLE_STREAMS, take_thread, error) &&
           (reader->groups = weir_table_reader_open(&log->trailer, WEIR_TABLE_GROUPS, error)) &&
           (reader->calls = weir_table_reader_open(&log->trailer, WEIR_TABLE_CALLS, error));
}

struct weir_trace_reader *weir_trace_reader_open(const struct weir_log *log,
                                                 const struct weir_trace_filter *filter,
                                                 struct weir_error *error)
{
    struct weir_trace_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        weir_source_no_memory(&log->source, error);
        return NULL;
    }
    reader->log = log;
    reader->step = WEIR_STEP_ROW;
    reader->filter = filter ? *filter : (struct weir_trace_filter)WEIR_WHOLE_TRACE;
    struct opening opening = {.reader = reader, .layer = reader->filter.layer};
    reader->wanted_layers = opening.layer ? weir_trace_layer_bit(opening.layer) : UINT64_MAX;
    reader->filter.layer = NULL;
    bool is_open = read_lists(&opening, error);
    weir_index_free(&opening.processes);
    free(opening.hosts.items);
    if (is_open)
        return reader;
    weir_trace_reader_close(reader);
    return NULL;
}

struct weir_trace_reader *weir_trace_reader_open_own(const struct weir_log *log,
                                                     struct weir_error *error)
{
    struct weir_trace_reader *reader = weir_trace_reader_open(log, NULL, error);
    if (reader)
        reader->dxt_layer = WEIR_DXT_LAYERS;
    return reader;
}

void weir_trace_reader_close(struct weir_trace_reader *reader)
{
    if (!reader)
        return;
    weir_table_reader_close(reader->groups);
    weir_table_reader_close(reader->calls);
    weir_cursor_close(reader->row);
    free(reader->texts.items);
    free(reader->functions.items);
    free(reader->threads.items);
    free(reader);
}

const char *weir_trace_function_name(const struct weir_trace_reader *reader, int32_t function)
{
    return (uint32_t)function < reader->functions.count
               ? (char *)reader->texts.items + reader->functions.items[function].name
               : NULL;
}

const char *weir_trace_function_layer(const struct weir_trace_reader *reader, int32_t function)
{
    return (uint32_t)function < reader->functions.count
               ? (char *)reader->texts.items + reader->functions.items[function].layer
               : NULL;
}

const struct weir_trace_thread *weir_trace_thread_at(const struct weir_trace_reader *reader,
                                                     size_t index)
{
    return index < reader->threads.count ? &reader->threads.items[index] : NULL;
}

bool weir_trace_is_partial(const struct weir_trace_reader *reader)
{
    bool is_partial = false;
    for (size_t i = 0; i < reader->threads.count; i++)
        is_partial |= reader->threads.items[i].stop != WEIR_UNKNOWN;
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(reader->log, i)); i++)
        is_partial |= weir_section_is_trace(section) && weir_section_is_partial(section);
    return is_partial;
}
