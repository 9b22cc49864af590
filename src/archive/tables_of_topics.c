/* A table for each topic of `weir show`, and one for the parts of its rows. */
#include "archive/rows.h"
#include "weir/table.h"

#include <stdio.h>

static const struct weir_sql_column keys[] = {
    WEIR_INTEGER("position", "The row's place in `weir show`, from 1. Its parts have the same."),
    {0},
};

static enum weir_type type_of(enum weir_column_kind kind)
{
    if (kind == WEIR_COLUMN_SECONDS || kind == WEIR_COLUMN_SHARE)
        return WEIR_TYPE_REAL;
    return kind >= WEIR_COLUMN_TEXT ? WEIR_TYPE_TEXT : WEIR_TYPE_INTEGER;
}

static bool put_row(struct weir_rows_out *out, size_t index, const struct weir_row *row,
                    struct weir_error *error)
{
    weir_rows_integer(out, (int64_t)index + 1);
    const struct weir_column *column;
    for (size_t i = 0; (column = weir_topic_column(out->table->subject, i)); i++) {
        const struct weir_cell *cell = &row->cells[i];
        if (!cell->is_set)
            weir_rows_null(out);
        else if (column->kind == WEIR_COLUMN_INTEGERS)
            weir_rows_list(out, cell->integers, cell->length);
        else if (type_of(column->kind) == WEIR_TYPE_TEXT)
            weir_rows_text(out, cell->text);
        else if (type_of(column->kind) == WEIR_TYPE_REAL)
            weir_rows_amount(out, cell->real);
        else
            weir_rows_count(out, cell->integer);
    }
    return weir_rows_end(out, error);
}

static bool fill(struct weir_rows_out *out, struct weir_error *error)
{
    struct weir_table *table = weir_table_new(out->log, out->table->subject, error);
    bool is_put = table, by_part = out->table->is_breakdown;
    for (size_t i = 0; is_put && i < weir_table_row_count(table); i++) {
        const struct weir_row *row = weir_table_row(table, i, error);
        is_put = row && (by_part || put_row(out, i, row, error));
        for (size_t part = 0; is_put && by_part && part < row->part_count; part++)
            is_put = put_row(out, i, &row->parts[part], error);
    }
    weir_table_free(table);
    return is_put;
}

static void add_table(struct weir_tables *catalog, const struct weir_topic *topic,
                      const char *parts)
{
    struct weir_sql_table table = {
        .description = parts ? "The parts of that table's rows." : weir_topic_description(topic),
        .fill = fill,
        .subject = topic,
        .is_breakdown = parts,
    };
    const char *name = weir_topic_name(topic);
    if (parts)
        snprintf(table.name, sizeof table.name, "%s_%s", name, parts);
    else
        snprintf(table.name, sizeof table.name, "%s%s",
                 weir_tables_find(catalog, name) ? "show_" : "", name);
    weir_tables_add_table(catalog, table, keys);
    const struct weir_column *column;
    for (size_t i = 0; (column = weir_topic_column(topic, i)); i++)
        weir_tables_add_column(catalog, column->key, type_of(column->kind),
                               "As in `weir show --json`.");
}

void weir_tables_of_topics(struct weir_tables *catalog)
{
    const struct weir_topic *topic;
    for (size_t i = 0; (topic = weir_topic_at(i)); i++) {
        add_table(catalog, topic, NULL);
        if (weir_topic_parts(topic))
            add_table(catalog, topic, weir_topic_parts(topic));
    }
}
