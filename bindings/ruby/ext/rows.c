/* A stream of a section's records. */
#include "native.h"

enum { CLASS, MOUNTS };

struct rows {
    struct weir_ruby_stream stream;
    const struct weir_module *module;
    struct weir_cursor *cursor;
    bool lacks_sync_times;
    union weir_value masked[];
};

static void release(struct weir_ruby_stream *stream)
{
    weir_cursor_close(((struct rows *)stream)->cursor);
}

static VALUE lists_of(const struct rows *rows)
{
    VALUE lists = weir_list_name(rows->module, 0) ? rb_hash_new() : Qnil;
    for (int i = 0; weir_list_name(rows->module, i); i++) {
        size_t length;
        const int64_t *items = weir_cursor_list(rows->cursor, i, &length);
        VALUE list = rb_ary_new_capa((long)length);
        for (size_t j = 0; j < length; j++)
            rb_ary_push(list, RB_LL2NUM(items[j]));
        rb_hash_aset(lists, weir_ruby_symbol(weir_list_name(rows->module, i)), list);
    }
    return lists;
}

/* Times that AutoPerf never measured are stored as zeros. */
static const union weir_value *values_of(struct rows *rows)
{
    const union weir_value *values = weir_cursor_values(rows->cursor);
    if (!rows->lacks_sync_times)
        return values;
    for (int i = 0; i < weir_counter_count(rows->module); i++)
        rows->masked[i] = weir_counter_is_measured(true, weir_counter_name(rows->module, i))
                              ? values[i]
                              : (union weir_value){.real = WEIR_UNKNOWN};
    return rows->masked;
}

static VALUE next(struct weir_ruby_stream *stream)
{
    struct rows *rows = (struct rows *)stream;
    struct weir_error error;
    enum weir_step step = weir_cursor_next(rows->cursor, &error);
    if (step == WEIR_STEP_FAILED)
        weir_ruby_raise(&error);
    if (step == WEIR_STEP_END)
        return Qnil;
    struct weir_ruby_row row = {rows->module,
                                weir_cursor_id(rows->cursor),
                                weir_cursor_rank(rows->cursor),
                                weir_cursor_process(rows->cursor),
                                values_of(rows),
                                lists_of(rows)};
    return weir_ruby_record_new(stream->kept[CLASS], stream->log, stream->kept[MOUNTS], &row);
}

static bool has_sync_times(const struct weir_module *module)
{
    for (int i = 0; i < weir_counter_count(module); i++)
        if (!weir_counter_is_measured(true, weir_counter_name(module, i)))
            return true;
    return false;
}

static VALUE log_records(VALUE log, VALUE place, VALUE is_detail, VALUE class, VALUE mounts)
{
    size_t number = RB_NUM2SIZE(place);
    const struct weir_section *section = weir_log_section(weir_ruby_log(log)->log, number);
    if (!section)
        rb_raise(rb_eIndexError, "no such section");
    const struct weir_module *module = weir_section_module(section);
    size_t count = module ? (size_t)weir_counter_count(module) : 0;
    VALUE self = weir_ruby_stream_new(log, sizeof(struct rows) + count * sizeof(union weir_value),
                                      next, release);
    struct rows *rows = RTYPEDDATA_DATA(self);
    rows->module = module;
    rows->stream.kept[CLASS] = class;
    rows->stream.kept[MOUNTS] = mounts;
    struct weir_error error;
    if (module && has_sync_times(module) &&
        !weir_log_check_sync_times(rows->stream.log, &rows->lacks_sync_times, &error))
        weir_ruby_raise(&error);
    rows->cursor =
        weir_cursor_open(section, RB_TEST(is_detail) ? WEIR_DETAIL : WEIR_RECORDS, &error);
    if (!rows->cursor)
        weir_ruby_raise(&error);
    return self;
}

void weir_ruby_define_rows(VALUE log_class)
{
    rb_define_method(log_class, "records", log_records, 4);
}
