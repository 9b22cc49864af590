/* The summary and the tables, as src/json makes them. */
#include "native.h"

#include "json/json.h"

/* The summary too is a stream, of one item, so that it is freed whatever is raised. */
struct analysis {
    struct weir_ruby_stream stream;
    struct weir_summary *summary;
    struct weir_table *table;
    size_t place;
};

enum { PATH };

static void release(struct weir_ruby_stream *stream)
{
    struct analysis *analysis = (struct analysis *)stream;
    weir_summary_free(analysis->summary);
    weir_table_free(analysis->table);
}

static VALUE value_of(json_t *json)
{
    if (!json)
        rb_memerror();
    return (VALUE)json;
}

static VALUE next_summary(struct weir_ruby_stream *stream)
{
    struct analysis *analysis = (struct analysis *)stream;
    if (analysis->place++)
        return Qnil;
    return value_of(
        weir_json_summary(analysis->summary, rb_string_value_cstr(&stream->kept[PATH])));
}

static VALUE log_summary(VALUE log, VALUE path)
{
    Check_Type(path, T_STRING);
    VALUE self = weir_ruby_stream_new(log, sizeof(struct analysis), next_summary, release);
    struct analysis *analysis = RTYPEDDATA_DATA(self);
    analysis->stream.kept[PATH] = path;
    struct weir_error error;
    analysis->summary = weir_summary_new(analysis->stream.log, &error);
    if (!analysis->summary)
        weir_ruby_raise(&error);
    return self;
}

/* The first item has the columns and the notes. */
static VALUE next_row(struct weir_ruby_stream *stream)
{
    struct analysis *analysis = (struct analysis *)stream;
    const struct weir_topic *topic = weir_table_topic(analysis->table);
    size_t place = analysis->place++;
    if (place == 0)
        return value_of(json_pack("{so so}", "columns", weir_json_columns(topic), "notes",
                                  weir_json_table_notes(analysis->table)));
    if (place > weir_table_row_count(analysis->table))
        return Qnil;
    struct weir_error error;
    const struct weir_row *row = weir_table_row(analysis->table, place - 1, &error);
    if (!row)
        weir_ruby_raise(&error);
    return value_of(weir_json_row(topic, row));
}

static VALUE log_table(VALUE log, VALUE name)
{
    const struct weir_topic *topic = weir_topic_find(rb_string_value_cstr(&name));
    if (!topic)
        return Qnil;
    VALUE self = weir_ruby_stream_new(log, sizeof(struct analysis), next_row, release);
    struct analysis *analysis = RTYPEDDATA_DATA(self);
    struct weir_error error;
    analysis->table = weir_table_new(analysis->stream.log, topic, &error);
    if (!analysis->table)
        weir_ruby_raise(&error);
    return self;
}

static VALUE topics(VALUE self)
{
    (void)self;
    VALUE names = rb_ary_new();
    for (size_t i = 0; weir_topic_at(i); i++)
        rb_ary_push(names, weir_ruby_symbol(weir_topic_name(weir_topic_at(i))));
    return names;
}

void weir_ruby_define_analysis(VALUE native, VALUE log_class)
{
    rb_define_singleton_method(native, "topics", topics, 0);
    rb_define_method(log_class, "summary", log_summary, 1);
    rb_define_method(log_class, "table", log_table, 1);
}
