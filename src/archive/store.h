/* What lies behind a store. */
#pragma once

#include "archive/archive.h"
#include "archive/tables.h"

#include <sys/stat.h>

struct weir_store {
    sqlite3 *database;
    bool is_kept;
    struct stat file; /* if it is kept */
    struct weir_tables catalog;
};

/* Creates the table, or adds the columns that it lacks. A temporary store begins with `jobs` alone.
 */
bool weir_table_lay_out(sqlite3 *database, const struct weir_sql_table *table,
                        struct weir_error *error);

void weir_table_want_all(struct weir_sql_table *table);

/* Gives each wanted table its index and statements. An insert takes a rowid, the job and the wanted
 * columns, and a removal takes the job. */
bool weir_store_prepare_tables(struct weir_store *store, struct weir_error *error);
