/* Prepares a user's statement, and learns from that which tables and columns to load. */
#include "archive/store.h"
#include "archive/users.h"

#include <ctype.h>
#include <string.h>

static int authorize(void *context, int action, const char *table_name, const char *column_name,
                     const char *database, const char *view)
{
    (void)database, (void)view;
    /* These count as reading for sqlite3_stmt_readonly. */
    if (action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA ||
        action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT)
        return SQLITE_DENY;
    struct weir_sql_table *table =
        action == SQLITE_READ && table_name ? weir_tables_find(context, table_name) : NULL;
    if (!table)
        return SQLITE_OK;
    table->is_wanted = true;
    for (size_t i = 0; i < table->columns.count; i++)
        if (strcasecmp(table->columns.items[i].name, column_name) == 0)
            table->columns.items[i].is_wanted = true;
    return SQLITE_OK;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool mentions(const char *sql, const char *word)
{
    for (const char *at = sql; (at = strcasestr(at, word)); at++)
        if ((at == sql || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return true;
    return false;
}

/* SQLite does not ask leave to read the columns that USING and NATURAL compare. Going by the
 * statement's words can only load too much. */
static void want_joined(struct weir_tables *catalog, const char *sql)
{
    bool is_natural = mentions(sql, "natural");
    if (!is_natural && !mentions(sql, "using"))
        return;
    for (size_t i = 0; i < catalog->tables.count; i++) {
        struct weir_sql_table *table = &catalog->tables.items[i];
        if (!mentions(sql, table->name))
            continue;
        table->is_wanted = true;
        for (size_t j = 0; j < table->columns.count; j++)
            table->columns.items[j].is_wanted |=
                is_natural || mentions(sql, table->columns.items[j].name);
    }
}

/* To create every table would take longer than reading fifty small logs. */
static bool lay_out_mentioned(struct weir_store *store, const char *sql, struct weir_error *error)
{
    bool reads_schema = strcasestr(sql, "sqlite_") || strcasestr(sql, "pragma_");
    for (size_t i = 0; !store->is_kept && i < store->catalog.tables.count; i++) {
        const struct weir_sql_table *table = &store->catalog.tables.items[i];
        if ((reads_schema || mentions(sql, table->name)) &&
            !weir_table_lay_out(store->database, table, error))
            return false;
    }
    return true;
}

static bool fail_with_advice(sqlite3 *database, const char *sql, struct weir_error *error)
{
    const char *cause = sqlite3_errmsg(database);
    if (strstr(cause, "no such table") == cause)
        return weir_fail(error, "SQL: %s; 'weir query --tables' lists them", cause);
    if (strstr(cause, "no such column") == cause)
        return weir_fail(error, "SQL: %s; 'weir query --columns TABLE' lists them%s", cause,
                         strchr(sql, '"') ? ", and text takes single quotes" : "");
    return weir_sql_fail(database, error);
}

static bool prepare_one(sqlite3 *database, const char *sql, sqlite3_stmt **statement,
                        struct weir_error *error)
{
    sqlite3_stmt *second;
    const char *rest;
    int code = sqlite3_prepare_v2(database, sql, -1, statement, &rest);
    if (code == SQLITE_AUTH || (*statement && !sqlite3_stmt_readonly(*statement)))
        return weir_fail(error, "SQL: the statement may only read, as SELECT does");
    if (code != SQLITE_OK)
        return fail_with_advice(database, sql, error);
    if (!*statement)
        return weir_fail(error, "SQL: there is no statement");
    if (sqlite3_bind_parameter_count(*statement))
        return weir_fail(error, "SQL: the statement has parameters, and nothing gives them values");
    return (sqlite3_prepare_v2(database, rest, -1, &second, NULL) == SQLITE_OK && !second) ||
           weir_fail(error, "SQL: there is more than one statement");
}

sqlite3_stmt *weir_store_prepare(struct weir_store *store, const char *sql,
                                 struct weir_error *error)
{
    if (!lay_out_mentioned(store, sql, error) || !weir_users_add_function(store->database, error))
        return NULL;
    sqlite3_stmt *statement;
    sqlite3_set_authorizer(store->database, authorize, &store->catalog);
    bool is_prepared = prepare_one(store->database, sql, &statement, error);
    sqlite3_set_authorizer(store->database, NULL, NULL);
    want_joined(&store->catalog, sql);
    return is_prepared ? statement : NULL;
}
