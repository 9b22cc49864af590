/* Matches stored columns to known ones by name, and decodes row groups. A stored column that is not
 * known is stepped over; a known counter that is not stored reads as unknown. */
#include "log/table_reader.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STORED_COLUMNS = 4096 };

struct weir_table_reader {
    const struct weir_trailer *trailer;
    struct weir_layout layout;
    struct weir_scan groups; /* those still to be loaded */
    struct weir_bytes raw;
    uint64_t rows_left; /* in `raw` */
    bool is_stored[WEIR_MOST_COLUMNS];
    struct weir_scan values[WEIR_MOST_COLUMNS];
    int stored_count;
    int16_t known_as[MOST_STORED_COLUMNS]; /* a place in the layout, or -1 */
};

/* Unless another release wrote the log, a column is stored in its `likely` place. */
static int find_column(const struct weir_layout *layout, const char *name, int likely)
{
    if (likely < layout->column_count && strcmp(layout->columns[likely].name, name) == 0)
        return likely;
    for (int i = 0; i < layout->column_count; i++)
        if (strcmp(layout->columns[i].name, name) == 0)
            return i;
    return -1;
}

const char *weir_table_next_unknown(int table, struct weir_scan *columns)
{
    struct weir_layout layout;
    weir_table_layout(table, &layout);
    for (int stored = 0; columns->left && !columns->failed; stored++) {
        struct weir_scan entry = weir_scan_part(columns);
        const char *name = weir_scan_text(&entry);
        if (find_column(&layout, name, stored) < 0)
            return name;
    }
    return NULL;
}

static bool match_columns(struct weir_table_reader *reader, struct weir_scan columns)
{
    while (columns.left) {
        struct weir_scan entry = weir_scan_part(&columns);
        int place = find_column(&reader->layout, weir_scan_text(&entry), reader->stored_count);
        uint64_t encoding = weir_scan_varint(&entry);
        if (entry.failed || reader->stored_count == MOST_STORED_COLUMNS)
            return false;
        reader->known_as[reader->stored_count++] = (int16_t)place;
        if (place < 0)
            continue;
        if (reader->is_stored[place] || encoding != reader->layout.columns[place].encoding)
            return false;
        reader->is_stored[place] = true;
    }
    for (int i = 0; i < reader->layout.key_count; i++)
        if (!reader->is_stored[i])
            return false;
    return true;
}

struct weir_table_reader *weir_table_reader_open(const struct weir_trailer *trailer, int table,
                                                 struct weir_error *error)
{
    struct weir_table_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        weir_source_no_memory(trailer->source, error);
        return NULL;
    }
    const struct weir_stored_table *stored = trailer->known[table];
    if (!stored)
        return reader;
    reader->trailer = trailer;
    reader->groups = stored->groups;
    weir_table_layout(table, &reader->layout);
    if (match_columns(reader, stored->columns))
        return reader;
    free(reader);
    weir_trailer_damaged(trailer, "a table has the wrong columns", error);
    return NULL;
}

static bool load_group(struct weir_table_reader *reader, struct weir_error *error)
{
    struct weir_block block = weir_trailer_next_group(&reader->groups);
    if (!weir_trailer_load(reader->trailer, &block, &reader->raw, error))
        return false;
    struct weir_scan parts = {reader->raw.items, reader->raw.count, false};
    for (int i = 0; i < reader->stored_count; i++) {
        struct weir_scan part = weir_scan_part(&parts);
        if (reader->known_as[i] >= 0)
            reader->values[reader->known_as[i]] = part;
    }
    reader->rows_left = block.rows;
    return (block.rows > 0 && !parts.failed && parts.left == 0) ||
           weir_trailer_damaged(reader->trailer, "a row group does not match its columns", error);
}

static union weir_value decode(enum weir_encoding encoding, struct weir_scan *values)
{
    if (encoding == WEIR_AS_TEXT)
        return (union weir_value){.text = weir_scan_text(values)};
    if (encoding != WEIR_AS_VARINT)
        return (union weir_value){.integer = (int64_t)weir_scan_word(values)};
    uint64_t zigzag = weir_scan_varint(values);
    return (union weir_value){.integer = (int64_t)(zigzag >> 1 ^ -(zigzag & 1))};
}

static const union weir_value unknown[] = {
    [WEIR_AS_VARINT] = {.integer = WEIR_UNKNOWN},
    [WEIR_AS_WORD] = {.integer = 0},
    [WEIR_AS_DOUBLE] = {.real = WEIR_UNKNOWN},
    [WEIR_AS_TEXT] = {.text = ""},
};

enum weir_step weir_table_reader_next(struct weir_table_reader *reader, union weir_value *row,
                                      struct weir_error *error)
{
    if (reader->rows_left == 0 && reader->groups.left == 0)
        return WEIR_STEP_END;
    if (reader->rows_left == 0 && !load_group(reader, error))
        return WEIR_STEP_FAILED;
    bool is_last = --reader->rows_left == 0;
    for (int i = 0; i < reader->layout.column_count; i++) {
        enum weir_encoding encoding = reader->layout.columns[i].encoding;
        struct weir_scan *values = &reader->values[i];
        row[i] = reader->is_stored[i] ? decode(encoding, values) : unknown[encoding];
        if (values->failed || (is_last && values->left)) {
            weir_trailer_damaged(reader->trailer, "a column has the wrong number of rows", error);
            return WEIR_STEP_FAILED;
        }
    }
    return WEIR_STEP_ROW;
}

bool weir_table_reader_peek(const struct weir_table_reader *reader, uint64_t *rows)
{
    struct weir_scan groups = reader->groups;
    *rows = weir_trailer_next_group(&groups).rows;
    return reader->groups.left;
}

void weir_table_reader_skip(struct weir_table_reader *reader)
{
    weir_trailer_next_group(&reader->groups);
}

void weir_table_reader_close(struct weir_table_reader *reader)
{
    if (reader)
        free(reader->raw.items);
    free(reader);
}
