/* Weir::Record: a copy of one row, which owes nothing to its log. */
#include "native.h"

#include "model/schema.h"

struct record {
    const struct weir_module *module;
    uint64_t id;
    int64_t rank, process;
    VALUE name, mount, lists, texts;
    union weir_value values[]; /* that of a text is its place in `texts` */
};

static void mark(void *data)
{
    const struct record *record = data;
    rb_gc_mark_movable(record->name);
    rb_gc_mark_movable(record->mount);
    rb_gc_mark_movable(record->lists);
    rb_gc_mark_movable(record->texts);
}

static void compact(void *data)
{
    struct record *record = data;
    record->name = rb_gc_location(record->name);
    record->mount = rb_gc_location(record->mount);
    record->lists = rb_gc_location(record->lists);
    record->texts = rb_gc_location(record->texts);
}

static size_t size_for(const struct weir_module *module)
{
    return sizeof(struct record) + (size_t)module->counter_count * sizeof(union weir_value);
}

static size_t size_of(const void *record)
{
    return size_for(((const struct record *)record)->module);
}

static const rb_data_type_t type = {
    .wrap_struct_name = "Weir::Record",
    .function = {.dmark = mark, .dfree = ruby_xfree, .dsize = size_of, .dcompact = compact},
    .flags = RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_WB_PROTECTED,
};

VALUE weir_ruby_record_new(VALUE class, const struct weir_log *log, VALUE mounts,
                           const struct weir_ruby_row *row)
{
    VALUE self = rb_data_typed_object_zalloc(class, size_for(row->module), &type);
    struct record *record = RTYPEDDATA_DATA(self);
    *record =
        (struct record){row->module, row->id, row->rank, row->process, Qnil, Qnil, Qnil, Qnil};
    const char *name = weir_log_find_name(log, row->id);
    RB_OBJ_WRITE(self, &record->name, weir_ruby_text(name ? name : ""));
    RB_OBJ_WRITE(self, &record->mount,
                 rb_ary_entry(mounts, (long)weir_log_find_mount(log, row->id)));
    RB_OBJ_WRITE(self, &record->lists, row->lists);
    for (int i = 0; i < row->module->counter_count; i++) {
        record->values[i] = row->values[i];
        if (row->module->counters[i].type != WEIR_TYPE_TEXT)
            continue;
        if (RB_NIL_P(record->texts))
            RB_OBJ_WRITE(self, &record->texts, rb_ary_new());
        record->values[i].integer = RARRAY_LEN(record->texts);
        rb_ary_push(record->texts, weir_ruby_text(row->values[i].text));
    }
    return self;
}

static const struct record *record_of(VALUE self)
{
    return rb_check_typeddata(self, &type);
}

static VALUE value_at(const struct record *record, long place)
{
    const struct weir_counter *counter = &record->module->counters[place];
    union weir_value value = record->values[place];
    if (counter->type == WEIR_TYPE_REAL)
        return rb_float_new(value.real);
    if (counter->type == WEIR_TYPE_TEXT)
        return rb_ary_entry(record->texts, value.integer);
    return counter->unit == WEIR_UNIT_ID ? RB_ULL2NUM((uint64_t)value.integer)
                                         : RB_LL2NUM(value.integer);
}

static VALUE record_counter(VALUE self, VALUE index)
{
    if (RB_TYPE_P(index, RUBY_T_BIGNUM))
        return Qnil;
    long place = RB_NUM2LONG(index);
    const struct record *record = record_of(self);
    return place >= 0 && place < record->module->counter_count ? value_at(record, place) : Qnil;
}

static VALUE record_fcounter(VALUE self, VALUE index)
{
    VALUE value = record_counter(self, index);
    return RB_FLOAT_TYPE_P(value) ? value : Qnil;
}

static VALUE record_counters(VALUE self)
{
    const struct record *record = record_of(self);
    VALUE values = rb_ary_new_capa(record->module->counter_count);
    for (int i = 0; i < record->module->counter_count; i++)
        rb_ary_push(values, value_at(record, i));
    return values;
}

static VALUE record_id(VALUE self)
{
    return RB_ULL2NUM(record_of(self)->id);
}

static VALUE record_rank(VALUE self)
{
    return RB_LL2NUM(record_of(self)->rank);
}

static VALUE record_process(VALUE self)
{
    int64_t process = record_of(self)->process;
    return process == WEIR_UNKNOWN ? Qnil : RB_LL2NUM(process);
}

static VALUE record_name(VALUE self)
{
    return record_of(self)->name;
}

static VALUE record_mount(VALUE self)
{
    return record_of(self)->mount;
}

static VALUE record_lists(VALUE self)
{
    VALUE lists = record_of(self)->lists;
    return RB_NIL_P(lists) ? rb_hash_new() : lists;
}

void weir_ruby_define_record(VALUE weir)
{
    VALUE class = rb_define_class_under(weir, "Record", rb_cObject);
    rb_undef_alloc_func(class);
    rb_define_method(class, "counter", record_counter, 1);
    rb_define_method(class, "fcounter", record_fcounter, 1);
    rb_define_method(class, "counters", record_counters, 0);
    rb_define_method(class, "id", record_id, 0);
    rb_define_method(class, "rank", record_rank, 0);
    rb_define_method(class, "process", record_process, 0);
    rb_define_method(class, "name", record_name, 0);
    rb_define_method(class, "mount_point", record_mount, 0);
    rb_define_method(class, "lists", record_lists, 0);
}
