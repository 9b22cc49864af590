/* --base and --detail: a line of eight columns for each counter of each row. Only the two in the
 * middle change within a row, so the rest are formatted once and copied. */
#include "cli/dump.h"

#include <stdlib.h>

struct column {
    const char *name;
    size_t length;
    enum weir_type type;
    bool is_id;
};

struct lines {
    struct weir_dump *dump;
    const char *module_name;
    int column_count;
    struct column *columns;
    struct weir_text head; /* module, rank and id */
    struct weir_text tail; /* name, mount and file system */
    uint64_t tail_id;
};

static void set_head(struct lines *lines, const struct weir_cursor *row)
{
    struct weir_text *head = &lines->head;
    head->count = 0;
    weir_text_put_string(head, lines->module_name);
    weir_text_put_string(head, "\t");
    weir_text_put_signed(head, weir_cursor_rank(row));
    weir_text_put_string(head, "\t");
    weir_text_put_unsigned(head, weir_cursor_id(row));
    weir_text_put_string(head, "\t");
}

static void put_column(struct weir_text *text, const char *value, const char *otherwise)
{
    weir_text_put_string(text, "\t");
    weir_text_put_escaped(text, value ? value : otherwise);
}

static void set_tail(struct lines *lines, uint64_t id)
{
    const struct weir_log *log = lines->dump->log;
    struct weir_text *tail = &lines->tail;
    if (tail->count && lines->tail_id == id)
        return;
    const char *name = weir_log_find_name(log, id);
    size_t mount = weir_log_find_mount(log, id);
    lines->tail_id = id;
    tail->count = 0;
    put_column(tail, name, "(null)");
    put_column(tail, weir_log_mount_path(log, mount), "UNKNOWN");
    put_column(tail, weir_log_mount_type(log, mount), "UNKNOWN");
    weir_text_put_string(tail, "\n");
}

static inline void begin_line(struct lines *lines, const char *counter, size_t length)
{
    weir_text_put(&lines->dump->out, lines->head.items, lines->head.count);
    weir_text_put(&lines->dump->out, counter, length);
}

static inline bool end_line(struct lines *lines, const struct column *column,
                            union weir_value value)
{
    struct weir_text *out = &lines->dump->out;
    weir_text_put_string(out, "\t");
    if (column->is_id)
        weir_text_put_unsigned(out, (uint64_t)value.integer);
    else if (column->type == WEIR_TYPE_INTEGER)
        weir_text_put_signed(out, value.integer);
    else if (column->type == WEIR_TYPE_REAL)
        weir_text_put_real(out, value.real);
    else
        weir_text_put_escaped(out, value.text);
    weir_text_put(out, lines->tail.items, lines->tail.count);
    return weir_dump_spill(lines->dump);
}

static bool print_counter(struct lines *lines, const struct column *column, union weir_value value)
{
    begin_line(lines, column->name, column->length);
    return end_line(lines, column, value);
}

static struct column integer_column(const char *name)
{
    return (struct column){name, strlen(name), WEIR_TYPE_INTEGER, false};
}

static bool print_bins(struct lines *lines, const struct weir_cursor *row,
                       enum weir_direction direction, const char *stem)
{
    const struct column column = integer_column(stem);
    size_t count;
    const int64_t *bins = weir_cursor_list(row, direction, &count);
    for (size_t i = 0; i < count; i++) {
        begin_line(lines, column.name, column.length);
        weir_text_put_unsigned(&lines->dump->out, i);
        if (!end_line(lines, &column, (union weir_value){.integer = bins[i]}))
            return false;
    }
    return true;
}

static bool print_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct lines *lines = context;
    set_head(lines, row);
    set_tail(lines, weir_cursor_id(row));
    if (lines->head.failed || lines->tail.failed)
        return weir_dump_no_memory(lines->dump, error);
    const union weir_value *values = weir_cursor_values(row);
    for (int i = 0; i < lines->column_count; i++)
        if (!print_counter(lines, &lines->columns[i], values[i]))
            return false;
    return print_bins(lines, row, WEIR_READ, "HEATMAP_READ_BIN_") &&
           print_bins(lines, row, WEIR_WRITE, "HEATMAP_WRITE_BIN_");
}

static bool print_detail_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    const struct column process = integer_column("DETAIL_PROCESS");
    return print_row(row, context, error) &&
           print_counter(context, &process,
                         (union weir_value){.integer = weir_cursor_process(row)});
}

static bool print_rows(struct weir_dump *dump, const struct weir_section *section,
                       enum weir_rows rows, weir_visitor *print, struct weir_error *error)
{
    const struct weir_module *module = weir_section_module(section);
    struct lines lines = {.dump = dump,
                          .module_name = weir_section_name(section),
                          .column_count = weir_counter_count(module)};
    lines.columns = calloc((size_t)lines.column_count, sizeof *lines.columns);
    if (!lines.columns)
        return weir_dump_no_memory(dump, error);
    for (int i = 0; i < lines.column_count; i++) {
        const char *name = weir_counter_name(module, i);
        lines.columns[i] = (struct column){name, strlen(name), weir_counter_type(module, i),
                                           weir_counter_unit(module, i) == WEIR_UNIT_ID};
    }
    bool is_printed = weir_section_visit(section, rows, print, &lines, error);
    free(lines.columns);
    free(lines.head.items);
    free(lines.tail.items);
    return is_printed;
}

bool weir_dump_base(struct weir_dump *dump, const struct weir_section *section,
                    struct weir_error *error)
{
    weir_text_put_string(&dump->out, "\n#<module>\t<rank>\t<record id>\t<counter>\t<value>"
                                     "\t<file name>\t<mount pt>\t<fs type>\n");
    return print_rows(dump, section, WEIR_RECORDS, print_row, error);
}

bool weir_dump_detail(struct weir_dump *dump, const struct weir_section *section,
                      struct weir_error *error)
{
    weir_text_put_string(&dump->out, "\n# Shares by process, already counted in the lines above\n");
    return print_rows(dump, section, WEIR_DETAIL, print_detail_row, error);
}
