/* --dxt for Weir's trace, or for part of any: the walk over its calls, and their lines of text. */
#include "cli/dump_calls.h"

#include "cli/command.h"

#include <inttypes.h>
#include <stdlib.h>

#define COLUMNS                                                                                    \
    "# <CALL>\t<layer>\t<function>\t<within>\t<rank>\t<process>\t<thread>\t<name>\t<direction>"    \
    "\t<offset>\t<length>\t<start>\t<end>\n"

static void put_column(struct weir_text *text, const char *value)
{
    weir_text_put_string(text, "\t");
    if (value && *value)
        weir_text_put_column(text, value);
    else
        weir_text_put_string(text, "-");
}

/* A comment, so that scripts for Darshan's lines pass over it. */
static bool print_comment(struct weir_calls *calls, const struct weir_traced_call *call)
{
    struct weir_text *head = &calls->head;
    if (!head->count) {
        const struct weir_trace_thread *from = &calls->batch.from;
        weir_text_put_string(head, "# CALL");
        put_column(head, weir_trace_function_layer(calls->reader, call->function));
        put_column(head, weir_trace_function_name(calls->reader, call->function));
        put_column(head, weir_trace_function_name(calls->reader, call->enclosing));
        weir_text_print(head, "\t%" PRId64 "\t%" PRId64 "\t%" PRId64, from->rank, from->process,
                        from->thread);
        put_column(head, weir_log_find_name(calls->dump->log, call->object));
        put_column(head, weir_direction_word(call->direction));
        weir_text_put_string(head, "\t");
    }
    if (!calls->has_comments)
        weir_text_put_string(&calls->dump->out, "\n" COLUMNS);
    calls->has_comments = true;
    char *at = weir_dump_room(calls->dump, head->count + 4 * (size_t)WEIR_NUMBER_ROOM);
    if (!at || head->failed)
        return false;
    at = weir_put_signed(weir_put_chunks(at, head->items, head->count), call->offset);
    at = weir_put_signed(weir_put_string(at, "\t"), call->size);
    at = weir_put_fixed(weir_put_string(at, "\t"), (double)call->start / 1e9, 0, 7);
    at = weir_put_fixed(weir_put_string(at, "\t"), (double)call->end / 1e9, 0, 7);
    weir_text_end_at(&calls->dump->out, weir_put_string(at, "\n"));
    return true;
}

static bool print_event(const struct weir_dxt_record *record, bool is_first, int64_t segment,
                        const struct weir_trace_event *event, void *context,
                        struct weir_error *error)
{
    struct weir_calls *calls = context;
    struct weir_trace *trace = &calls->trace;
    if (is_first) {
        if (!trace->record || strcmp(trace->record->module, record->module) != 0)
            weir_dump_heading(calls->dump, record->module);
        trace->record = record;
        trace->striping = weir_calls_striping(calls, record->module, record->id);
        trace->is_posix = strcmp(record->module, "DXT_POSIX") == 0;
        trace->head.count = 0;
        weir_dxt_begin_record(trace, 0);
    }
    trace->events[0] = *event;
    trace->count = 1;
    trace->segment = segment;
    return trace->head.failed ? weir_dump_no_memory(calls->dump, error) : weir_dxt_print(trace);
}

static bool is_chosen(const struct weir_dump_request *request, const char *layer,
                      const char *dxt_module)
{
    return weir_dump_wants_module(request, layer) ||
           (dxt_module && weir_dump_wants_module(request, dxt_module));
}

static bool begins_alike(const struct weir_traced_call *a, const struct weir_traced_call *b)
{
    return a->function == b->function && a->enclosing == b->enclosing && a->object == b->object &&
           a->direction == b->direction && (a->size < 0) == (b->size < 0);
}

static bool take_batch(struct weir_calls *calls, const struct weir_dump_request *request,
                       struct weir_dxt *dxt, struct weir_error *error)
{
    for (size_t i = 0; i < calls->batch.count; i++) {
        const struct weir_traced_call *call = &calls->batch.calls[i];
        const char *module = weir_trace_dxt_module(calls->reader, call);
        if (i == 0 || !begins_alike(call, call - 1))
            calls->head.count = 0;
        if (!is_chosen(request, weir_trace_function_layer(calls->reader, call->function), module))
            continue;
        calls->has_printed = true;
        if (!(request->format != WEIR_DUMP_TEXT ? weir_calls_print_row(calls, call)
              : !module                         ? print_comment(calls, call)
                        : weir_dxt_add(dxt, calls->reader, &calls->batch.from, call, error)))
            return calls->head.failed ? weir_dump_no_memory(calls->dump, error) : false;
    }
    return true;
}

static void warn_of_stops(struct weir_calls *calls, const struct weir_dump_request *request)
{
    int64_t first = INT64_MAX;
    size_t count = 0;
    const struct weir_trace_thread *thread;
    for (size_t i = 0; (thread = weir_trace_thread_at(calls->reader, i)); i++) {
        if (thread->stop == WEIR_UNKNOWN ||
            (request->filter.rank != WEIR_ALL_RANKS && request->filter.rank != thread->rank))
            continue;
        count++;
        first = thread->stop < first ? thread->stop : first;
    }
    char problem[128];
    snprintf(problem, sizeof problem,
             "is incomplete: tracing stopped in %zu of the threads, first at %.6f s", count,
             (double)first / 1e9);
    if (count)
        weir_dump_warn(calls->dump, "trace", problem, request->chosen & WEIR_DUMP_INCOMPLETE);
}

static bool print_calls(struct weir_calls *calls, const struct weir_dump_request *request,
                        struct weir_dxt *dxt, struct weir_error *error)
{
    warn_of_stops(calls, request);
    enum weir_step step;
    while ((step = weir_trace_reader_next(calls->reader, &calls->batch, error)) == WEIR_STEP_ROW)
        if (!take_batch(calls, request, dxt, error))
            return false;
    if (step == WEIR_STEP_END && !calls->has_printed) {
        struct weir_error warning;
        weir_fail(&warning, "%s: no traced call matches", calls->dump->path);
        weir_command_failed(&warning);
    }
    return step == WEIR_STEP_END && weir_dxt_drain(dxt, print_event, calls, error);
}

bool weir_dump_calls(struct weir_dump *dump, const struct weir_dump_request *request,
                     struct weir_error *error)
{
    struct weir_calls calls = {.dump = dump, .trace.dump = dump};
    struct weir_dxt *dxt = weir_dxt_new(NULL, error);
    bool is_printed = dxt &&
                      (calls.reader = weir_trace_reader_open(dump->log, &request->filter, error)) &&
                      (calls.stripes = weir_stripes_new(dump->log, error)) &&
                      print_calls(&calls, request, dxt, error);
    weir_dxt_free(dxt);
    weir_stripes_free(calls.stripes);
    weir_trace_reader_close(calls.reader);
    free(calls.head.items);
    free(calls.tail.items);
    free(calls.trace.head.items);
    return is_printed;
}
