/* --dxt as CSV or JSON: a row for each event. */
#include "cli/dump_calls.h"
#include "cli/dump_cells.h"

void weir_dump_event_header(struct weir_dump *dump)
{
    weir_text_put_string(&dump->out, WEIR_ROW_KEYS
                         ",host,operation,segment,offset,length,start,end,thread,osts");
    weir_text_put_string(&dump->out, dump->has_calls ? ",process,function,within\n" : "\n");
}

static bool begin_row(struct weir_trace *trace, struct weir_error *error)
{
    (void)error;
    bool is_json = trace->dump->format == WEIR_DUMP_JSON;
    const struct weir_module *module = weir_section_module(trace->section);
    weir_cells_begin_row(trace->dump, trace->section, trace->row, &trace->head);
    weir_text_put_string(&trace->head, WEIR_KEY(is_json, "host"));
    weir_cells_put_text(&trace->head, is_json,
                        weir_dump_value(module, trace->row, "DXT_HOSTNAME").text);
    weir_text_put_string(&trace->head, WEIR_KEY(is_json, "operation"));
    return true;
}

/* From the offset to the targets. `at` is the end of `out`, which has room for the numbers. */
__attribute__((always_inline)) static inline void put_event(struct weir_text *out, char *at,
                                                            bool is_json,
                                                            const struct weir_trace_event *event,
                                                            const struct weir_striping *striping)
{
    at = weir_put_string(at, WEIR_KEY(is_json, "offset"));
    at = weir_put_integer_cell(at, is_json, event->offset);
    at = weir_put_string(at, WEIR_KEY(is_json, "length"));
    at = weir_put_integer_cell(at, is_json, event->length);
    at = weir_put_string(at, WEIR_KEY(is_json, "start"));
    at = weir_put_real_cell(at, is_json, event->start);
    at = weir_put_string(at, WEIR_KEY(is_json, "end"));
    at = weir_put_real_cell(at, is_json, event->end);
    at = weir_put_string(at, WEIR_KEY(is_json, "thread"));
    at = event->thread == WEIR_UNKNOWN ? weir_put_unknown(at, is_json)
                                       : weir_put_id_cell(at, is_json, (uint64_t)event->thread);
    weir_text_end_at(out, weir_put_string(at, WEIR_KEY(is_json, "osts")));
    if (striping &&
        weir_striping_put_targets(striping, event, is_json ? "[" : "", is_json ? "," : " ", out))
        weir_text_put_string(out, is_json ? "]" : "");
    else
        weir_text_put_string(out, is_json ? "null" : "");
}

/* Inlined for each format, so that its keys are constants. */
__attribute__((always_inline)) static inline bool print_events(struct weir_trace *trace,
                                                               bool is_json)
{
    struct weir_text *out = &trace->dump->out;
    for (size_t i = 0; i < trace->count; i++) {
        const struct weir_trace_event *event = &trace->events[i];
        char *at = weir_dump_room(trace->dump, trace->head.count + 3 * (size_t)WEIR_NUMBER_ROOM);
        if (!at)
            return false;
        at = weir_put_chunks(at, trace->head.items, trace->head.count);
        at = event->direction == WEIR_WRITE ? weir_put_string(at, is_json ? "\"write\"" : "write")
                                            : weir_put_string(at, is_json ? "\"read\"" : "read");
        at = weir_put_string(at, WEIR_KEY(is_json, "segment"));
        at = weir_put_signed(at, trace->segment + (int64_t)i);
        put_event(out, at, is_json, event, trace->striping);
        weir_text_put_string(out, is_json ? "}\n" : "\n");
    }
    return true;
}

static bool print_batch(struct weir_trace *trace)
{
    return trace->dump->format == WEIR_DUMP_JSON ? print_events(trace, true)
                                                 : print_events(trace, false);
}

bool weir_dump_event_rows(struct weir_dump *dump, const struct weir_section *section,
                          struct weir_error *error)
{
    static const struct weir_trace_printer printer = {begin_row, print_batch};
    return weir_trace_print(dump, section, &printer, error);
}

static void begin_calls(struct weir_calls *calls, const struct weir_traced_call *call,
                        const char *dxt_module)
{
    bool is_json = calls->dump->format == WEIR_DUMP_JSON;
    const struct weir_trace_thread *from = &calls->batch.from;
    struct weir_text *head = &calls->head, *tail = &calls->tail;
    const char *module =
        dxt_module ? dxt_module : weir_trace_function_layer(calls->reader, call->function);
    const struct weir_section *dxt =
        dxt_module ? weir_log_find_section(calls->dump->log, module) : NULL;
    weir_cells_begin(calls->dump, module, from->rank, call->object,
                     from->stop != WEIR_UNKNOWN || (dxt && weir_section_is_partial(dxt)), head);
    weir_text_put_string(head, WEIR_KEY(is_json, "host"));
    weir_cells_put_text(head, is_json, from->host);
    weir_text_put_string(head, WEIR_KEY(is_json, "operation"));
    weir_cells_put_text(head, is_json, weir_direction_word(call->direction));
    weir_text_put_string(head, is_json ? ",\"segment\":null" : ",");
    tail->count = 0;
    weir_text_put_string(tail, WEIR_KEY(is_json, "process"));
    char *at = weir_text_room(tail, WEIR_NUMBER_ROOM);
    if (at)
        weir_text_end_at(tail, weir_put_integer_cell(at, is_json, from->process));
    weir_text_put_string(tail, WEIR_KEY(is_json, "function"));
    weir_cells_put_text(tail, is_json, weir_trace_function_name(calls->reader, call->function));
    weir_text_put_string(tail, WEIR_KEY(is_json, "within"));
    weir_cells_put_text(tail, is_json, weir_trace_function_name(calls->reader, call->enclosing));
    weir_text_put_string(tail, is_json ? "}\n" : "\n");
    head->failed |= tail->failed;
}

bool weir_calls_print_row(struct weir_calls *calls, const struct weir_traced_call *call)
{
    struct weir_dump *dump = calls->dump;
    const char *dxt_module = weir_trace_dxt_module(calls->reader, call);
    if (!calls->head.count)
        begin_calls(calls, call, dxt_module);
    char *at = weir_dump_room(dump, calls->head.count + 3 * (size_t)WEIR_NUMBER_ROOM);
    if (!at || calls->head.failed)
        return false;
    struct weir_trace_event event = weir_dxt_event(call);
    event.thread = calls->batch.from.thread;
    put_event(&dump->out, weir_put_chunks(at, calls->head.items, calls->head.count),
              dump->format == WEIR_DUMP_JSON, &event,
              weir_calls_striping(calls, dxt_module, call->object));
    weir_text_put(&dump->out, calls->tail.items, calls->tail.count);
    return true;
}
