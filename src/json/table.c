/* The columns, notes and rows of any table as JSON values. */
#include "json/json.h"

static json_t *integers_json(const struct weir_cell *cell)
{
    json_t *array = json_array();
    for (size_t i = 0; i < cell->length; i++)
        array = weir_json_appended(array, json_integer(cell->integers[i]));
    return array;
}

static json_t *cell_json(enum weir_column_kind kind, const struct weir_cell *cell)
{
    switch (kind) {
    case WEIR_COLUMN_SECONDS:
    case WEIR_COLUMN_SHARE:
        return weir_json_real(cell->real);
    case WEIR_COLUMN_TEXT:
        return weir_json_text(cell->text);
    case WEIR_COLUMN_INTEGERS:
        return integers_json(cell);
    case WEIR_COLUMN_JSON:
        return json_loads(cell->text, JSON_DECODE_ANY, NULL);
    default:
        return weir_json_count(cell->integer);
    }
}

static json_t *cells_json(const struct weir_topic *topic, const struct weir_row *row)
{
    json_t *object = json_object();
    const struct weir_column *column;
    for (size_t i = 0; (column = weir_topic_column(topic, i)); i++)
        if (row->cells[i].is_set)
            object = weir_json_with(object, column->key, cell_json(column->kind, &row->cells[i]));
    return object;
}

json_t *weir_json_row(const struct weir_topic *topic, const struct weir_row *row)
{
    json_t *object = cells_json(topic, row);
    if (!weir_topic_parts(topic))
        return object;
    json_t *parts = json_array();
    for (size_t i = 0; i < row->part_count; i++)
        parts = weir_json_appended(parts, cells_json(topic, &row->parts[i]));
    return weir_json_with(object, weir_topic_parts(topic), parts);
}

json_t *weir_json_columns(const struct weir_topic *topic)
{
    static const char *const kinds[] = {"count", "bytes", "number",   "seconds",
                                        "share", "text",  "integers", "json"};
    json_t *columns = json_object();
    const struct weir_column *column;
    for (size_t i = 0; (column = weir_topic_column(topic, i)); i++)
        columns = weir_json_with(columns, column->key, json_string(kinds[column->kind]));
    return columns;
}

json_t *weir_json_table_notes(const struct weir_table *table)
{
    json_t *notes = json_array();
    const struct weir_note *note;
    for (size_t i = 0; (note = weir_table_note(table, i)); i++)
        notes = weir_json_appended(notes, weir_json_note(note));
    return notes;
}
