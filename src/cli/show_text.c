/* Any table as aligned text. One pass over the rows finds the widths, and a second prints. */
#include "base/error.h"
#include "base/terminal.h"
#include "cli/show_views.h"
#include "weir/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2, INDENT = 2, DEEPEST = 24, CELL_ROOM = 64 };

struct field {
    const struct weir_column *column;
    int width; /* 0 if the column is not shown */
};

struct layout {
    size_t count, last; /* the last field shown has all the room, and takes the indent */
    FILE *out;
    struct field fields[];
};

static bool is_text(const struct weir_column *column)
{
    return column->kind >= WEIR_COLUMN_TEXT;
}

static struct weir_quantity quantity(enum weir_column_kind kind, const struct weir_cell *cell)
{
    struct weir_quantity number = {"unknown"};
    if (kind == WEIR_COLUMN_SECONDS)
        return weir_format_duration(cell->real);
    if (kind == WEIR_COLUMN_SHARE)
        return weir_format_share(cell->real);
    if (kind == WEIR_COLUMN_BYTES)
        return weir_format_bytes((double)cell->integer);
    if (kind == WEIR_COLUMN_COUNT)
        return weir_format_count(cell->integer);
    if (cell->integer >= 0)
        snprintf(number.text, sizeof number.text, "%" PRId64, cell->integer);
    return number;
}

/* Gives the cell as harmless text, cut to `room` with "...". */
static void word(const struct weir_column *column, const struct weir_cell *cell, size_t room,
                 char text[WEIR_TEXT_ROOM])
{
    size_t length = 0;
    room -= strlen("...");
    *text = '\0';
    if (!cell->is_set)
        return;
    if (!is_text(column))
        length = (size_t)snprintf(text, room, "%s", quantity(column->kind, cell).text);
    else if (column->kind != WEIR_COLUMN_INTEGERS)
        length = weir_escape(cell->text, WEIR_ESCAPE_LINE, text, room);
    else
        for (size_t i = 0; i < cell->length && length < room; i++)
            length += (size_t)snprintf(text + length, room - length, "%s%" PRId64, i ? " " : "",
                                       cell->integers[i]);
    if (length >= room)
        memcpy(text + strlen(text), "...", sizeof "...");
}

static void measure(struct layout *layout, const struct weir_row *row)
{
    char text[WEIR_TEXT_ROOM];
    for (size_t i = 0; i < layout->count; i++) {
        struct field *field = &layout->fields[i];
        if (!field->column->heading || !row->cells[i].is_set)
            continue;
        word(field->column, &row->cells[i], CELL_ROOM, text);
        int width = weir_text_width(text), least = weir_text_width(field->column->heading);
        width = width > least ? width : least;
        field->width = width > field->width ? width : field->width;
        layout->last = i > layout->last ? i : layout->last;
    }
}

static int indent(size_t depth)
{
    return INDENT * (depth < DEEPEST ? (int)depth : DEEPEST);
}

/* A NULL row is the heading. Spaces are owed until text follows, so that no line ends in them. */
static void put_cells(const struct layout *layout, const struct weir_row *row)
{
    char text[WEIR_TEXT_ROOM];
    int owed = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const struct field *field = &layout->fields[i];
        if (!field->width)
            continue;
        bool is_left = is_text(field->column), is_last = is_left && i == layout->last;
        if (row)
            word(field->column, &row->cells[i], is_last ? WEIR_TEXT_ROOM : CELL_ROOM, text);
        const char *shown = row ? text : field->column->heading;
        int padding = field->width - weir_text_width(shown);
        owed += (is_left ? 0 : padding) + (row && is_last ? indent(row->depth) : 0);
        if (*shown) {
            fprintf(layout->out, "%*s%s", owed, "", shown);
            owed = 0;
        }
        owed += (is_left ? padding : 0) + GAP;
    }
    fputc('\n', layout->out);
}

static void put_lines(const struct layout *layout, const struct weir_row *row)
{
    int margin = indent(row->depth + 1);
    for (size_t i = 0; i < layout->last; i++)
        margin += layout->fields[i].width ? layout->fields[i].width + GAP : 0;
    /* Beneath the last column of a wide table, long lines would have no room. */
    enum { WIDEST_MARGIN = 48, NARROW_MARGIN = 8 };
    margin = margin > WIDEST_MARGIN ? NARROW_MARGIN : margin;
    for (size_t i = 0; i < row->line_count; i++) {
        fprintf(layout->out, "%*s", margin, "");
        weir_put_line("", row->lines[i], WEIR_TEXT_ROOM, layout->out);
    }
}

static bool put_rows(struct layout *layout, struct weir_table *table, size_t rows,
                     struct weir_error *error)
{
    const struct weir_row *row;
    for (size_t i = 0; i < rows; i++) {
        if (!(row = weir_table_row(table, i, error)))
            return false;
        measure(layout, row);
        for (size_t part = 0; part < row->part_count; part++)
            measure(layout, &row->parts[part]);
    }
    put_cells(layout, NULL);
    for (size_t i = 0; i < rows && !ferror(layout->out); i++) {
        if (!(row = weir_table_row(table, i, error)))
            return false;
        put_cells(layout, row);
        for (size_t part = 0; part < row->part_count; part++)
            put_cells(layout, &row->parts[part]);
        put_lines(layout, row);
    }
    size_t all = weir_table_row_count(table);
    if (rows < all)
        fprintf(layout->out, "... and %s more; --all shows them.\n",
                weir_format_count((int64_t)(all - rows)).text);
    return true;
}

bool weir_table_as_text(struct weir_table *table, size_t rows, FILE *out, struct weir_error *error)
{
    const struct weir_topic *topic = weir_table_topic(table);
    size_t count = 0;
    while (weir_topic_column(topic, count))
        count++;
    struct layout *layout = malloc(sizeof *layout + count * sizeof *layout->fields);
    if (!layout)
        return weir_fail_memory(error);
    *layout = (struct layout){.count = count, .out = out};
    for (size_t i = 0; i < count; i++)
        layout->fields[i] = (struct field){.column = weir_topic_column(topic, i)};
    bool is_put = !rows || put_rows(layout, table, rows, error);
    free(layout);
    const struct weir_note *note;
    for (size_t i = 0; is_put && (note = weir_table_note(table, i)); i++)
        weir_put_line(i ? "Note: " : rows ? "\nNote: " : "", note->text, WEIR_TEXT_ROOM, out);
    return is_put;
}
