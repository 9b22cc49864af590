/* MPI-IO accesses by the constructor of their datatype, as Darshan 2.x counted them. */
#include "analysis/topic_types.h"

#include "base/error.h"
#include "weir/format.h"

#include <stdlib.h>
#include <string.h>

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    struct weir_types *types = context;
    for (size_t i = 0; i < types->constructors.count; i++) {
        struct weir_constructor *constructor = &types->constructors.items[i];
        int64_t accesses = weir_cursor_values(cursor)[constructor->counter].integer;
        weir_add_count(&constructor->accesses, accesses);
        weir_add_count(&types->accesses, accesses);
    }
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct weir_constructor *a = first, *b = second;
    int order = weir_descending((double)a->accesses, (double)b->accesses);
    return order ? order : a->counter - b->counter;
}

bool weir_types_load_v2(struct weir_table *table, struct weir_error *error)
{
    struct weir_types *types = table->state;
    const struct weir_module *module = weir_scan_module(table->log, "V2");
    for (int counter = 0; counter < weir_counter_count(module); counter++) {
        const char *combiner = strstr(weir_counter_name(module, counter), "COMBINER_");
        if (!combiner)
            continue;
        struct weir_constructor *constructor = weir_vector_add(&types->constructors, 1);
        if (!constructor)
            return weir_fail_memory(error);
        *constructor = (struct weir_constructor){combiner, counter, 0};
    }
    if (!weir_section_visit(weir_log_find_section(table->log, "V2"), WEIR_RECORDS, take_row, types,
                            error))
        return false;
    qsort(types->constructors.items, types->constructors.count, sizeof *types->constructors.items,
          by_cost);
    while (table->row_count < types->constructors.count &&
           types->constructors.items[table->row_count].accesses)
        table->row_count++;
    weir_prose_note(&table->prose, "constructors-only",
                    "Darshan 2.x counted only the outermost constructor of datatypes in MPI-IO, "
                    "with no layout or time. NAMED is a predefined type, such as MPI_BYTE.");
    return true;
}

void weir_types_fill_v2(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct weir_types *types = table->state;
    const struct weir_constructor *constructor = &types->constructors.items[index];
    cells[WEIR_TYPES_SHARE] =
        weir_real_cell(weir_ratio((double)constructor->accesses, (double)types->accesses));
    cells[WEIR_TYPES_ACCESSES] = weir_integer_cell(constructor->accesses);
    cells[WEIR_TYPES_NAME] =
        weir_text_cell(weir_prose_text(&table->scratch, "MPI_%s", constructor->combiner));
}
