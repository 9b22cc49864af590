/* The rows of an SQL statement as CSV, or as a JSON array with an object on each line. */
#include "cli/dump_cells.h"
#include "cli/result.h"

#include <stdlib.h>

char *weir_result_value(sqlite3_stmt *statement, int column)
{
    if (sqlite3_column_type(statement, column) != SQLITE_BLOB)
        return sqlite3_mprintf("%s", weir_sql_text(statement, column));
    const uint8_t *bytes = sqlite3_column_blob(statement, column);
    size_t size = (size_t)sqlite3_column_bytes(statement, column);
    char *text = sqlite3_malloc64(2 * size + 1);
    if (text)
        *text = '\0';
    for (size_t i = 0; text && i < size; i++)
        sprintf(text + 2 * i, "%02x", bytes[i]);
    return text;
}

/* Takes over the text. Unlike a log's, it may be empty and yet known. */
static void put_text(struct weir_text *line, bool is_json, char *text)
{
    line->failed |= !text;
    if (text && !*text)
        weir_text_put_string(line, "\"\"");
    else
        weir_cells_put_text(line, is_json, text);
    sqlite3_free(text);
}

static void put_value(struct weir_text *line, bool is_json, sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB)
        put_text(line, is_json, weir_result_value(statement, column));
    else if (type == SQLITE_NULL || !isfinite(sqlite3_column_double(statement, column)))
        weir_cells_put_text(line, is_json, NULL);
    else
        weir_text_put_string(line, weir_sql_text(statement, column));
}

/* A name that an earlier column has too is numbered, or a reader would keep only one of them. */
static char *unique_name(sqlite3_stmt *statement, int column)
{
    const char *name = sqlite3_column_name(statement, column);
    int number = 1;
    for (int i = 0; i < column; i++)
        number += sqlite3_stricmp(name, sqlite3_column_name(statement, i)) == 0;
    return sqlite3_mprintf(number > 1 ? "%s:%d" : "%s", name, number);
}

struct lines {
    sqlite3_stmt *statement;
    bool is_json;
    int count;
    struct weir_text *keys, line;
};

static void put_row(struct lines *lines, bool has_keys, bool has_values)
{
    struct weir_text *line = &lines->line;
    for (int i = 0; i < lines->count; i++) {
        weir_text_put_string(line, i ? "," : "");
        line->failed |= lines->keys[i].failed;
        if (has_keys && !line->failed)
            weir_text_put(line, lines->keys[i].items, lines->keys[i].count);
        weir_text_put_string(line, has_keys && has_values ? ":" : "");
        if (has_values)
            put_value(line, lines->is_json, lines->statement, i);
    }
    weir_text_put_string(line, lines->is_json ? "}" : "\n");
    if (!line->failed)
        fwrite(line->items, 1, line->count, stdout);
    line->count = 0;
}

static bool put_rows(struct lines *lines, size_t limit, struct weir_error *error)
{
    enum weir_step step = weir_sql_step(lines->statement, error);
    if (step == WEIR_STEP_FAILED)
        return false;
    if (lines->is_json)
        putchar('[');
    else
        put_row(lines, true, false);
    for (size_t rows = 0; step == WEIR_STEP_ROW;) {
        if (lines->is_json)
            fputs(rows ? ",\n{" : "\n{", stdout);
        put_row(lines, lines->is_json, true);
        if (lines->line.failed)
            break;
        step = ++rows < limit && !ferror(stdout) ? weir_sql_step(lines->statement, error)
                                                 : WEIR_STEP_END;
    }
    /* After a failure the array stays open, so that it cannot pass for the whole answer. */
    if (lines->is_json && step == WEIR_STEP_END)
        puts("\n]");
    return lines->line.failed ? weir_fail_memory(error) : step == WEIR_STEP_END;
}

bool weir_result_as_data(const struct weir_result *result, struct weir_error *error)
{
    struct lines lines = {result->statement, result->format == WEIR_RESULT_JSON,
                          .count = sqlite3_column_count(result->statement)};
    if (!(lines.keys = calloc((size_t)lines.count + 1, sizeof *lines.keys)))
        return weir_fail_memory(error);
    for (int i = 0; i < lines.count; i++)
        put_text(&lines.keys[i], lines.is_json, unique_name(lines.statement, i));
    bool is_put = put_rows(&lines, result->limit, error);
    for (int i = 0; i < lines.count; i++)
        free(lines.keys[i].items);
    free(lines.keys);
    free(lines.line.items);
    return is_put;
}
