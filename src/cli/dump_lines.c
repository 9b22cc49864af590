/* Writes the lines of eight columns. */
#include "cli/dump_lines.h"

static void put_column(struct weir_text *text, const char *value, const char *otherwise)
{
    weir_text_put_string(text, "\t");
    weir_text_put_column(text, value ? value : otherwise);
}

void weir_lines_put_name(struct weir_lines *lines, const struct weir_cursor *row)
{
    put_column(&lines->tail, weir_log_find_name(lines->dump->log, weir_cursor_id(row)),
               lines->style->unnamed ? lines->style->unnamed : "(null)");
}

void weir_lines_put_tail(struct weir_lines *lines, const struct weir_cursor *row)
{
    const struct weir_log *log = lines->dump->log;
    size_t mount = weir_log_find_mount(log, weir_cursor_id(row));
    weir_lines_put_name(lines, row);
    put_column(&lines->tail, weir_log_mount_path(log, mount), "UNKNOWN");
    put_column(&lines->tail, weir_log_mount_type(log, mount), "UNKNOWN");
}

static void begin_line(struct weir_lines *lines, struct weir_text *text, const char *stem,
                       const char *name, const char *after)
{
    weir_text_put(text, lines->head.items, lines->head.count);
    weir_text_put_string(text, stem);
    weir_text_put_string(text, name);
    weir_text_put_string(text, after);
}

static bool end_line(struct weir_lines *lines)
{
    weir_text_put(&lines->dump->out, lines->tail.items, lines->tail.count);
    return weir_dump_spill(lines->dump);
}

bool weir_lines_integer(struct weir_lines *lines, const char *stem, const char *name, int64_t value)
{
    begin_line(lines, &lines->dump->out, stem, name, "\t");
    weir_text_put_signed(&lines->dump->out, value);
    return end_line(lines);
}

bool weir_lines_text(struct weir_lines *lines, const char *stem, const char *name,
                     const char *value)
{
    begin_line(lines, &lines->dump->out, stem, name, "\t");
    weir_text_put_column(&lines->dump->out, value);
    return end_line(lines);
}

bool weir_lines_counters(struct weir_lines *lines, const struct weir_cursor *row)
{
    /* Copies, which the compiler knows that the stores of characters leave alone. */
    const struct weir_text head = lines->head, tail = lines->tail, labels = lines->labels;
    const union weir_value *values = weir_cursor_values(row);
    struct weir_dump *dump = lines->dump;
    size_t room = head.count + labels.count + WEIR_NUMBER_ROOM + tail.count;
    for (const struct weir_line *line = lines->plan, *end = line + lines->line_count; line < end;
         line++) {
        union weir_value value = values[line->counter];
        if (line->type == WEIR_TYPE_TEXT) {
            if (!weir_lines_text(lines, "", weir_counter_name(lines->module, line->counter),
                                 value.text))
                return false;
            continue;
        }
        char *at = weir_dump_room(dump, room);
        if (!at)
            return false;
        at = weir_put_chunks(at, head.items, head.count);
        at = weir_put_chunks(at, labels.items + line->label, line->label_length);
        if (line->type == WEIR_TYPE_REAL)
            at = value.integer ? weir_put_fixed(at, value.real, 0, 6)
                               : weir_put_string(at, "0.000000");
        else
            at = line->is_id ? weir_put_unsigned(at, (uint64_t)value.integer)
                             : weir_put_signed(at, value.integer);
        weir_text_end_at(&dump->out, weir_put_chunks(at, tail.items, tail.count));
    }
    return true;
}

bool weir_lines_list(struct weir_lines *lines, const struct weir_cursor *row, int list,
                     const char *stem)
{
    struct weir_dump *dump = lines->dump;
    lines->stem.count = 0;
    size_t prefix = strlen(weir_counter_prefix(lines->module));
    begin_line(lines, &lines->stem, stem, weir_list_name(lines->module, list) + prefix, "_");
    dump->out.failed |= lines->stem.failed;
    const struct weir_text head = lines->stem, tail = lines->tail;
    size_t count;
    const int64_t *items = weir_cursor_list(row, list, &count);
    for (size_t i = 0; i < count; i++) {
        char *at = weir_dump_room(dump, head.count + WEIR_NUMBER_ROOM + tail.count);
        if (!at)
            return false;
        at = weir_put_unsigned(weir_put_chunks(at, head.items, head.count), i);
        *at++ = '\t';
        at = weir_put_signed(at, items[i]);
        weir_text_end_at(&dump->out, weir_put_chunks(at, tail.items, tail.count));
    }
    return true;
}
