/* Any table as one JSON object, with a row on each line, so that only one is in memory. */
#include "cli/show_views.h"
#include "json/json.h"

bool weir_table_as_json(struct weir_table *table, size_t rows, FILE *out, struct weir_error *error)
{
    const struct weir_topic *topic = weir_table_topic(table);
    fprintf(out, "{\"topic\": \"%s\", \"row_count\": %zu,", weir_topic_name(topic),
            weir_table_row_count(table));
    if (!weir_json_put("\n \"columns\": ", weir_json_columns(topic), 0, out, error) ||
        !weir_json_put(",\n \"notes\": ", weir_json_table_notes(table), 0, out, error))
        return false;
    fputs(",\n \"rows\": [", out);
    for (size_t i = 0; i < rows && !ferror(out); i++) {
        const struct weir_row *row = weir_table_row(table, i, error);
        if (!row || !weir_json_put(i ? ",\n  " : "\n  ", weir_json_row(topic, row), 0, out, error))
            return false;
    }
    fputs("]}\n", out);
    return true;
}
