/* SQLite's calls in Weir's error convention. */
#pragma once

#include "base/error.h"
#include "weir/log.h"

#include <sqlite3.h>

/* With no path the database is private, and spills to an unnamed file once it outgrows a small
 * cache. Threads may share a connection only under a lock of their own. */
sqlite3 *weir_sql_open(const char *path, struct weir_error *error);
/* Finalizes its statements too. */
void weir_sql_close(sqlite3 *database);

/* Words the connection's last error, and returns false. */
bool weir_sql_fail(sqlite3 *database, struct weir_error *error);

/* The format is sqlite3_mprintf's. It is for Weir's own words: all else is bound. */
bool weir_sql_run(sqlite3 *database, struct weir_error *error, const char *format, ...);
sqlite3_stmt *weir_sql_prepare(sqlite3 *database, struct weir_error *error, const char *format,
                               ...);
/* Runs a statement that gives one integer. */
bool weir_sql_number(sqlite3 *database, const char *sql, int64_t *number, struct weir_error *error);

enum weir_step weir_sql_step(sqlite3_stmt *statement, struct weir_error *error);
/* Runs a statement that gives no rows, and leaves it ready for its next use. */
bool weir_sql_finish(sqlite3_stmt *statement, struct weir_error *error);

/* The text is not copied. */
static inline void weir_sql_bind_text(sqlite3_stmt *statement, int parameter, const char *text)
{
    sqlite3_bind_text(statement, parameter, text, -1, SQLITE_STATIC);
}

/* Empty for NULL. */
static inline const char *weir_sql_text(sqlite3_stmt *statement, int column)
{
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text ? (const char *)text : "";
}
