/* Builds the catalog of tables. */
#include "archive/tables.h"

#include <stdlib.h>
#include <strings.h>

void weir_tables_add_table(struct weir_tables *catalog, struct weir_sql_table table,
                           const struct weir_sql_column *columns)
{
    struct weir_sql_table *added = weir_vector_add(&catalog->tables, 1);
    catalog->lacks_memory |= !added;
    if (added)
        *added = table;
    for (; columns->name; columns++)
        weir_tables_add_column(catalog, columns->name, columns->type, columns->description);
}

void weir_tables_add_column(struct weir_tables *catalog, const char *name, enum weir_type type,
                            const char *description)
{
    if (catalog->lacks_memory)
        return;
    struct weir_sql_table *last = &catalog->tables.items[catalog->tables.count - 1];
    struct weir_sql_column *added = weir_vector_add(&last->columns, 1);
    catalog->lacks_memory |= !added;
    if (added)
        *added = (struct weir_sql_column){name, description, type, false};
}

struct weir_sql_table *weir_tables_find(const struct weir_tables *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->tables.count; i++)
        if (strcasecmp(catalog->tables.items[i].name, name) == 0)
            return &catalog->tables.items[i];
    return NULL;
}

bool weir_tables_make(struct weir_tables *catalog, struct weir_error *error)
{
    weir_tables_of_job(catalog);
    weir_tables_of_summary(catalog);
    weir_tables_of_trace(catalog);
    weir_tables_of_modules(catalog);
    weir_tables_of_topics(catalog);
    return !catalog->lacks_memory || weir_fail_memory(error);
}

void weir_tables_free(struct weir_tables *catalog)
{
    for (size_t i = 0; i < catalog->tables.count; i++)
        free(catalog->tables.items[i].columns.items);
    free(catalog->tables.items);
}

const char *weir_sql_type(enum weir_type type)
{
    static const char *const names[] = {"INTEGER", "REAL", "TEXT"};
    return names[type];
}
