/* The extension's entry point, its errors and text, and the schema. */
#include "native.h"

#include "log/darshan.h"
#include "model/schema.h"
#include "weir/format.h"

#include <ruby/encoding.h>

static VALUE error_class, closed_class;

void weir_ruby_raise(const struct weir_error *error)
{
    char text[sizeof error->message * WEIR_ESCAPE_GROWTH];
    weir_escape(error->message, WEIR_ESCAPE_LINE, text, sizeof text);
    rb_exc_raise(rb_exc_new_str(error_class, rb_utf8_str_new_cstr(text)));
}

void weir_ruby_raise_closed(void)
{
    rb_raise(closed_class, "the log is closed");
}

/* A regular expression raises on broken UTF-8, but not on binary. */
VALUE weir_ruby_text(const char *text)
{
    if (!text)
        return Qnil;
    VALUE string = rb_utf8_str_new_cstr(text);
    if (rb_enc_str_coderange(string) == RUBY_ENC_CODERANGE_BROKEN)
        rb_enc_associate(string, rb_ascii8bit_encoding());
    return string;
}

VALUE weir_ruby_symbol(const char *name)
{
    return rb_id2sym(rb_intern(name));
}

/* For each module: its name, those of its counters, and whether it is a trace. */
static VALUE schema(VALUE self)
{
    (void)self;
    VALUE modules = rb_ary_new();
    for (const struct weir_module *each = weir_modules; each < weir_modules + WEIR_MODULES;
         each++) {
        VALUE counters = rb_ary_new();
        for (int i = 0; i < weir_counter_count(each); i++)
            rb_ary_push(counters, weir_ruby_text(weir_counter_name(each, i)));
        VALUE fields[] = {weir_ruby_text(each->name), counters,
                          each->shape == WEIR_SHAPE_TRACE ? Qtrue : Qfalse};
        rb_ary_push(modules, rb_ary_new_from_values(sizeof fields / sizeof *fields, fields));
    }
    return modules;
}

/* Those that can be traced. */
static VALUE layers(VALUE self)
{
    (void)self;
    VALUE names = rb_ary_new();
#define WEIR_LAYER(symbol, spellings, name) rb_ary_push(names, weir_ruby_text(name));
#include "model/layers.def"
#undef WEIR_LAYER
    return names;
}

RUBY_FUNC_EXPORTED void Init_native(void)
{
    VALUE weir = rb_define_module("Weir"), native = rb_define_module_under(weir, "Native");
    rb_global_variable(&error_class);
    rb_global_variable(&closed_class);
    error_class = rb_define_class_under(weir, "Error", rb_eStandardError);
    closed_class = rb_define_class_under(weir, "ClosedError", error_class);
    rb_define_const(weir, "LOG_VERSION", rb_obj_freeze(weir_ruby_text(WEIR_DARSHAN_VERSION)));
    rb_define_singleton_method(native, "schema", schema, 0);
    rb_define_singleton_method(native, "layers", layers, 0);

    VALUE log_class = weir_ruby_define_log(native);
    weir_ruby_define_stream(native);
    weir_ruby_define_record(weir);
    weir_ruby_define_rows(log_class);
    weir_ruby_define_dxt(log_class);
    weir_ruby_define_events(weir, log_class);
    weir_ruby_define_analysis(native, log_class);
}
