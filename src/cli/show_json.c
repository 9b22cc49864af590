/* Any table as one JSON object, with a row on each line, so that only one is in memory. */
#include "base/error.h"
#include "cli/json_values.h"
#include "cli/show_views.h"

#include <stdlib.h>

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

/* Takes over both, either of which may be NULL. */
static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *cells_json(const struct weir_topic *topic, const struct weir_row *row)
{
    json_t *object = json_object();
    const struct weir_column *column;
    for (size_t i = 0; (column = weir_topic_column(topic, i)); i++)
        if (row->cells[i].is_set)
            object = with(object, column->key, cell_json(column->kind, &row->cells[i]));
    return object;
}

static json_t *row_json(const struct weir_topic *topic, const struct weir_row *row)
{
    json_t *object = cells_json(topic, row);
    if (!weir_topic_parts(topic))
        return object;
    json_t *parts = json_array();
    for (size_t i = 0; i < row->part_count; i++)
        parts = weir_json_appended(parts, cells_json(topic, &row->parts[i]));
    return with(object, weir_topic_parts(topic), parts);
}

static json_t *columns_json(const struct weir_topic *topic)
{
    static const char *const kinds[] = {"count", "bytes", "number",   "seconds",
                                        "share", "text",  "integers", "json"};
    json_t *columns = json_object();
    const struct weir_column *column;
    for (size_t i = 0; (column = weir_topic_column(topic, i)); i++)
        columns = with(columns, column->key, json_string(kinds[column->kind]));
    return columns;
}

static json_t *notes_json(const struct weir_table *table)
{
    json_t *notes = json_array();
    const struct weir_note *note;
    for (size_t i = 0; (note = weir_table_note(table, i)); i++)
        notes = weir_json_appended(notes, weir_json_note(note));
    return notes;
}

static bool put(const char *start, json_t *value, FILE *out, struct weir_error *error)
{
    char *dumped = json_dumps(value, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!dumped)
        return weir_fail_memory(error);
    fprintf(out, "%s%s", start, dumped);
    free(dumped);
    return true;
}

bool weir_table_as_json(struct weir_table *table, size_t rows, FILE *out, struct weir_error *error)
{
    const struct weir_topic *topic = weir_table_topic(table);
    fprintf(out, "{\"topic\": \"%s\", \"row_count\": %zu,", weir_topic_name(topic),
            weir_table_row_count(table));
    if (!put("\n \"columns\": ", columns_json(topic), out, error) ||
        !put(",\n \"notes\": ", notes_json(table), out, error))
        return false;
    fputs(",\n \"rows\": [", out);
    for (size_t i = 0; i < rows && !ferror(out); i++) {
        const struct weir_row *row = weir_table_row(table, i, error);
        if (!row || !put(i ? ",\n  " : "\n  ", row_json(topic, row), out, error))
            return false;
    }
    fputs("]}\n", out);
    return true;
}
