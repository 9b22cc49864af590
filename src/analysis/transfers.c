/* Streams a trace, and keeps the reads and writes of the file layers. */
#include "analysis/transfers.h"

static bool visit_batch(const struct weir_trace_reader *reader,
                        const struct weir_trace_batch *batch, const struct weir_marks *marks,
                        weir_transfer_visitor *visit, void *context, struct weir_error *error)
{
    struct weir_transfer transfer = {WEIR_LAYERS,
                                     .rank = batch->from.rank > 0 ? batch->from.rank : 0};
    int32_t function = WEIR_UNKNOWN;
    for (size_t i = 0; i < batch->count; i++) {
        const struct weir_traced_call *call = transfer.call = &batch->calls[i];
        if (call->direction == WEIR_DIRECTIONS || call->size <= 0 || call->start < 0)
            continue;
        if (call->function != function)
            transfer.layer =
                weir_layer_named(weir_trace_function_layer(reader, function = call->function));
        transfer.start = (double)call->start * 1e-9;
        transfer.end = call->end > call->start ? (double)call->end * 1e-9 : transfer.start;
        if (transfer.layer < WEIR_LAYER_META &&
            !(weir_marks_get(marks, call->object) & WEIR_MARK_LEFT_OUT) &&
            !visit(&transfer, context, error))
            return false;
    }
    return true;
}

bool weir_transfers_visit(const struct weir_log *log, weir_transfer_visitor *visit, void *context,
                          struct weir_error *error)
{
    if (!weir_log_has_trace(log))
        return true;
    struct weir_trace_reader *reader = weir_trace_reader_open(log, NULL, error);
    if (!reader)
        return false;
    struct weir_trace_batch batch;
    struct weir_marks marks = {0};
    enum weir_step step = WEIR_STEP_ROW;
    bool is_going = weir_marks_read(log, &marks, error);
    while (is_going && (step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW)
        is_going = visit_batch(reader, &batch, &marks, visit, context, error);
    weir_marks_free(&marks);
    weir_trace_reader_close(reader);
    return step == WEIR_STEP_END;
}
