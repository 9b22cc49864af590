/* The catalog of SQL tables, and what fills each from a log. */
#pragma once

#include "archive/sql.h"
#include "base/vector.h"
#include "weir/summary.h"

struct weir_sql_column {
    const char *name, *description;
    enum weir_type type;
    bool is_wanted;
};

struct weir_rows_out;

/* Puts the rows that one log has for the current table. */
typedef bool weir_filler(struct weir_rows_out *out, struct weir_error *error);

/* Every table also begins with the column `job`, which is not among these. */
struct weir_sql_table {
    char name[48];
    const char *description;
    WEIR_VECTOR(struct weir_sql_column) columns;
    weir_filler *fill;
    const void *subject; /* a module or a topic */
    bool is_breakdown;   /* of the subject's rows: a module's detail, or a topic's parts */
    bool is_wanted;
    sqlite3_stmt *insert, *remove;
};

struct weir_tables {
    WEIR_VECTOR(struct weir_sql_table) tables;
    bool lacks_memory;
};

/* Columns go to the last table, and lists of them end with a NULL name. */
void weir_tables_add_table(struct weir_tables *catalog, struct weir_sql_table table,
                           const struct weir_sql_column *columns);
void weir_tables_add_column(struct weir_tables *catalog, const char *name, enum weir_type type,
                            const char *description);
struct weir_sql_table *weir_tables_find(const struct weir_tables *catalog, const char *name);

/* Each is defined in the file of its name. Topics come last, to take the names that are left. */
void weir_tables_of_job(struct weir_tables *catalog);
void weir_tables_of_summary(struct weir_tables *catalog);
void weir_tables_of_trace(struct weir_tables *catalog);
void weir_tables_of_modules(struct weir_tables *catalog);
void weir_tables_of_topics(struct weir_tables *catalog);

bool weir_tables_make(struct weir_tables *catalog, struct weir_error *error);
void weir_tables_free(struct weir_tables *catalog);

const char *weir_sql_type(enum weir_type type);

#define WEIR_INTEGER(name, description)                                                            \
    {                                                                                              \
        name, description, WEIR_TYPE_INTEGER, false                                                \
    }
#define WEIR_REAL(name, description)                                                               \
    {                                                                                              \
        name, description, WEIR_TYPE_REAL, false                                                   \
    }
#define WEIR_TEXT(name, description)                                                               \
    {                                                                                              \
        name, description, WEIR_TYPE_TEXT, false                                                   \
    }
