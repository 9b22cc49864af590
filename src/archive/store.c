/* Opens a store, and lays out its tables. */
#include "archive/store.h"

#include "log/source.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* New tables and columns leave the version alone: they are added, and are NULL for earlier logs. */
enum { APPLICATION_ID = 0x57656972 /* "Weir" */, VERSION = 1, PATIENCE_MS = 60 * 1000 };

/* Reads the header itself, since SQLite would replay another program's journal on opening. */
static bool check_file(const char *path, bool will_add, struct weir_error *error)
{
    struct stat status;
    if (will_add && stat(path, &status) != 0 && errno == ENOENT)
        return true;
    struct {
        char magic[16], skipped[52];
        uint32_t application;
    } header = {0};
    struct weir_source source;
    bool is_read = weir_source_open(&source, path, error) &&
                   (source.size < sizeof header ||
                    weir_source_read(&source, 0, sizeof header, &header, error));
    weir_source_close(&source);
    if (!is_read || (will_add && source.size == 0))
        return is_read;
    if (memcmp(header.magic, "SQLite format 3", sizeof header.magic) != 0)
        return weir_fail(error, "%s: not a database", path);
    return be32toh(header.application) == APPLICATION_ID ||
           weir_fail(error, "%s: another program's database", path);
}

static bool check_version(sqlite3 *database, const char *path, struct weir_error *error)
{
    int64_t version;
    return weir_sql_number(database, "PRAGMA user_version", &version, error) &&
           (version <= VERSION ||
            weir_fail(error, "%s: a database of version %lld; this release of Weir knows %d", path,
                      (long long)version, VERSION));
}

static bool has_column(sqlite3 *database, const char *table, const char *column)
{
    return sqlite3_table_column_metadata(database, "main", table, column, NULL, NULL, NULL, NULL,
                                         NULL) == SQLITE_OK;
}

bool weir_table_lay_out(sqlite3 *database, const struct weir_sql_table *table,
                        struct weir_error *error)
{
    bool is_new = !has_column(database, table->name, "job");
    sqlite3_str *sql = sqlite3_str_new(database);
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct weir_sql_column *column = &table->columns.items[i];
        const char *type = weir_sql_type(column->type);
        if (is_new)
            sqlite3_str_appendf(sql, ", \"%w\" %s", column->name, type);
        else if (!has_column(database, table->name, column->name))
            sqlite3_str_appendf(sql, "ALTER TABLE \"%w\" ADD \"%w\" %s;", table->name, column->name,
                                type);
    }
    if (sqlite3_str_errcode(sql) != SQLITE_OK) {
        sqlite3_free(sqlite3_str_finish(sql));
        return weir_fail_memory(error);
    }
    if (!is_new)
        return weir_sql_run(database, error, "%z;", sqlite3_str_finish(sql));
    return weir_sql_run(database, error, "CREATE TABLE \"%w\" (job INTEGER%z)", table->name,
                        sqlite3_str_finish(sql));
}

static bool lay_out(struct weir_store *store, struct weir_error *error)
{
    sqlite3 *database = store->database;
    if (!weir_sql_run(database, error, "BEGIN IMMEDIATE"))
        return false;
    for (size_t i = 0; i < store->catalog.tables.count; i++)
        if (!weir_table_lay_out(database, &store->catalog.tables.items[i], error))
            return false;
    return weir_sql_run(database, error,
                        "CREATE INDEX IF NOT EXISTS jobs_by_log ON jobs (log);"
                        "CREATE INDEX IF NOT EXISTS jobs_by_stamp ON jobs (stamp);"
                        "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                        APPLICATION_ID, VERSION);
}

static bool open_database(struct weir_store *store, const char *path, bool will_add,
                          struct weir_error *error)
{
    if ((path && !check_file(path, will_add, error)) ||
        !(store->database = weir_sql_open(path, error)))
        return false;
    sqlite3_busy_timeout(store->database, PATIENCE_MS);
    /* The file may be another user's work. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
#ifdef SQLITE_DBCONFIG_DQS_DML /* RHEL 8's SQLite has none */
    /* Or else a misspelt column in double quotes is taken for text. */
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
#endif
    if (!path)
        return weir_sql_run(store->database, error, "PRAGMA journal_mode = OFF") &&
               weir_table_lay_out(store->database, weir_tables_find(&store->catalog, "jobs"),
                                  error);
    for (size_t i = 0; i < store->catalog.tables.count; i++)
        weir_table_want_all(&store->catalog.tables.items[i]);
    return check_version(store->database, path, error) && (!will_add || lay_out(store, error)) &&
           (stat(path, &store->file) == 0 || weir_fail_errno(error, "%s", path));
}

struct weir_store *weir_store_open(const char *path, bool will_add, struct weir_error *error)
{
    struct weir_store *store = calloc(1, sizeof *store);
    if (!store) {
        weir_fail_memory(error);
        return NULL;
    }
    store->is_kept = path;
    if (weir_tables_make(&store->catalog, error) && open_database(store, path, will_add, error))
        return store;
    weir_store_close(store);
    return NULL;
}

void weir_store_close(struct weir_store *store)
{
    if (!store)
        return;
    weir_sql_close(store->database);
    weir_tables_free(&store->catalog);
    free(store);
}

void weir_table_want_all(struct weir_sql_table *table)
{
    table->is_wanted = true;
    for (size_t i = 0; i < table->columns.count; i++)
        table->columns.items[i].is_wanted = true;
}

static bool prepare_table(sqlite3 *database, struct weir_sql_table *table, struct weir_error *error)
{
    if (!weir_sql_run(database, error, "CREATE INDEX IF NOT EXISTS \"%w_by_job\" ON \"%w\" (job)",
                      table->name, table->name))
        return false;
    sqlite3_str *names = sqlite3_str_new(database), *values = sqlite3_str_new(database);
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].is_wanted) {
            sqlite3_str_appendf(names, ", \"%w\"", table->columns.items[i].name);
            sqlite3_str_appendall(values, ", ?");
        }
    bool is_whole = !sqlite3_str_errcode(names) && !sqlite3_str_errcode(values);
    table->insert =
        weir_sql_prepare(database, error, "INSERT INTO \"%w\" (rowid, job%z) VALUES (?, ?%z)",
                         table->name, sqlite3_str_finish(names), sqlite3_str_finish(values));
    return (is_whole || weir_fail_memory(error)) && table->insert &&
           (table->remove =
                weir_sql_prepare(database, error, "DELETE FROM \"%w\" WHERE job = ?", table->name));
}

bool weir_store_prepare_tables(struct weir_store *store, struct weir_error *error)
{
    for (size_t i = 0; i < store->catalog.tables.count; i++) {
        struct weir_sql_table *table = &store->catalog.tables.items[i];
        if (table->is_wanted && !prepare_table(store->database, table, error))
            return false;
    }
    return true;
}
