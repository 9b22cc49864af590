/* Streams the events of a trace to a printer, in batches. */
#include "cli/dump_trace.h"

#include "base/error.h"

#include "base/index.h"

#include <stdlib.h>

enum { BATCH = sizeof((struct weir_trace *)0)->events / sizeof(struct weir_trace_event) };
enum { MOST_THREADS = 1 << 19 };

static bool print_row(struct weir_trace *trace, struct weir_cursor *row,
                      const struct weir_trace_printer *printer, struct weir_error *error)
{
    int64_t printed[WEIR_DIRECTIONS] = {0};
    for (bool is_first = true;; is_first = false) {
        trace->count = BATCH;
        if (!weir_cursor_events(row, trace->events, &trace->count, error) ||
            (is_first && !printer->begin_row(trace, error)))
            return false;
        if (trace->head.failed)
            return weir_dump_no_memory(trace->dump, error);
        if (!trace->count)
            return weir_dump_spill(trace->dump);
        trace->segment = printed[trace->events[0].direction];
        printed[trace->events[0].direction] += (int64_t)trace->count;
        if (!printer->print_batch(trace))
            return false;
    }
}

bool weir_trace_print(struct weir_dump *dump, const struct weir_section *section,
                      const struct weir_trace_printer *printer, struct weir_error *error)
{
    /* Only POSIX's offsets are those of the file. */
    bool is_posix = strcmp(weir_section_name(section), "DXT_POSIX") == 0;
    struct weir_stripes *stripes = is_posix ? weir_stripes_new(dump->log, error) : NULL;
    struct weir_cursor *row =
        stripes || !is_posix ? weir_cursor_open(section, WEIR_RECORDS, error) : NULL;
    struct weir_dxt_record record = {.module = weir_section_name(section)};
    const struct weir_module *module = weir_section_module(section);
    struct weir_trace trace = {
        .dump = dump, .section = section, .row = row, .record = &record, .is_posix = is_posix};
    enum weir_step step = WEIR_STEP_FAILED;
    while (row && (step = weir_cursor_next(row, error)) == WEIR_STEP_ROW) {
        record.id = weir_cursor_id(row);
        record.rank = weir_cursor_rank(row);
        record.counts[WEIR_READ] = weir_dump_value(module, row, "DXT_READ_COUNT").integer;
        record.counts[WEIR_WRITE] = weir_dump_value(module, row, "DXT_WRITE_COUNT").integer;
        snprintf(record.host, sizeof record.host, "%s",
                 weir_dump_value(module, row, "DXT_HOSTNAME").text);
        trace.row_number++;
        trace.striping = stripes ? weir_stripes_find(stripes, weir_cursor_id(row)) : NULL;
        trace.head.count = 0;
        if (!print_row(&trace, row, printer, error))
            break;
    }
    free(trace.head.items);
    weir_cursor_close(trace.scout);
    weir_cursor_close(row);
    weir_stripes_free(stripes);
    return step == WEIR_STEP_END;
}

static bool gather_threads(struct weir_trace *trace, struct weir_index *threads,
                           struct weir_error *error)
{
    struct weir_trace_event events[BATCH];
    for (size_t count = BATCH; count;) {
        count = BATCH;
        if (!weir_cursor_events(trace->scout, events, &count, error))
            return false;
        for (size_t i = 0; i < count; i++)
            if ((i == 0 || events[i].thread != events[i - 1].thread) &&
                weir_index_add(threads, (uint64_t)events[i].thread) == WEIR_ABSENT)
                return weir_dump_no_memory(trace->dump, error);
        if (threads->count > MOST_THREADS)
            return weir_fail(error, "%s: a trace has more than the limit of %d threads in a rank",
                             trace->dump->path, MOST_THREADS);
    }
    return true;
}

bool weir_trace_count_threads(struct weir_trace *trace, size_t *count, struct weir_error *error)
{
    if (!trace->scout && !(trace->scout = weir_cursor_open(trace->section, WEIR_RECORDS, error)))
        return false;
    for (; trace->scout_row_number < trace->row_number; trace->scout_row_number++)
        if (weir_cursor_next(trace->scout, error) == WEIR_STEP_FAILED)
            return false;
    struct weir_index threads = {0};
    bool is_read = gather_threads(trace, &threads, error);
    *count = threads.count;
    weir_index_free(&threads);
    return is_read;
}
