/* A module's rows as the columns of `weir dump`: keys, then counters, then lists. */
#include "read.h"

#include "log/cursor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RANK, ID, NAME, MOUNT, FILE_SYSTEM, PROCESS };

/* Numbers wait in a block that fits the cache, and go from there to one column at a time. */
enum { BLOCK = 128, MOST_EXPECTED = 1 << 17 };

struct records {
    const struct weir_module *module;
    struct weir_array *table;
    size_t keys;
    bool lacks_sync_times;
    size_t counters, rows, waiting;
    union weir_value *block;
    bool has_texts;
};

static enum weir_array_kind kind_of(const struct weir_module *module, int counter)
{
    enum weir_type type = weir_counter_type(module, counter);
    if (type != WEIR_TYPE_INTEGER)
        return type == WEIR_TYPE_REAL ? WEIR_ARRAY_REAL : WEIR_ARRAY_TEXT;
    return weir_counter_unit(module, counter) == WEIR_UNIT_ID ? WEIR_ARRAY_ID : WEIR_ARRAY_INTEGER;
}

static bool add_columns(struct records *records)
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
    records->counters = (size_t)weir_counter_count(module);
    records->block = malloc((BLOCK * records->counters + 1) * sizeof *records->block);
    for (int i = 0; i < weir_counter_count(module); i++)
        records->has_texts |= kind_of(module, i) == WEIR_ARRAY_TEXT;
    bool is_added = records->table && records->block;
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

/* A pass of its own, since inflating would push the tables of names out of the cache. */
static bool set_names(const struct weir_log *log, struct weir_array *table)
{
    struct weir_array **columns = table->children.items;
    const uint64_t *ids = columns[ID]->values;
    int32_t *paths = columns[MOUNT]->values, *types = columns[FILE_SYSTEM]->values;
    if (!weir_index_reserve(&columns[NAME]->children.items[0]->labels,
                            table->length < log->names.count ? table->length : log->names.count))
        return false;
    for (size_t row = 0, last = 0; row < table->length; row++) {
        size_t mount = weir_log_find_mount(log, ids[row]);
        if (row && mount == last) {
            paths[row] = paths[row - 1];
            types[row] = types[row - 1];
        } else if (!set_text(columns[MOUNT], row, weir_log_mount_path(log, mount)) ||
                   !set_text(columns[FILE_SYSTEM], row, weir_log_mount_type(log, mount))) {
            return false;
        }
        last = mount;
        if (!set_text(columns[NAME], row, weir_log_find_name(log, ids[row])))
            return false;
    }
    return true;
}

/* Every unknown number of a counter becomes the one value that its kind has for that. */
static void set_numbers(const struct records *records, int counter)
{
    struct weir_array *column = records->table->children.items[records->keys + (size_t)counter];
    if (column->kind == WEIR_ARRAY_TEXT)
        return;
    bool is_real = column->kind == WEIR_ARRAY_REAL;
    bool is_measured = weir_counter_is_measured(records->lacks_sync_times, column->name);
    union weir_value unknown = {.integer = column->kind == WEIR_ARRAY_ID ? 0 : WEIR_UNKNOWN};
    unknown = is_real ? (union weir_value){.real = NAN} : unknown;
    /* Below these bits lie the finite numbers from 0 up, which stay as they are. */
    union weir_value doubtful = {.integer = INT64_MIN};
    doubtful = is_real ? (union weir_value){.real = INFINITY} : doubtful;
    uint64_t limit = is_measured ? (uint64_t)doubtful.integer : 0;
    const union weir_value *from = records->block + counter;
    union weir_value *to = (union weir_value *)column->values + records->rows - records->waiting;
    for (size_t left = records->waiting, step = records->counters; left--; from += step) {
        bool is_kept = (uint64_t)from->integer < limit || from->integer == unknown.integer ||
                       (is_measured && weir_counter_is_known(records->module, counter, *from));
        *to++ = is_kept ? *from : unknown;
    }
}

static void empty_block(struct records *records)
{
    for (size_t i = 0; i < records->counters; i++)
        set_numbers(records, (int)i);
    records->waiting = 0;
}

/* The first rows tell roughly how many there are. A log could mislead, hence the limit. */
static void expect_rows(struct weir_array *table, const struct weir_cursor *cursor)
{
    double share = cursor->region ? weir_region_progress(cursor->region) : 1;
    weir_array_expect_rows(table, (size_t)fmin(1.1 * (double)table->length / share, MOST_EXPECTED));
}

static bool add_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct records *records = context;
    struct weir_array **columns = records->table->children.items;
    size_t row = records->rows++;
    if (row == (size_t)2 * BLOCK)
        expect_rows(records->table, cursor);
    if (!records->waiting && !weir_array_add_rows(records->table, BLOCK))
        return weir_fail_memory(error);
    ((int64_t *)columns[RANK]->values)[row] = weir_cursor_rank(cursor);
    ((uint64_t *)columns[ID]->values)[row] = weir_cursor_id(cursor);
    if (records->keys > PROCESS)
        ((int64_t *)columns[PROCESS]->values)[row] = weir_cursor_process(cursor);

    columns += records->keys;
    const union weir_value *values = weir_cursor_values(cursor);
    size_t counters = records->counters;
    for (size_t i = 0; records->has_texts && i < counters; i++)
        if (columns[i]->kind == WEIR_ARRAY_TEXT && !set_text(columns[i], row, values[i].text))
            return weir_fail_memory(error);
    for (int i = 0; weir_list_name(records->module, i); i++) {
        size_t count;
        const int64_t *items = weir_cursor_list(cursor, i, &count);
        if (!weir_array_set_list(columns[counters + (size_t)i], row, items, count))
            return weir_fail_memory(error);
    }
    memcpy(records->block + records->waiting * counters, values, counters * sizeof *values);
    if (++records->waiting == BLOCK)
        empty_block(records);
    return true;
}

struct weir_array *weir_read_records(const struct weir_log *log, const char *module_name,
                                     enum weir_rows rows, struct weir_error *error)
{
    const struct weir_section *section = weir_log_find_section(log, module_name);
    if (!section) {
        weir_fail(error, "there is no module '%s'", module_name);
        return NULL;
    }
    struct records records = {.module = weir_section_module(section),
                              .table = weir_array_new_table(),
                              .keys = rows == WEIR_DETAIL ? PROCESS + 1 : PROCESS};
    /* The visit words the refusal of a module that this release cannot read. */
    bool is_read = (!records.module || add_columns(&records) || weir_fail_memory(error)) &&
                   weir_log_check_sync_times(log, &records.lacks_sync_times, error) &&
                   weir_section_visit(section, rows, add_row, &records, error);
    if (is_read) {
        empty_block(&records);
        weir_array_keep_rows(records.table, records.rows);
    }
    free(records.block);
    if (is_read && (set_names(log, records.table) || weir_fail_memory(error)))
        return records.table;
    weir_array_drop(records.table);
    return NULL;
}
