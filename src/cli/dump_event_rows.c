/* --dxt as CSV or JSON: a row for each event. */
#include "cli/dump_cells.h"
#include "cli/dump_trace.h"

void weir_dump_event_header(struct weir_dump *dump)
{
    weir_text_put_string(&dump->out, WEIR_ROW_KEYS
                         ",host,operation,segment,offset,length,start,end,thread,osts\n");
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
        if (trace->striping && weir_striping_put_targets(trace->striping, event, is_json ? "[" : "",
                                                         is_json ? "," : " ", out))
            weir_text_put_string(out, is_json ? "]}\n" : "\n");
        else
            weir_text_put_string(out, is_json ? "null}\n" : "\n");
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
