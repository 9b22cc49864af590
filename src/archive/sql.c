/* SQLite's calls in Weir's error convention. */
#include "archive/sql.h"

#include <stdarg.h>

sqlite3 *weir_sql_open(const char *path, struct weir_error *error)
{
    /* SQLite gives a meaning to names such as ":memory:" and "file:x". */
    char *name = sqlite3_mprintf("%s%s", path && *path != '/' ? "./" : "", path ? path : "");
    sqlite3 *database = NULL;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    int code = name ? sqlite3_open_v2(name, &database, flags, NULL) : SQLITE_NOMEM;
    sqlite3_free(name);
    if (code == SQLITE_OK)
        return database;
    weir_fail(error, "%s: %s", path ? path : "the temporary database", sqlite3_errstr(code));
    sqlite3_close(database);
    return NULL;
}

void weir_sql_close(sqlite3 *database)
{
    for (sqlite3_stmt *each; database && (each = sqlite3_next_stmt(database, NULL));)
        sqlite3_finalize(each);
    sqlite3_close(database);
}

bool weir_sql_fail(sqlite3 *database, struct weir_error *error)
{
    const char *path = sqlite3_db_filename(database, "main");
    int code = sqlite3_errcode(database);
    if (code == SQLITE_ERROR || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG)
        path = "SQL";
    return weir_fail(error, "%s: %s", path && *path ? path : "the temporary database in $TMPDIR",
                     sqlite3_errmsg(database));
}

bool weir_sql_run(sqlite3 *database, struct weir_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!sql)
        return weir_fail_memory(error);
    int code = sqlite3_exec(database, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return code == SQLITE_OK || weir_sql_fail(database, error);
}

sqlite3_stmt *weir_sql_prepare(sqlite3 *database, struct weir_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite3_stmt *statement = NULL;
    if (!sql)
        weir_fail_memory(error);
    else if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK)
        weir_sql_fail(database, error);
    sqlite3_free(sql);
    return statement;
}

bool weir_sql_number(sqlite3 *database, const char *sql, int64_t *number, struct weir_error *error)
{
    sqlite3_stmt *statement = weir_sql_prepare(database, error, "%s", sql);
    bool is_read = statement && weir_sql_step(statement, error) != WEIR_STEP_FAILED;
    *number = is_read ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return is_read;
}

enum weir_step weir_sql_step(sqlite3_stmt *statement, struct weir_error *error)
{
    int code = sqlite3_step(statement);
    if (code == SQLITE_ROW || code == SQLITE_DONE)
        return code == SQLITE_ROW ? WEIR_STEP_ROW : WEIR_STEP_END;
    weir_sql_fail(sqlite3_db_handle(statement), error);
    return WEIR_STEP_FAILED;
}

bool weir_sql_finish(sqlite3_stmt *statement, struct weir_error *error)
{
    bool is_done = weir_sql_step(statement, error) != WEIR_STEP_FAILED;
    sqlite3_reset(statement);
    return is_done;
}
