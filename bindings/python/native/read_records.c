/* A module's rows as the columns of `weir dump`: keys, then counters, then lists. */
#include "read.h"

#include <math.h>
#include <stdlib.h>

enum { RANK, ID, NAME, MOUNT, FILE_SYSTEM, PROCESS };

struct records {
    const struct weir_log *log;
    const struct weir_module *module;
    struct weir_array *table;
    size_t keys;
    size_t mount; /* of the last row */
    bool lacks_sync_times;
};

static enum weir_array_kind kind_of(const struct weir_module *module, int counter)
{
    enum weir_type type = weir_counter_type(module, counter);
    if (type != WEIR_TYPE_INTEGER)
        return type == WEIR_TYPE_REAL ? WEIR_ARRAY_REAL : WEIR_ARRAY_TEXT;
    return weir_counter_unit(module, counter) == WEIR_UNIT_ID ? WEIR_ARRAY_ID : WEIR_ARRAY_INTEGER;
}

static bool add_columns(const struct records *records)
{
    static const struct weir_array_column keys[] = {
        [RANK] = {WEIR_ARRAY_KEY, "rank", "The record's rank, or -1 for all of them."},
        [ID] = {WEIR_ARRAY_ID, "id", "The record id, the same in every module."},
        [NAME] = {WEIR_ARRAY_TEXT, "name", "What it is a record of."},
        [MOUNT] = {WEIR_ARRAY_TEXT, "mount", "The mount that holds that."},
        [FILE_SYSTEM] = {WEIR_ARRAY_TEXT, "file_system", "The mount's type."},
        [PROCESS] = {WEIR_ARRAY_INTEGER, "process", "Its PROCESS_NUMBER."},
    };
    const struct weir_module *module = records->module;
    bool is_added = records->table;
    for (size_t i = 0; is_added && i < records->keys; i++)
        is_added = weir_array_add_column(records->table, keys[i]);
    for (int i = 0; is_added && i < weir_counter_count(module); i++)
        is_added = weir_array_add_column(
            records->table,
            (struct weir_array_column){kind_of(module, i), weir_counter_name(module, i),
                                       weir_counter_description(module, i)});
    for (int i = 0; is_added && weir_list_name(module, i); i++)
        is_added = weir_array_add_column(
            records->table, (struct weir_array_column){WEIR_ARRAY_LIST, weir_list_name(module, i),
                                                       "A list of integers."});
    return is_added;
}

static bool set_text(struct weir_array *column, size_t row, const char *text)
{
    return weir_array_encode(column, text, (int32_t *)column->values + row);
}

static bool set_mount(struct records *records, size_t row, size_t mount)
{
    struct weir_array **columns = records->table->children.items;
    if (row && mount == records->mount) {
        int32_t *paths = columns[MOUNT]->values, *types = columns[FILE_SYSTEM]->values;
        paths[row] = paths[row - 1];
        types[row] = types[row - 1];
        return true;
    }
    records->mount = mount;
    return set_text(columns[MOUNT], row, weir_log_mount_path(records->log, mount)) &&
           set_text(columns[FILE_SYSTEM], row, weir_log_mount_type(records->log, mount));
}

static bool add_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct records *records = context;
    const struct weir_log *log = records->log;
    struct weir_array **columns = records->table->children.items;
    size_t row = records->table->length;
    uint64_t id = weir_cursor_id(cursor);
    if (!weir_array_add_rows(records->table, 1) ||
        !set_text(columns[NAME], row, weir_log_find_name(log, id)) ||
        !set_mount(records, row, weir_log_find_mount(log, id)))
        return weir_fail_memory(error);
    ((int64_t *)columns[RANK]->values)[row] = weir_cursor_rank(cursor);
    ((uint64_t *)columns[ID]->values)[row] = id;
    if (records->keys > PROCESS)
        ((int64_t *)columns[PROCESS]->values)[row] = weir_cursor_process(cursor);

    columns += records->keys;
    const union weir_value *values = weir_cursor_values(cursor);
    int counters = weir_counter_count(records->module);
    for (int i = 0; i < counters; i++)
        if (columns[i]->kind != WEIR_ARRAY_TEXT)
            ((union weir_value *)columns[i]->values)[row] = values[i];
        else if (!set_text(columns[i], row, values[i].text))
            return weir_fail_memory(error);
    for (int i = 0; weir_list_name(records->module, i); i++) {
        size_t count;
        const int64_t *items = weir_cursor_list(cursor, i, &count);
        if (!weir_array_set_list(columns[counters + i], row, items, count))
            return weir_fail_memory(error);
    }
    return true;
}

/* Gives every unknown number of a counter the one value that its kind has for that. */
static void mark_unknowns(const struct records *records, int counter)
{
    struct weir_array *column = records->table->children.items[records->keys + (size_t)counter];
    bool is_real = column->kind == WEIR_ARRAY_REAL;
    if (!is_real && column->kind != WEIR_ARRAY_INTEGER)
        return;
    union weir_value *values = column->values;
    union weir_value unknown =
        is_real ? (union weir_value){.real = NAN} : (union weir_value){.integer = WEIR_UNKNOWN};
    bool is_measured = weir_counter_is_measured(records->lacks_sync_times, column->name);
    for (size_t row = 0; row < column->length; row++) {
        bool is_plain = is_real ? values[row].real >= 0 && isfinite(values[row].real)
                                : values[row].integer >= 0;
        if (!is_measured ||
            !(is_plain || weir_counter_is_known(records->module, counter, values[row])))
            values[row] = unknown;
    }
}

struct weir_array *weir_read_records(const struct weir_log *log, const char *module_name,
                                     enum weir_rows rows, struct weir_error *error)
{
    const struct weir_section *section = weir_log_find_section(log, module_name);
    if (!section) {
        weir_fail(error, "there is no module '%s'", module_name);
        return NULL;
    }
    struct records records = {log,
                              weir_section_module(section),
                              weir_array_new_table(),
                              rows == WEIR_DETAIL ? PROCESS + 1 : PROCESS,
                              0,
                              false};
    /* The visit words the refusal of a module that this release cannot read. */
    if ((records.module && !add_columns(&records) && !weir_fail_memory(error)) ||
        !weir_section_visit(section, rows, add_row, &records, error) ||
        !weir_log_check_sync_times(log, &records.lacks_sync_times, error)) {
        weir_array_drop(records.table);
        return NULL;
    }
    for (int i = 0; i < weir_counter_count(records.module); i++)
        mark_unknowns(&records, i);
    return records.table;
}
