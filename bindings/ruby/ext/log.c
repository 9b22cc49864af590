/* Weir::Native::Log: an open log, and the facts about its job and its sections. */
#include "native.h"

#include "weir/trace.h"

#include <errno.h>

static void release(struct weir_ruby_log *handle)
{
    while (!LIST_EMPTY(&handle->streams))
        weir_ruby_stream_close(LIST_FIRST(&handle->streams));
    weir_log_close(handle->log);
    handle->log = NULL;
}

static void destroy(void *handle)
{
    release(handle);
    ruby_xfree(handle);
}

static const rb_data_type_t type = {
    .wrap_struct_name = "Weir::Native::Log",
    .function.dfree = destroy,
    .flags = RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_WB_PROTECTED,
};

struct weir_ruby_log *weir_ruby_log(VALUE self)
{
    struct weir_ruby_log *handle = rb_check_typeddata(self, &type);
    if (!handle->log)
        weir_ruby_raise_closed();
    return handle;
}

static VALUE log_open(VALUE class, VALUE path)
{
    VALUE self = rb_data_typed_object_zalloc(class, sizeof(struct weir_ruby_log), &type);
    struct weir_ruby_log *handle = RTYPEDDATA_DATA(self);
    struct weir_error error;
    errno = 0;
    handle->log = weir_log_open(rb_string_value_cstr(&path), &error);
    /* As File.open does: logs that nobody closed may be holding the descriptors. */
    if (!handle->log && (errno == EMFILE || errno == ENFILE)) {
        rb_gc();
        handle->log = weir_log_open(rb_string_value_cstr(&path), &error);
    }
    if (!handle->log)
        weir_ruby_raise(&error);
    return self;
}

static VALUE log_close(VALUE self)
{
    release(rb_check_typeddata(self, &type));
    return Qnil;
}

static VALUE log_is_closed(VALUE self)
{
    const struct weir_ruby_log *handle = rb_check_typeddata(self, &type);
    return handle->log ? Qfalse : Qtrue;
}

static VALUE log_verify(VALUE self)
{
    struct weir_error error;
    if (!weir_log_verify(weir_ruby_log(self)->log, &error))
        weir_ruby_raise(&error);
    return Qnil;
}

static void put(VALUE hash, const char *key, VALUE value)
{
    rb_hash_aset(hash, weir_ruby_symbol(key), value);
}

static VALUE time_of(struct timespec moment)
{
    return rb_time_nano_new(moment.tv_sec, moment.tv_nsec);
}

static VALUE metadata_of(const struct weir_log *log)
{
    VALUE metadata = rb_hash_new();
    for (size_t i = 0; weir_log_metadata_key(log, i); i++)
        rb_hash_aset(metadata, weir_ruby_text(weir_log_metadata_key(log, i)),
                     weir_ruby_text(weir_log_metadata_value(log, i)));
    return metadata;
}

static VALUE mounts_of(const struct weir_log *log)
{
    VALUE mounts = rb_ary_new();
    for (size_t i = 0; weir_log_mount_path(log, i); i++) {
        VALUE mount = rb_hash_new();
        put(mount, "path", weir_ruby_text(weir_log_mount_path(log, i)));
        put(mount, "type", weir_ruby_text(weir_log_mount_type(log, i)));
        rb_ary_push(mounts, mount);
    }
    return mounts;
}

static VALUE sections_of(const struct weir_log *log)
{
    VALUE sections = rb_ary_new();
    const struct weir_section *section;
    for (size_t i = 0; (section = weir_log_section(log, i)); i++) {
        VALUE facts = rb_hash_new();
        put(facts, "name", weir_ruby_text(weir_section_name(section)));
        put(facts, "place", rb_ull2inum(i));
        put(facts, "index", rb_ll2inum(weir_section_slot(section)));
        put(facts, "version", rb_ull2inum(weir_section_version(section)));
        put(facts, "length", rb_ull2inum(weir_section_size(section)));
        put(facts, "partial", weir_section_is_partial(section) ? Qtrue : Qfalse);
        put(facts, "readable", weir_section_module(section) ? Qtrue : Qfalse);
        rb_ary_push(sections, facts);
    }
    return sections;
}

static VALUE log_facts(VALUE self)
{
    const struct weir_log *log = weir_ruby_log(self)->log;
    double run_time = weir_log_run_time(log);
    VALUE facts = rb_hash_new();
    put(facts, "version", weir_ruby_text(weir_log_version(log)));
    put(facts, "exe", weir_ruby_text(weir_log_command(log)));
    put(facts, "uid", rb_ll2inum(weir_log_uid(log)));
    put(facts, "job_id", rb_ll2inum(weir_log_job_id(log)));
    put(facts, "nprocs", rb_ll2inum(weir_log_ranks(log)));
    put(facts, "start_time", time_of(weir_log_start(log)));
    put(facts, "end_time", time_of(weir_log_end(log)));
    put(facts, "run_time", run_time == WEIR_UNKNOWN ? Qnil : rb_float_new(run_time));
    put(facts, "metadata", metadata_of(log));
    put(facts, "mount_points", mounts_of(log));
    put(facts, "sections", sections_of(log));
    put(facts, "trace", weir_log_has_trace(log) ? Qtrue : Qfalse);
    put(facts, "own_trace_size", rb_ull2inum(weir_log_own_trace_size(log)));
    return facts;
}

VALUE weir_ruby_define_log(VALUE native)
{
    VALUE class = rb_define_class_under(native, "Log", rb_cObject);
    rb_undef_alloc_func(class);
    rb_define_singleton_method(class, "open", log_open, 1);
    rb_define_method(class, "close", log_close, 0);
    rb_define_method(class, "closed?", log_is_closed, 0);
    rb_define_method(class, "verify", log_verify, 0);
    rb_define_method(class, "facts", log_facts, 0);
    return class;
}
