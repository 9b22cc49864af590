/* A stream of the DXT records that Darshan would have written for Weir's own trace. */
#include "native.h"

#include "base/error.h"
#include "base/vector.h"
#include "model/schema.h"
#include "weir/trace.h"

enum { CLASS, MOUNTS };

struct traced_files {
    struct weir_ruby_stream stream;
    const struct weir_module *module;
    WEIR_VECTOR(struct weir_dxt_record) records;
    size_t place;
};

static void release(struct weir_ruby_stream *stream)
{
    free(((struct traced_files *)stream)->records.items);
}

static VALUE next(struct weir_ruby_stream *stream)
{
    struct traced_files *files = (struct traced_files *)stream;
    if (files->place == files->records.count)
        return Qnil;
    const struct weir_dxt_record *record = &files->records.items[files->place++];
    const union weir_value values[] = {
        [DXT_POSIX_HOSTNAME].text = record->host,
        [DXT_POSIX_WRITE_COUNT].integer = record->counts[WEIR_WRITE],
        [DXT_POSIX_READ_COUNT].integer = record->counts[WEIR_READ],
    };
    _Static_assert(sizeof values / sizeof *values == DXT_POSIX_COUNTERS, "a counter has no value");
    struct weir_ruby_row row = {files->module, record->id, record->rank,
                                WEIR_UNKNOWN,  values,     Qnil};
    return weir_ruby_record_new(stream->kept[CLASS], stream->log, stream->kept[MOUNTS], &row);
}

static bool take(const struct weir_dxt_record *record, bool is_first, int64_t segment,
                 const struct weir_trace_event *event, void *context, struct weir_error *error)
{
    (void)segment;
    (void)event;
    struct traced_files *files = context;
    if (!is_first)
        return true;
    struct weir_dxt_record *copy = weir_vector_add(&files->records, 1);
    if (!copy)
        return weir_fail_memory(error);
    *copy = *record;
    return true;
}

static bool regroup(struct traced_files *files, struct weir_trace_reader *reader,
                    struct weir_dxt *dxt, struct weir_error *error)
{
    struct weir_trace_batch batch;
    enum weir_step step;
    while ((step = weir_trace_reader_next(reader, &batch, error)) == WEIR_STEP_ROW)
        for (size_t i = 0; i < batch.count; i++)
            if (!weir_dxt_add(dxt, reader, &batch.from, &batch.calls[i], error))
                return false;
    return step == WEIR_STEP_END && weir_dxt_drain(dxt, take, files, error);
}

static VALUE log_dxt_records(VALUE log, VALUE is_posix, VALUE class, VALUE mounts)
{
    VALUE self = weir_ruby_stream_new(log, sizeof(struct traced_files), next, release);
    struct traced_files *files = RTYPEDDATA_DATA(self);
    files->module = &weir_modules[RB_TEST(is_posix) ? WEIR_DXT_POSIX : WEIR_DXT_MPIIO];
    files->stream.kept[CLASS] = class;
    files->stream.kept[MOUNTS] = mounts;
    struct weir_trace_filter filter = WEIR_WHOLE_TRACE;
    filter.layer = weir_modules[RB_TEST(is_posix) ? WEIR_POSIX : WEIR_MPIIO].name;
    struct weir_error error;
    struct weir_trace_reader *reader = weir_trace_reader_open(files->stream.log, &filter, &error);
    struct weir_dxt *dxt = reader ? weir_dxt_new(NULL, &error) : NULL;
    bool is_read = dxt && regroup(files, reader, dxt, &error);
    weir_dxt_free(dxt);
    weir_trace_reader_close(reader);
    if (!is_read)
        weir_ruby_raise(&error);
    return self;
}

void weir_ruby_define_dxt(VALUE log_class)
{
    rb_define_method(log_class, "dxt_records", log_dxt_records, 3);
}
