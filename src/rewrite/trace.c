/* Copies Weir's trace: into the new trailer, or else as Darshan's DXT modules. */
#include "log/trace_reader.h"
#include "log/trace_writer.h"
#include "rewrite/rewrite.h"

#include <stdlib.h>

/* An object that has records got its id with them. Any other is hidden as a path is. */
static uint64_t new_id(struct weir_copy *copy, uint64_t id)
{
    return weir_copy_name(copy, id, &weir_modules[WEIR_POSIX]);
}

static int64_t moved(int64_t number, int64_t by)
{
    return number < 0 ? number : __builtin_add_overflow(number, by, &number) ? INT64_MAX : number;
}

/* Returns the number of the first, which the rest follow. */
static size_t copy_threads(struct weir_copy *copy, const struct weir_trace_reader *reader,
                           struct weir_trace_writer *trace, int64_t delay)
{
    size_t stream = 0;
    for (size_t i = 0; i < reader->threads.count; i++) {
        const struct weir_trace_thread *thread = &reader->threads.items[i];
        stream = weir_trace_writer_stream(
            trace, copy->rewrite->disguise
                       ? weir_disguise_label(copy->rewrite->disguise, thread->thread)
                       : thread->thread);
        weir_trace_writer_place(trace, stream, moved(thread->process, copy->first_process),
                                moved(thread->rank, copy->input->first_rank));
        if (thread->stop != WEIR_UNKNOWN)
            weir_trace_writer_stop(trace, stream, moved(thread->stop, delay));
    }
    return stream + 1 - reader->threads.count;
}

static bool copy_calls(struct weir_copy *copy, struct weir_trace_reader *reader,
                       struct weir_error *error)
{
    struct weir_trace_writer *trace =
        weir_writer_trace(copy->rewrite->writer, copy->rewrite->folder, error);
    int32_t *functions = trace ? calloc(reader->functions.count, sizeof *functions) : NULL;
    if (!functions)
        return weir_fail_memory(error);
    for (int32_t i = 0; i < (int32_t)reader->own_functions; i++)
        functions[i] = weir_trace_writer_function(trace, weir_trace_function_name(reader, i),
                                                  weir_trace_function_layer(reader, i));
    int64_t delay = weir_trace_time(copy->input->delay);
    size_t first_stream = copy_threads(copy, reader, trace, delay);
    struct weir_trace_batch batch;
    enum weir_step step;
    while ((step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW) {
        for (struct weir_traced_call *call = reader->batch; call < batch.calls + batch.count;
             call++) {
            call->start = moved(call->start, delay);
            call->end = moved(call->end, delay);
            call->object = call->object ? new_id(copy, call->object) : 0;
            call->function = functions[call->function];
            call->enclosing = call->enclosing < 0 ? WEIR_UNKNOWN : functions[call->enclosing];
        }
        weir_trace_writer_add(trace, first_stream + reader->stream, batch.calls, batch.count);
    }
    free(functions);
    return step == WEIR_STEP_END && weir_trace_writer_flush(trace, error);
}

struct conversion {
    struct weir_copy *copy;
    bool has_stopped;
};

static bool write_event(const struct weir_dxt_record *record, bool is_first, int64_t segment,
                        const struct weir_trace_event *event, void *context,
                        struct weir_error *error)
{
    (void)segment, (void)error;
    const struct conversion *conversion = context;
    struct weir_copy *copy = conversion->copy;
    if (is_first)
        weir_writer_begin_dxt(copy->rewrite->writer, record, new_id(copy, record->id),
                              conversion->has_stopped);
    weir_writer_add_events(copy->rewrite->writer, event, 1);
    return true;
}

static bool gather_events(struct weir_copy *copy, struct weir_trace_reader *reader,
                          struct weir_dxt *dxt, struct weir_error *error)
{
    struct weir_trace_batch batch;
    enum weir_step step;
    bool has_others = false;
    while ((step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW)
        for (size_t i = 0; i < batch.count; i++) {
            has_others |= !weir_trace_dxt_module(reader, &batch.calls[i]);
            if (!weir_dxt_add(dxt, reader, &batch.from, &batch.calls[i], error))
                return false;
        }
    weir_rewrite_note(copy->rewrite,
                      has_others ? "left out the trace's threads, and its calls other than reads "
                                   "and writes of POSIX and MPI-IO; --perfetto keeps them"
                                 : "left out the trace's threads; --perfetto keeps them");
    return step == WEIR_STEP_END;
}

/* Only a conversion drops the trailer, and with one input no rank or time moves. */
static bool convert_calls(struct weir_copy *copy, struct weir_trace_reader *reader,
                          struct weir_error *error)
{
    struct weir_dxt *dxt = weir_dxt_new(copy->rewrite->folder, error);
    struct conversion conversion = {.copy = copy};
    for (size_t i = 0; i < reader->threads.count; i++)
        conversion.has_stopped |= reader->threads.items[i].stop != WEIR_UNKNOWN;
    bool is_done = dxt && gather_events(copy, reader, dxt, error) &&
                   weir_dxt_drain(dxt, write_event, &conversion, error);
    weir_dxt_free(dxt);
    return is_done;
}

bool weir_copy_trace(struct weir_copy *copy, struct weir_error *error)
{
    if (!weir_log_has_own_trace(copy->log))
        return true;
    struct weir_trace_reader *reader = weir_trace_reader_open_own(copy->log, error);
    bool is_copied =
        reader && (copy->rewrite->keeps_trailer ? copy_calls : convert_calls)(copy, reader, error);
    weir_trace_reader_close(reader);
    return is_copied;
}
