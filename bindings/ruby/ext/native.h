/* What the parts of the Ruby extension share.
 *
 * Nothing here yields or calls Ruby code, so no other thread can close a log under a function that
 * is reading it. Blocks are run by lib/weir, which pulls one item at a time from a stream. */
#pragma once

#include "weir/log.h"

#include <ruby.h>
#include <sys/queue.h>

struct weir_ruby_stream;

struct weir_ruby_log {
    struct weir_log *log; /* NULL once closed */
    LIST_HEAD(, weir_ruby_stream) streams;
};

/* The start of each kind of stream. Whichever of a stream and its log ends first closes the stream,
 * for the collector frees them in any order. */
struct weir_ruby_stream {
    VALUE (*next)(struct weir_ruby_stream *stream); /* nil at the end */
    void (*release)(struct weir_ruby_stream *stream);
    const struct weir_log *log; /* NULL once closed */
    LIST_ENTRY(weir_ruby_stream) link;
    VALUE kept[16]; /* objects that the kind needs from one item to the next */
};

/* A stream of `size` bytes, zeroed after its start. `release` must accept it so. */
VALUE weir_ruby_stream_new(VALUE log, size_t size, VALUE (*next)(struct weir_ruby_stream *),
                           void (*release)(struct weir_ruby_stream *));
void weir_ruby_stream_close(struct weir_ruby_stream *stream);

/* Raises if the log is closed. */
struct weir_ruby_log *weir_ruby_log(VALUE self);

_Noreturn void weir_ruby_raise(const struct weir_error *error);
_Noreturn void weir_ruby_raise_closed(void);

/* UTF-8 if it is valid, and otherwise binary. NULL gives nil. */
VALUE weir_ruby_text(const char *text);
VALUE weir_ruby_symbol(const char *name);

struct weir_ruby_row {
    const struct weir_module *module;
    uint64_t id;
    int64_t rank, process;
    const union weir_value *values;
    VALUE lists; /* or nil */
};

/* Copies a row into a new object of a subclass of Weir::Record. */
VALUE weir_ruby_record_new(VALUE class, const struct weir_log *log, VALUE mounts,
                           const struct weir_ruby_row *row);

VALUE weir_ruby_define_log(VALUE native);
void weir_ruby_define_stream(VALUE native);
void weir_ruby_define_record(VALUE weir);
void weir_ruby_define_rows(VALUE log_class);
void weir_ruby_define_dxt(VALUE log_class);
void weir_ruby_define_events(VALUE weir, VALUE log_class);
void weir_ruby_define_analysis(VALUE native, VALUE log_class);
