/* Fills batches of calls: from Weir's row groups, and then from Darshan's DXT modules. */
#include "log/trace_reader.h"

#include <math.h>

#define LAST_TICK (INT64_MAX / WEIR_TRACE_TICK)

int64_t weir_trace_time(double seconds)
{
    return !(seconds > 0) ? 0 : seconds < 9e9 ? llround(seconds * 1e9) : INT64_MAX;
}

static enum weir_step damaged(const struct weir_trace_reader *reader, const char *cause,
                              struct weir_error *error)
{
    weir_trailer_damaged(&reader->log->trailer, cause, error);
    return WEIR_STEP_FAILED;
}

/* Goes to the next group that the filter touches, without reading those between. */
static enum weir_step find_group(struct weir_trace_reader *reader, struct weir_error *error)
{
    for (union weir_value group[WEIR_GROUP_COLUMNS];; weir_table_reader_skip(reader->calls)) {
        enum weir_step step = weir_table_reader_next(reader->groups, group, error);
        uint64_t rows;
        bool has_group = weir_table_reader_peek(reader->calls, &rows);
        if (step == WEIR_STEP_FAILED || (step == WEIR_STEP_END && !has_group))
            return step;
        if (step == WEIR_STEP_END || !has_group || !rows ||
            (uint64_t)group[WEIR_GROUP_STREAM].integer >= reader->threads.count)
            return damaged(reader, "the trace does not match its index", error);
        reader->stream = (size_t)group[WEIR_GROUP_STREAM].integer;
        if (weir_trace_wants_rank(reader, reader->threads.items[reader->stream].rank) &&
            weir_trace_wants_time(reader, group[WEIR_GROUP_START].integer,
                                  group[WEIR_GROUP_END].integer) &&
            reader->wanted_layers & (uint64_t)group[WEIR_GROUP_LAYERS].integer) {
            reader->rows_left = rows;
            reader->past = (struct weir_trace_past){0};
            return WEIR_STEP_ROW;
        }
    }
}

static bool decode(struct weir_trace_reader *reader, const union weir_value *values,
                   struct weir_traced_call *call)
{
    uint64_t row[WEIR_CALL_COLUMNS];
    memcpy(row, values, sizeof row);
    uint64_t start = reader->past.end + row[WEIR_CALL_GAP], end = start + row[WEIR_CALL_DURATION];
    if (row[WEIR_CALL_FUNCTION] >= reader->own_functions ||
        row[WEIR_CALL_ENCLOSING] + 1 > reader->own_functions ||
        row[WEIR_CALL_DIRECTION] > WEIR_DIRECTIONS || start > end || end > LAST_TICK)
        return false;
    struct weir_trace_habit *habit = &reader->past.habits[(uint8_t)row[WEIR_CALL_FUNCTION]];
    *call = (struct weir_traced_call){
        .start = (int64_t)start * WEIR_TRACE_TICK,
        .end = (int64_t)end * WEIR_TRACE_TICK,
        .offset = (int64_t)(habit->next_offset + row[WEIR_CALL_OFFSET]),
        .size = (int64_t)(habit->size + row[WEIR_CALL_SIZE]),
        .object = habit->object + row[WEIR_CALL_OBJECT],
        .function = (int32_t)row[WEIR_CALL_FUNCTION],
        .enclosing = (int32_t)row[WEIR_CALL_ENCLOSING],
        .direction = (enum weir_direction)row[WEIR_CALL_DIRECTION],
    };
    *habit = weir_trace_habit_after(call);
    reader->past.end = end;
    return true;
}

/* Keeps the call that was just put after the batch's last, if it passes the filter. */
static void sift(const struct weir_trace_reader *reader, struct weir_trace_batch *batch)
{
    const struct weir_traced_call *call = &reader->batch[batch->count];
    batch->count += reader->functions.items[call->function].is_wanted &&
                    weir_trace_wants_time(reader, call->start, call->end);
}

/* This and step_dxt may give an empty batch. */
static enum weir_step step_own(struct weir_trace_reader *reader, struct weir_trace_batch *batch,
                               struct weir_error *error)
{
    enum weir_step step = reader->rows_left ? WEIR_STEP_ROW : find_group(reader, error);
    if (step != WEIR_STEP_ROW)
        return step;
    batch->from = reader->threads.items[reader->stream];
    for (; reader->rows_left && batch->count < WEIR_TRACE_BATCH; reader->rows_left--) {
        union weir_value row[WEIR_CALL_COLUMNS];
        if (weir_table_reader_next(reader->calls, row, error) != WEIR_STEP_ROW)
            return WEIR_STEP_FAILED;
        if (!decode(reader, row, &reader->batch[batch->count]))
            return damaged(reader, "a traced call makes no sense", error);
        sift(reader, batch);
    }
    return WEIR_STEP_ROW;
}

static int32_t dxt_function(const struct weir_trace_reader *reader, enum weir_direction direction)
{
    return (int32_t)reader->own_functions + reader->dxt_layer * WEIR_DIRECTIONS + (int)direction;
}

/* Reads more events, or else moves on by a row or a module. */
static bool advance_dxt(struct weir_trace_reader *reader, struct weir_error *error)
{
    reader->next_event = 0;
    reader->event_count = reader->has_row ? WEIR_TRACE_BATCH : 0;
    if (reader->has_row) {
        bool is_read = weir_cursor_events(reader->row, reader->events, &reader->event_count, error);
        reader->has_row = reader->event_count > 0;
        return is_read;
    }
    const struct weir_section *section =
        weir_log_find_section(reader->log, weir_dxt_layers[reader->dxt_layer].module->name);
    if (!reader->row && section && weir_section_size(section) &&
        reader->functions.items[dxt_function(reader, WEIR_READ)].is_wanted &&
        !(reader->row = weir_cursor_open(section, WEIR_RECORDS, error)))
        return false;
    enum weir_step step = reader->row ? weir_cursor_next(reader->row, error) : WEIR_STEP_END;
    reader->has_row =
        step == WEIR_STEP_ROW && weir_trace_wants_rank(reader, weir_cursor_rank(reader->row));
    if (step == WEIR_STEP_END) {
        weir_cursor_close(reader->row);
        reader->row = NULL;
        reader->dxt_layer++;
    }
    return step != WEIR_STEP_FAILED;
}

static enum weir_step step_dxt(struct weir_trace_reader *reader, struct weir_trace_batch *batch,
                               struct weir_error *error)
{
    if (reader->dxt_layer == WEIR_DXT_LAYERS)
        return WEIR_STEP_END;
    if (reader->next_event == reader->event_count)
        return advance_dxt(reader, error) ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
    batch->from = (struct weir_trace_thread){
        .rank = weir_cursor_rank(reader->row),
        .process = WEIR_UNKNOWN,
        .thread = reader->events[reader->next_event].thread,
        .stop = WEIR_UNKNOWN,
        .host = weir_cursor_values(reader->row)[DXT_POSIX_HOSTNAME].text,
    };
    for (; reader->next_event < reader->event_count; reader->next_event++) {
        const struct weir_trace_event *event = &reader->events[reader->next_event];
        if (event->thread != batch->from.thread)
            break;
        reader->batch[batch->count] = (struct weir_traced_call){
            .start = weir_trace_time(event->start),
            .end = weir_trace_time(fmax(event->start, event->end)),
            .offset = event->offset,
            .size = event->length,
            .object = weir_cursor_id(reader->row),
            .function = dxt_function(reader, event->direction),
            .enclosing = WEIR_UNKNOWN,
            .direction = event->direction,
        };
        sift(reader, batch);
    }
    return WEIR_STEP_ROW;
}

/* A failure is final, so that going on past it can never look like a sound end. */
enum weir_step weir_trace_reader_next(struct weir_trace_reader *reader,
                                      struct weir_trace_batch *batch, struct weir_error *error)
{
    *batch = (struct weir_trace_batch){.calls = reader->batch};
    while (reader->step == WEIR_STEP_ROW && !batch->count) {
        reader->step = step_own(reader, batch, &reader->failure);
        if (reader->step == WEIR_STEP_END)
            reader->step = step_dxt(reader, batch, &reader->failure);
    }
    if (reader->step == WEIR_STEP_FAILED)
        *error = reader->failure;
    return reader->step;
}
