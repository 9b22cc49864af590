/* Weir::Event, and a stream of them from a trace. */
#include "native.h"

#include "weir/trace.h"

/* The stream keeps the members of the last event, most of which the next one shares. */
enum {
    LAYER,
    FUNCTION,
    WITHIN,
    NAME,
    ID_OF_NAME,
    HOST,
    RANK,
    PROCESS,
    THREAD,
    OPERATION,
    OFFSET,
    LENGTH,
    START,
    END,
    MEMBERS
};

static VALUE event_class, operations[WEIR_DIRECTIONS + 1];

struct events {
    struct weir_ruby_stream stream;
    struct weir_trace_reader *reader;
    struct weir_trace_batch batch;
    size_t place;
};

static void release(struct weir_ruby_stream *stream)
{
    weir_trace_reader_close(((struct events *)stream)->reader);
}

static VALUE shared_text(const char *text)
{
    return text && *text ? rb_str_to_interned_str(weir_ruby_text(text)) : Qnil;
}

static VALUE number(int64_t value)
{
    return value == WEIR_UNKNOWN ? Qnil : RB_LL2NUM(value);
}

static bool read_batch(struct events *events)
{
    struct weir_error error;
    struct weir_trace_batch batch;
    enum weir_step step = weir_trace_reader_next(events->reader, &batch, &error);
    if (step == WEIR_STEP_FAILED)
        weir_ruby_raise(&error);
    if (step == WEIR_STEP_END)
        return false;
    events->batch = batch;
    events->place = 0;
    VALUE *members = events->stream.kept;
    members[HOST] = shared_text(batch.from.host);
    members[RANK] = RB_LL2NUM(batch.from.rank);
    members[PROCESS] = number(batch.from.process);
    members[THREAD] =
        batch.from.thread == WEIR_UNKNOWN ? Qnil : RB_ULL2NUM((uint64_t)batch.from.thread);
    return true;
}

static VALUE next(struct weir_ruby_stream *stream)
{
    struct events *events = (struct events *)stream;
    if (events->place == events->batch.count && !read_batch(events))
        return Qnil;
    const struct weir_traced_call *call = &events->batch.calls[events->place];
    bool is_first = events->place == 0;
    VALUE *members = stream->kept;
    if (is_first || call->function != call[-1].function) {
        members[LAYER] = shared_text(weir_trace_function_layer(events->reader, call->function));
        members[FUNCTION] = shared_text(weir_trace_function_name(events->reader, call->function));
    }
    if (is_first || call->enclosing != call[-1].enclosing)
        members[WITHIN] = shared_text(weir_trace_function_name(events->reader, call->enclosing));
    if (is_first || call->object != call[-1].object) {
        members[NAME] = shared_text(weir_log_find_name(stream->log, call->object));
        members[ID_OF_NAME] = call->object ? RB_ULL2NUM(call->object) : Qnil;
    }
    members[OPERATION] = operations[call->direction];
    members[OFFSET] = number(call->offset);
    members[LENGTH] = number(call->size);
    members[START] = rb_float_new((double)call->start / 1e9);
    members[END] = rb_float_new((double)call->end / 1e9);
    VALUE event = rb_struct_alloc_noinit(event_class);
    for (int i = 0; i < MEMBERS; i++)
        rb_struct_aset(event, RB_INT2FIX(i), members[i]);
    events->place++;
    return event;
}

static VALUE log_events(VALUE log, VALUE rank, VALUE layer, VALUE from, VALUE to)
{
    struct weir_trace_filter filter = {weir_trace_time(rb_num2dbl(from)),
                                       weir_trace_time(rb_num2dbl(to)),
                                       RB_NIL_P(rank) ? WEIR_ALL_RANKS : RB_NUM2LL(rank), NULL};
    if (!RB_NIL_P(layer))
        filter.layer = rb_string_value_cstr(&layer);
    VALUE self = weir_ruby_stream_new(log, sizeof(struct events), next, release);
    struct events *events = RTYPEDDATA_DATA(self);
    struct weir_error error;
    events->reader = weir_trace_reader_open(events->stream.log, &filter, &error);
    RB_GC_GUARD(layer);
    if (!events->reader)
        weir_ruby_raise(&error);
    return self;
}

/* The layer of each function that the trace knows, and whether calls are missing. */
static VALUE log_trace_facts(VALUE log)
{
    VALUE self = log_events(log, Qnil, Qnil, RB_INT2FIX(0), RB_INT2FIX(0)), layers = rb_ary_new();
    struct events *events = RTYPEDDATA_DATA(self);
    for (int32_t i = 0; weir_trace_function_layer(events->reader, i); i++)
        rb_ary_push(layers, weir_ruby_text(weir_trace_function_layer(events->reader, i)));
    bool is_partial = weir_trace_is_partial(events->reader);
    weir_ruby_stream_close(&events->stream);
    RB_GC_GUARD(self);
    return rb_assoc_new(layers, is_partial ? Qtrue : Qfalse);
}

void weir_ruby_define_events(VALUE weir, VALUE log_class)
{
    operations[WEIR_READ] = weir_ruby_symbol("read");
    operations[WEIR_WRITE] = weir_ruby_symbol("write");
    operations[WEIR_DIRECTIONS] = Qnil;
    for (int i = 0; i < WEIR_DIRECTIONS; i++)
        rb_global_variable(&operations[i]);
    rb_global_variable(&event_class);
    event_class = rb_struct_define_under(weir, "Event", "layer", "function", "within", "name", "id",
                                         "host", "rank", "process", "thread", "operation", "offset",
                                         "length", "start", "end", NULL);
    rb_define_method(log_class, "events", log_events, 4);
    rb_define_method(log_class, "trace_facts", log_trace_facts, 0);
}
