/* A table for each module's records, and one for its detail, with the columns of `weir dump`. */
#include "archive/rows.h"
#include "model/schema.h"

#include <ctype.h>
#include <string.h>

static const struct weir_sql_column keys[] = {
    WEIR_INTEGER("rank", "The record's rank, or -1 for all of them."),
    WEIR_TEXT("id", "The record id, the same in every module."),
    WEIR_TEXT("name", "What it is a record of."),
    WEIR_TEXT("mount", "The mount that holds that."),
    WEIR_TEXT("file_system", "The mount's type."),
    WEIR_INTEGER("incomplete", "1 if the profiler dropped some of this module's records."),
    {0},
};

struct records {
    struct weir_rows_out *out;
    bool is_partial, lacks_sync_times;
};

static void put_counter(struct weir_rows_out *out, const struct weir_module *module, int number,
                        union weir_value value)
{
    const struct weir_counter *counter = &module->counters[number];
    if (counter->type == WEIR_TYPE_TEXT)
        weir_rows_text(out, value.text);
    else if (counter->unit == WEIR_UNIT_ID)
        weir_rows_id(out, (uint64_t)value.integer);
    else if (!weir_counter_is_known(module, number, value))
        weir_rows_null(out);
    else if (counter->type == WEIR_TYPE_REAL)
        weir_rows_real(out, value.real);
    else
        weir_rows_integer(out, value.integer);
}

static bool put_record(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    const struct records *records = context;
    struct weir_rows_out *out = records->out;
    const struct weir_module *module = out->table->subject;
    uint64_t id = weir_cursor_id(row);
    weir_rows_integer(out, weir_cursor_rank(row));
    weir_rows_id(out, id);
    weir_rows_text(out, weir_log_find_name(out->log, id));
    size_t mount = weir_rows_want(out, 2) ? weir_log_find_mount(out->log, id) : SIZE_MAX;
    weir_rows_text(out, weir_log_mount_path(out->log, mount));
    weir_rows_text(out, weir_log_mount_type(out->log, mount));
    weir_rows_integer(out, records->is_partial);
    if (out->table->is_breakdown)
        weir_rows_count(out, weir_cursor_process(row));
    const union weir_value *values = weir_cursor_values(row);
    for (int i = 0; i < module->counter_count; i++) {
        const struct weir_counter *counter = &module->counters[i];
        if (!weir_rows_want(out, 1) ||
            !weir_counter_is_measured(records->lacks_sync_times, counter->name))
            weir_rows_null(out);
        else
            put_counter(out, module, i, values[i]);
    }
    for (int i = 0; weir_list_name(module, i); i++) {
        size_t count;
        const int64_t *items = weir_cursor_list(row, i, &count);
        weir_rows_list(out, items, count);
    }
    return weir_rows_end(out, error);
}

static bool fill(struct weir_rows_out *out, struct weir_error *error)
{
    const struct weir_module *module = out->table->subject;
    const struct weir_section *section = weir_log_find_section(out->log, module->name);
    if (!section)
        return true;
    struct records records = {out, weir_section_is_partial(section), false};
    bool is_autoperf = module->id == WEIR_APMPI || module->id == WEIR_APMPI_JOB;
    if (is_autoperf && !weir_log_check_sync_times(out->log, &records.lacks_sync_times, error))
        return false;
    return weir_section_visit(section, out->table->is_breakdown ? WEIR_DETAIL : WEIR_RECORDS,
                              put_record, &records, error);
}

static void add_table(struct weir_tables *catalog, const struct weir_module *module, bool is_detail)
{
    struct weir_sql_table table = {
        .description = is_detail ? "Each process's share of that module's shared records."
                                 : module->description,
        .fill = fill,
        .subject = module,
        .is_breakdown = is_detail,
    };
    char *end = table.name;
    for (const char *letter = module->name; *letter; letter++)
        if (isalnum((unsigned char)*letter) || *letter == '_')
            *end++ = (char)tolower((unsigned char)*letter);
    if (is_detail)
        memcpy(end, "_detail", sizeof "_detail");
    weir_tables_add_table(catalog, table, keys);
    if (is_detail)
        weir_tables_add_column(catalog, "process", WEIR_TYPE_INTEGER, "Its PROCESS_NUMBER.");
    for (int i = 0; i < module->counter_count; i++) {
        const struct weir_counter *counter = &module->counters[i];
        weir_tables_add_column(catalog, counter->name,
                               counter->unit == WEIR_UNIT_ID ? WEIR_TYPE_TEXT : counter->type,
                               counter->description);
    }
    for (int i = 0; weir_list_name(module, i); i++)
        weir_tables_add_column(catalog, weir_list_name(module, i), WEIR_TYPE_TEXT,
                               "A JSON array of integers, for json_each.");
}

/* Only what Weir's runtime counts is kept by process. */
static bool has_detail(const struct weir_module *module)
{
    for (int i = 0; i < module->counter_count; i++)
        if (module->counters[i].cell_slot >= 0)
            return true;
    return false;
}

void weir_tables_of_modules(struct weir_tables *catalog)
{
    for (const struct weir_module *each = weir_modules; each < weir_modules + WEIR_MODULES;
         each++) {
        add_table(catalog, each, false);
        if (has_detail(each))
            add_table(catalog, each, true);
    }
}
