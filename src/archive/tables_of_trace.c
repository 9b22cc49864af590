/* The table `events`: the calls of Weir's trace or of Darshan's. */
#include "archive/rows.h"
#include "weir/trace.h"

static const struct weir_sql_column columns[] = {
    WEIR_INTEGER("rank", "The rank that called."),
    WEIR_INTEGER("process", "Its PROCESS_NUMBER."),
    WEIR_TEXT("thread", "Its thread's id."),
    WEIR_TEXT("host", "Its machine."),
    WEIR_TEXT("layer", "Such as POSIX or MPI-IO."),
    WEIR_TEXT("function", "What it called. Darshan's traces have only read and write."),
    WEIR_TEXT("within", "The function that this was called from."),
    WEIR_TEXT("operation", "read or write, if data moved."),
    WEIR_TEXT("id", "The record id of the file or other object."),
    WEIR_TEXT("name", "That object's name."),
    WEIR_INTEGER("offset", "Where in it the call began."),
    WEIR_INTEGER("length", "The bytes that moved."),
    WEIR_REAL("start_seconds", "When it began, since the job did."),
    WEIR_REAL("end_seconds", "When it ended."),
    {0},
};

static void put_call(struct weir_rows_out *out, const struct weir_trace_reader *reader,
                     const struct weir_trace_thread *from, const struct weir_traced_call *call)
{
    static const char *const operations[] = {"read", "write", NULL};
    weir_rows_count(out, from->rank);
    weir_rows_count(out, from->process);
    if (from->thread == WEIR_UNKNOWN)
        weir_rows_null(out);
    else
        weir_rows_id(out, (uint64_t)from->thread);
    weir_rows_text(out, from->host);
    weir_rows_text(out, weir_trace_function_layer(reader, call->function));
    weir_rows_text(out, weir_trace_function_name(reader, call->function));
    weir_rows_text(out, weir_trace_function_name(reader, call->enclosing));
    weir_rows_text(out, operations[call->direction]);
    if (call->object)
        weir_rows_id(out, call->object);
    else
        weir_rows_null(out);
    weir_rows_text(out, weir_rows_want(out, 1) ? weir_log_find_name(out->log, call->object) : NULL);
    struct weir_trace_event event = weir_dxt_event(call);
    weir_rows_count(out, event.offset);
    weir_rows_count(out, event.length);
    weir_rows_real(out, event.start);
    weir_rows_real(out, event.end);
}

static bool fill(struct weir_rows_out *out, struct weir_error *error)
{
    if (!weir_log_has_trace(out->log))
        return true;
    struct weir_trace_reader *reader = weir_trace_reader_open(out->log, NULL, error);
    struct weir_trace_batch batch;
    enum weir_step step = reader ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
    while (step == WEIR_STEP_ROW &&
           (step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW)
        for (size_t i = 0; step == WEIR_STEP_ROW && i < batch.count; i++) {
            put_call(out, reader, &batch.from, &batch.calls[i]);
            step = weir_rows_end(out, error) ? step : WEIR_STEP_FAILED;
        }
    weir_trace_reader_close(reader);
    return step == WEIR_STEP_END;
}

void weir_tables_of_trace(struct weir_tables *catalog)
{
    weir_tables_add_table(
        catalog, (struct weir_sql_table){"events", "Each call of a trace.", .fill = fill}, columns);
}
