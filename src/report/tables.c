/* The topics of `weir show`, with as many of their costliest rows as the page has room for. */
#include "analysis/topic.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

enum { RANK_BANDS = 128 };

/* Lists by rank would fill the page, and a row's lines tell what the others hold. */
static bool is_wanted(const struct weir_column *column)
{
    if (column->kind == WEIR_COLUMN_INTEGERS)
        return strcmp(column->key, "calls_by_size") == 0;
    return column->kind != WEIR_COLUMN_JSON || strcmp(column->key, "tree") == 0 ||
           strcmp(column->key, "files") == 0;
}

static json_t *time_by_rank(const struct weir_report *report, const struct weir_cell *cells)
{
    const struct weir_cell *ranks = &cells[weir_topic_column_number(&weir_topic_calls, "ranks")];
    const struct weir_cell *times =
        &cells[weir_topic_column_number(&weir_topic_calls, "nanoseconds_by_rank")];
    struct weir_grid grid = {
        .room = {RANK_BANDS, 1},
        .step = {weir_grid_rank_step(report->summary->ranks, RANK_BANDS), 1},
    };
    struct weir_error error;
    bool is_added = true;
    for (size_t i = 0; i < ranks->length && i < times->length && is_added; i++) {
        double rank = (double)ranks->integers[i];
        is_added = weir_grid_add(&grid, (struct weir_patch){{rank, 0}, {rank + 1, 1}},
                                 (double)times->integers[i] * 1e-9, &error);
    }
    json_t *json = is_added ? weir_report_grid(&grid) : NULL;
    free(grid.cells);
    return json;
}

json_t *weir_report_row(const struct weir_report *report, const struct weir_topic *topic,
                        const struct weir_row *row)
{
    struct weir_cell cells[WEIR_MOST_COLUMNS] = {0};
    for (size_t i = 0; topic->columns[i].key; i++)
        if (is_wanted(&topic->columns[i]))
            cells[i] = row->cells[i];
    struct weir_row lean = *row;
    lean.cells = cells;
    json_t *json = weir_json_row(topic, &lean);
    if (row->depth)
        json = weir_json_with(json, "depth", json_integer((json_int_t)row->depth));
    if (topic == &weir_topic_calls)
        json = weir_json_with(json, "seconds_by_rank", time_by_rank(report, row->cells));
    if (!row->line_count || topic == &weir_topic_types)
        return json;
    json_t *lines = json_array();
    for (size_t i = 0; i < row->line_count; i++)
        lines = weir_json_appended(lines, weir_json_text(row->lines[i]));
    return weir_json_with(json, "lines", lines);
}

static json_t *shown_columns(const struct weir_topic *topic)
{
    json_t *headings = json_object();
    for (const struct weir_column *column = topic->columns; column->key; column++)
        if (column->heading)
            headings = weir_json_with(headings, column->key, json_string(column->heading));
    return headings;
}

json_t *weir_report_table(const struct weir_report *report, struct weir_table *table, size_t room,
                          struct weir_error *error)
{
    const struct weir_topic *topic = weir_table_topic(table);
    json_t *rows = json_array();
    for (size_t i = 0; i < weir_table_row_count(table) && room && rows; i++) {
        const struct weir_row *row = weir_table_row(table, i, error);
        rows = weir_report_listed(rows, row ? weir_report_row(report, topic, row) : NULL, &room);
    }
    return json_pack("{so so so sI so}", "kinds", weir_json_columns(topic), "headings",
                     shown_columns(topic), "notes",
                     weir_report_trimmed(weir_json_table_notes(table)), "row_count",
                     (json_int_t)weir_table_row_count(table), "rows", rows);
}

json_t *weir_report_topic(const struct weir_report *report, const char *name, size_t room,
                          struct weir_error *error)
{
    struct weir_table *table = weir_table_new(report->log, weir_topic_find(name), error);
    json_t *json = table ? weir_report_table(report, table, room, error) : NULL;
    weir_table_free(table);
    return json;
}
