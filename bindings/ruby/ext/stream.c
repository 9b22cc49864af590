/* Weir::Native::Stream: the life of a reader of records, events or rows of a table. */
#include "native.h"

static VALUE stream_class;

void weir_ruby_stream_close(struct weir_ruby_stream *stream)
{
    if (!stream->log)
        return;
    stream->release(stream);
    LIST_REMOVE(stream, link);
    stream->log = NULL;
}

static void mark(void *data)
{
    const struct weir_ruby_stream *stream = data;
    for (size_t i = 0; i < sizeof stream->kept / sizeof *stream->kept; i++)
        rb_gc_mark(stream->kept[i]);
}

static void destroy(void *stream)
{
    weir_ruby_stream_close(stream);
    ruby_xfree(stream);
}

static const rb_data_type_t type = {
    .wrap_struct_name = "Weir::Native::Stream",
    .function = {.dmark = mark, .dfree = destroy},
    .flags = RUBY_TYPED_FREE_IMMEDIATELY,
};

VALUE weir_ruby_stream_new(VALUE log, size_t size, VALUE (*next)(struct weir_ruby_stream *),
                           void (*release)(struct weir_ruby_stream *))
{
    struct weir_ruby_log *handle = weir_ruby_log(log);
    VALUE self = rb_data_typed_object_zalloc(stream_class, size, &type);
    struct weir_ruby_stream *stream = RTYPEDDATA_DATA(self);
    *stream = (struct weir_ruby_stream){.next = next, .release = release, .log = handle->log};
    LIST_INSERT_HEAD(&handle->streams, stream, link);
    rb_iv_set(self, "log", log);
    return self;
}

static VALUE stream_next(VALUE self)
{
    struct weir_ruby_stream *stream = rb_check_typeddata(self, &type);
    if (!stream->log)
        weir_ruby_raise_closed();
    return stream->next(stream);
}

static VALUE stream_close(VALUE self)
{
    weir_ruby_stream_close(rb_check_typeddata(self, &type));
    return Qnil;
}

void weir_ruby_define_stream(VALUE native)
{
    rb_global_variable(&stream_class);
    stream_class = rb_define_class_under(native, "Stream", rb_cObject);
    rb_undef_alloc_func(stream_class);
    rb_define_method(stream_class, "next", stream_next, 0);
    rb_define_method(stream_class, "close", stream_close, 0);
}
