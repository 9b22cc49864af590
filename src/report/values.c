/* JSON as it lies in the page: escaped, measured and kept short. */
#include "report/report.h"

#include <string.h>

enum { LONGEST_TEXT = 2048, LONGEST_LIST = 256 };

struct sink {
    FILE *out;
    size_t size;
};

static void pour(struct sink *sink, const char *bytes, size_t size)
{
    sink->size += size;
    if (sink->out)
        fwrite(bytes, 1, size, sink->out);
}

/* In JSON a `<` can only be within a string, and HTML ends or nests a script only at one. */
static int pour_escaped(const char *bytes, size_t size, void *sink)
{
    const char *end = bytes + size;
    for (const char *bracket; (bracket = memchr(bytes, '<', (size_t)(end - bytes)));) {
        pour(sink, bytes, (size_t)(bracket - bytes));
        pour(sink, "\\u003c", strlen("\\u003c"));
        bytes = bracket + 1;
    }
    pour(sink, bytes, (size_t)(end - bytes));
    return 0;
}

size_t weir_report_put(const json_t *value, FILE *out)
{
    struct sink sink = {out, 0};
    size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12);
    return json_dump_callback(value, pour_escaped, &sink, flags) == 0 ? sink.size : SIZE_MAX;
}

static size_t start_of_character(const char *text, size_t at)
{
    while ((text[at] & 0xC0) == 0x80)
        at++;
    return at;
}

/* A path is told by both its ends, so the middle goes. */
static void shorten(json_t *string)
{
    const char *text = json_string_value(string);
    size_t head = start_of_character(text, LONGEST_TEXT / 2);
    size_t tail = start_of_character(text, json_string_length(string) - LONGEST_TEXT / 4);
    char kept[LONGEST_TEXT];
    snprintf(kept, sizeof kept, "%.*s\u2026%s", (int)head, text, text + tail);
    json_string_set(string, kept);
}

/* NOLINTNEXTLINE(misc-no-recursion): jansson bounds the depth of what it parses */
json_t *weir_report_trimmed(json_t *value)
{
    if (json_string_length(value) > LONGEST_TEXT)
        shorten(value);
    while (json_array_size(value) > LONGEST_LIST)
        json_array_remove(value, json_array_size(value) - 1);
    for (size_t i = 0; i < json_array_size(value); i++)
        weir_report_trimmed(json_array_get(value, i));
    json_t *cut = NULL;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_int_t excess = (json_int_t)json_array_size(json_object_iter_value(at)) - LONGEST_LIST;
        if (excess > 0)
            cut = weir_json_with(cut ? cut : json_object(), json_object_iter_key(at),
                                 json_integer(excess));
        weir_report_trimmed(json_object_iter_value(at));
    }
    if (cut)
        json_object_set_new(value, "trimmed", cut);
    return value;
}

json_t *weir_report_listed(json_t *list, json_t *item, size_t *room)
{
    size_t size = item ? weir_report_put(weir_report_trimmed(item), NULL) : 0;
    if (item && size >= *room) {
        *room = 0;
        json_decref(item);
        return list;
    }
    *room -= item ? size + 1 : 0;
    return weir_json_appended(list, item);
}
