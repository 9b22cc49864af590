/* Jansson's constructors, making Ruby's values. */
#include "jansson.h"

#include "native.h"

#include <stdarg.h>

json_t *json_null(void)
{
    return (json_t *)Qnil;
}

json_t *json_integer(int64_t value)
{
    return (json_t *)RB_LL2NUM(value);
}

json_t *json_real(double value)
{
    return (json_t *)rb_float_new(value);
}

json_t *json_string(const char *text)
{
    return (json_t *)weir_ruby_text(text);
}

json_t *json_array(void)
{
    return (json_t *)rb_ary_new();
}

json_t *json_object(void)
{
    return (json_t *)rb_hash_new();
}

int json_array_append_new(json_t *array, json_t *item)
{
    if (!array || !item)
        return -1;
    rb_ary_push((VALUE)array, (VALUE)item);
    return 0;
}

int json_object_set_new_nocheck(json_t *object, const char *key, json_t *value)
{
    if (!object || !value)
        return -1;
    rb_hash_aset((VALUE)object, weir_ruby_symbol(key), (VALUE)value);
    return 0;
}

void json_decref(json_t *value)
{
    (void)value;
}

json_t *json_loads(const char *text, size_t flags, void *error)
{
    (void)flags;
    (void)error;
    return json_string(text);
}

json_t *json_pack(const char *format, ...)
{
    /* The objects that are open. The first only receives the result. */
    VALUE open[8] = {rb_hash_new()}, key = Qnil;
    size_t depth = 0;
    bool is_key = false, is_whole = true;
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at && is_whole; at++) {
        if (*at == ' ' || *at == '?' || *at == '*')
            continue;
        if (*at == '}') {
            depth--;
            continue;
        }
        if (is_key) {
            key = weir_ruby_symbol(va_arg(arguments, const char *));
        } else if (*at == '{' && depth + 1 < sizeof open / sizeof *open) {
            open[depth + 1] = rb_hash_aset(open[depth], key, rb_hash_new());
            depth++;
        } else if (*at == 'b') {
            rb_hash_aset(open[depth], key, va_arg(arguments, int) ? Qtrue : Qfalse);
        } else if (*at == 'o') {
            json_t *value = va_arg(arguments, json_t *);
            rb_hash_aset(open[depth], key, (VALUE)value);
            is_whole = value;
        } else if (*at == 's') {
            const char *text = va_arg(arguments, const char *);
            if (text || at[1] != '*')
                rb_hash_aset(open[depth], key, weir_ruby_text(text));
        } else {
            is_whole = false;
        }
        is_key = !is_key;
    }
    va_end(arguments);
    return is_whole ? (json_t *)rb_hash_aref(open[0], Qnil) : NULL;
}
