/* The topic `types`: MPI-IO accesses by the constructor of their datatype, as Darshan 2.x counted.
 */
#include "analysis/amount.h"
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "base/error.h"
#include "weir/format.h"

#include <stdlib.h>
#include <string.h>

enum { SHARE, ACCESSES, NAME };

static const struct weir_column columns[] = {
    [SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [ACCESSES] = {"accesses", "Accesses", WEIR_COLUMN_COUNT},
    [NAME] = {"name", "Constructor", WEIR_COLUMN_TEXT},
    {0},
};

struct constructor {
    const char *combiner;
    int counter;
    int64_t accesses;
};

struct types {
    WEIR_VECTOR(struct constructor) each;
    int64_t accesses;
};

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    struct types *types = context;
    for (size_t i = 0; i < types->each.count; i++) {
        struct constructor *constructor = &types->each.items[i];
        int64_t accesses = weir_cursor_values(cursor)[constructor->counter].integer;
        weir_add_count(&constructor->accesses, accesses);
        weir_add_count(&types->accesses, accesses);
    }
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct constructor *a = first, *b = second;
    int order = weir_descending((double)a->accesses, (double)b->accesses);
    return order ? order : a->counter - b->counter;
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct types *types = table->state;
    const struct weir_module *module = weir_scan_module(table->log, "V2");
    if (!module)
        return true;
    for (int counter = 0; counter < weir_counter_count(module); counter++) {
        const char *combiner = strstr(weir_counter_name(module, counter), "COMBINER_");
        if (!combiner)
            continue;
        struct constructor *constructor = weir_vector_add(&types->each, 1);
        if (!constructor)
            return weir_fail_memory(error);
        *constructor = (struct constructor){combiner, counter, 0};
    }
    if (!weir_section_visit(weir_log_find_section(table->log, "V2"), WEIR_RECORDS, take_row, types,
                            error))
        return false;
    qsort(types->each.items, types->each.count, sizeof *types->each.items, by_cost);
    while (table->row_count < types->each.count && types->each.items[table->row_count].accesses)
        table->row_count++;
    weir_prose_note(&table->prose, "constructors-only",
                    "Darshan 2.x counted only the outermost constructor of datatypes in MPI-IO, "
                    "with no layout or time. NAMED is a predefined type, such as MPI_BYTE.");
    return true;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct types *types = table->state;
    const struct constructor *constructor = &types->each.items[index];
    cells[SHARE] =
        weir_real_cell(weir_ratio((double)constructor->accesses, (double)types->accesses));
    cells[ACCESSES] = weir_integer_cell(constructor->accesses);
    cells[NAME] = weir_text_cell(weir_prose_text(&table->scratch, "MPI_%s", constructor->combiner));
}

static void release(void *state)
{
    free(((struct types *)state)->each.items);
}

const struct weir_topic weir_topic_types = {
    .name = "types",
    .description = "MPI datatypes, by constructor.",
    .absence = "The log has no record of MPI datatypes.",
    .columns = columns,
    .state_size = sizeof(struct types),
    .load = load,
    .fill = fill,
    .release = release,
};
