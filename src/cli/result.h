/* The rows of an SQL statement as a table, CSV or JSON. */
#pragma once

#include "archive/sql.h"
#include "weir/format.h"

enum weir_result_format { WEIR_RESULT_TEXT, WEIR_RESULT_CSV, WEIR_RESULT_JSON };

/* How a table for people shows a column. */
struct weir_look {
    const char *column, *heading;
    struct weir_quantity (*word)(double value); /* or NULL to show it as it is */
};

struct weir_result {
    sqlite3_stmt *statement;
    enum weir_result_format format;
    size_t limit;
    /* These end with a NULL column, and hide the columns that they lack. NULL shows all. */
    const struct weir_look *looks;
};

/* Each steps the statement and prints on stdout, where errors in writing are left. */
bool weir_result_as_text(const struct weir_result *result, struct weir_error *error);
bool weir_result_as_data(const struct weir_result *result, struct weir_error *error);

/* Any value but NULL as text, which the caller frees with sqlite3_free. A blob is in hexadecimal.
 */
char *weir_result_value(sqlite3_stmt *statement, int column);
