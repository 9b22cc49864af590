/* Quotes text for CSV and JSON, and writes the cells that name a row. */
#include "cli/dump_cells.h"

#include "weir/format.h"

#include <jansson.h>
#include <stdlib.h>

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/"

static int append(const char *bytes, size_t size, void *text)
{
    weir_text_put(text, bytes, size);
    return 0;
}

static void put_json_text(struct weir_text *text, const char *value)
{
    size_t room = strlen(value) * WEIR_ESCAPE_GROWTH + 1;
    char *at = weir_text_room(text, room);
    json_t *string =
        at ? json_stringn(at, weir_escape(value, WEIR_ESCAPE_INVALID, at, room)) : NULL;
    /* As ASCII, no line separator or terminal control of Unicode's gets through. */
    if (json_dump_callback(string, append, text, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0)
        text->failed = true;
    json_decref(string);
}

/* Always quoted, since some spreadsheets also split at semicolons and spaces. */
static void put_csv_text(struct weir_text *text, const char *value)
{
    weir_text_put_string(text, "\"");
    size_t start = text->count, quotes = 0;
    weir_text_put_column(text, value);
    for (size_t i = start; i < text->count; i++)
        quotes += text->items[i] == '"';
    char *from = weir_text_room(text, quotes);
    if (!from)
        return;
    text->count += quotes;
    for (char *to = from + quotes; to > from;)
        if ((*--to = *--from) == '"')
            *--to = '"';
    weir_text_put_string(text, "\"");
}

void weir_cells_put_text(struct weir_text *text, bool is_json, const char *value)
{
    if (value && *value)
        (is_json ? put_json_text : put_csv_text)(text, value);
    else if (is_json)
        weir_text_put_string(text, "null");
}

void weir_cells_begin(const struct weir_dump *dump, const char *module, int64_t rank, uint64_t id,
                      bool is_incomplete, struct weir_text *text)
{
    bool is_json = dump->format == WEIR_DUMP_JSON;
    size_t mount = weir_log_find_mount(dump->log, id);
    weir_text_put_string(text, is_json ? "{\"module\":" : "");
    /* A layer of a trace is named by the log. */
    if (!*module || *module == '-' || module[strspn(module, PLAIN)]) {
        weir_cells_put_text(text, is_json, module);
    } else {
        weir_text_put_string(text, is_json ? "\"" : "");
        weir_text_put_string(text, module);
        weir_text_put_string(text, is_json ? "\"" : "");
    }
    weir_text_put_string(text, WEIR_KEY(is_json, "rank"));
    weir_text_put_signed(text, rank);
    weir_text_put_string(text, is_json ? ",\"id\":\"" : ",");
    weir_text_put_unsigned(text, id);
    weir_text_put_string(text, is_json ? "\",\"name\":" : ",");
    weir_cells_put_text(text, is_json, weir_log_find_name(dump->log, id));
    weir_text_put_string(text, WEIR_KEY(is_json, "mount"));
    weir_cells_put_text(text, is_json, weir_log_mount_path(dump->log, mount));
    weir_text_put_string(text, WEIR_KEY(is_json, "file_system"));
    weir_cells_put_text(text, is_json, weir_log_mount_type(dump->log, mount));
    weir_text_put_string(text, WEIR_KEY(is_json, "incomplete"));
    weir_text_put_string(text, is_incomplete ? "true" : "false");
}

void weir_cells_begin_row(const struct weir_dump *dump, const struct weir_section *section,
                          const struct weir_cursor *row, struct weir_text *text)
{
    weir_cells_begin(dump, weir_section_name(section), weir_cursor_rank(row), weir_cursor_id(row),
                     weir_section_is_partial(section), text);
}
