/* The catalog as rows, for `weir query --tables` and `--columns`. */
#include "archive/store.h"

static bool add_row(sqlite3_stmt *insert, const char *table, const char *column, const char *type,
                    const char *description, struct weir_error *error)
{
    weir_sql_bind_text(insert, 1, table);
    weir_sql_bind_text(insert, 2, column);
    weir_sql_bind_text(insert, 3, type);
    weir_sql_bind_text(insert, 4, description);
    return weir_sql_finish(insert, error);
}

static bool add_table(sqlite3_stmt *insert, const struct weir_sql_table *table,
                      struct weir_error *error)
{
    bool is_added = add_row(insert, table->name, NULL, NULL, table->description, error) &&
                    add_row(insert, table->name, "job", weir_sql_type(WEIR_TYPE_INTEGER),
                            "The log's number, the same in every table.", error);
    for (size_t i = 0; is_added && i < table->columns.count; i++) {
        const struct weir_sql_column *column = &table->columns.items[i];
        is_added = add_row(insert, table->name, column->name, weir_sql_type(column->type),
                           column->description, error);
    }
    return is_added;
}

sqlite3_stmt *weir_store_describe(struct weir_store *store, bool by_column, const char *table,
                                  struct weir_error *error)
{
    sqlite3 *database = store->database;
    const struct weir_sql_table *chosen = table ? weir_tables_find(&store->catalog, table) : NULL;
    if (table && !chosen) {
        weir_fail(error, "no such table: %s; 'weir query --tables' lists them", table);
        return NULL;
    }
    if (!weir_sql_run(database, error,
                      "CREATE TEMP TABLE catalog (owner, name, type, description)"))
        return NULL;
    sqlite3_stmt *insert =
        weir_sql_prepare(database, error, "INSERT INTO catalog VALUES (?, ?, ?, ?)");
    for (size_t i = 0; i < store->catalog.tables.count; i++) {
        const struct weir_sql_table *each = &store->catalog.tables.items[i];
        if (!insert || ((!chosen || each == chosen) && !add_table(insert, each, error)))
            return NULL;
    }
    return weir_sql_prepare(
        database, error,
        "SELECT owner AS \"table\", %s description FROM catalog WHERE name %s ORDER BY rowid",
        by_column ? "name AS \"column\", type," : "", by_column ? "NOT NULL" : "IS NULL");
}
