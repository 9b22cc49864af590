/* Records as CSV or JSON: a row for each, with a cell for each counter and list. A line of JSON has
 * its own module's keys. CSV has the columns of all the modules in the dump, and a row leaves those
 * of the others empty. */
#include "cli/dump_cells.h"

#include <stdlib.h>

/* An amount or a duration is unknown if it is below 0 at all: some releases added up unknowns. */
enum kind { INTEGER, AMOUNT, ID, REAL, DURATION, TEXT, LIST, UNMEASURED };

struct cell {
    enum kind kind;
    int number;                 /* of the counter or the list */
    size_t label, label_length; /* what comes before the value, within the labels */
};

struct table {
    struct weir_dump *dump;
    const struct weir_section *section;
    WEIR_VECTOR(struct cell) cells;
    struct weir_text labels;
    size_t ending; /* the labels from here on end a row */
};

/* Modules with one prefix may have counters of one name, which share a column. */
static bool is_new_column(const struct weir_dump *dump, size_t section, const char *name)
{
    for (size_t i = 0; i < section; i++) {
        const struct weir_module *module = weir_section_module(dump->sections.items[i]);
        if (module && weir_counter_find(module, name) >= 0)
            return false;
    }
    return true;
}

/* Appends a label, and makes it a cell's unless the number is -1. */
static void add_column(struct table *table, const char *name, enum kind kind, int number)
{
    struct weir_text *labels = &table->labels;
    bool is_json = table->dump->format == WEIR_DUMP_JSON;
    weir_text_put_string(labels, is_json ? ",\"" : ",");
    if (is_json || !table->section)
        weir_text_put_string(labels, name);
    weir_text_put_string(labels, is_json ? "\":" : "");
    if (number < 0)
        return;
    struct cell *cell = weir_vector_add(&table->cells, 1);
    if (cell)
        *cell = (struct cell){kind, number, table->ending, labels->count - table->ending};
    labels->failed |= !cell;
    table->ending = labels->count;
}

static enum kind kind_of(const struct weir_dump *dump, const struct weir_module *module,
                         int counter)
{
    enum weir_type type = weir_counter_type(module, counter);
    if (!weir_dump_is_measured(dump, weir_counter_name(module, counter)))
        return UNMEASURED;
    enum weir_unit unit = weir_counter_unit(module, counter);
    if (unit == WEIR_UNIT_COUNT || unit == WEIR_UNIT_BYTES)
        return AMOUNT;
    if (unit == WEIR_UNIT_SECONDS)
        return DURATION;
    if (type != WEIR_TYPE_INTEGER)
        return type == WEIR_TYPE_REAL ? REAL : TEXT;
    return unit == WEIR_UNIT_ID ? ID : INTEGER;
}

/* With no section, the labels come out as the names of CSV's columns. */
static void plan_cells(struct table *table)
{
    const struct weir_dump *dump = table->dump;
    const struct weir_module *ours = table->section ? weir_section_module(table->section) : NULL;
    bool is_json = dump->format == WEIR_DUMP_JSON;
    for (size_t i = 0; i < dump->sections.count; i++) {
        const struct weir_module *module = weir_section_module(dump->sections.items[i]);
        if (!module || (is_json && module != ours))
            continue;
        const char *name;
        for (int j = 0; j < weir_counter_count(module); j++) {
            name = weir_counter_name(module, j);
            int counter = module == ours ? j : ours ? weir_counter_find(ours, name) : -1;
            if (is_json || is_new_column(dump, i, name))
                add_column(table, name, counter < 0 ? INTEGER : kind_of(dump, ours, counter),
                           counter);
        }
        for (int j = 0; (name = weir_list_name(module, j)); j++)
            add_column(table, name, LIST, module == ours ? j : -1);
    }
    weir_text_put_string(&table->labels, is_json ? "}\n" : "\n");
    table->dump->out.failed |= table->labels.failed;
}

void weir_dump_record_header(struct weir_dump *dump)
{
    struct table table = {.dump = dump};
    weir_text_put_string(&table.labels,
                         dump->has_detail ? WEIR_ROW_KEYS ",process" : WEIR_ROW_KEYS);
    plan_cells(&table);
    if (!table.labels.failed)
        weir_text_put(&dump->out, table.labels.items, table.labels.count);
    free(table.labels.items);
}

static void put_list(struct weir_text *out, bool is_json, const struct weir_cursor *row, int list)
{
    size_t count;
    const int64_t *items = weir_cursor_list(row, list, &count);
    weir_text_put_string(out, is_json ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        char *at = weir_text_room(out, WEIR_NUMBER_ROOM);
        if (!at)
            return;
        *at = is_json ? ',' : ' ';
        weir_text_end_at(out, weir_put_signed(at + (i > 0), items[i]));
    }
    weir_text_put_string(out, is_json ? "]" : "");
}

static inline char *put_number(char *at, bool is_json, enum kind kind, union weir_value value)
{
    if (kind == INTEGER || (kind == AMOUNT && value.integer >= 0))
        return weir_put_integer_cell(at, is_json, value.integer);
    if (kind == REAL || (kind == DURATION && value.real >= 0))
        return weir_put_real_cell(at, is_json, value.real);
    return kind == ID ? weir_put_id_cell(at, is_json, (uint64_t)value.integer)
                      : weir_put_unknown(at, is_json);
}

static bool print_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    (void)error;
    const struct table *table = context;
    struct weir_dump *dump = table->dump;
    bool is_json = dump->format == WEIR_DUMP_JSON;
    const union weir_value *values = weir_cursor_values(row);
    if (!weir_dump_spill(dump))
        return false;
    weir_cells_begin_row(dump, table->section, row, &dump->out);
    char *at = weir_text_room(&dump->out, WEIR_NUMBER_ROOM);
    if (!at)
        return false;
    if (dump->has_detail)
        weir_text_end_at(&dump->out,
                         weir_put_integer_cell(weir_put_string(at, WEIR_KEY(is_json, "process")),
                                               is_json, weir_cursor_process(row)));
    for (size_t i = 0; i < table->cells.count; i++) {
        const struct cell cell = table->cells.items[i];
        if (!(at = weir_text_room(&dump->out, cell.label_length + WEIR_NUMBER_ROOM)))
            return false;
        at = weir_put_chunks(at, table->labels.items + cell.label, cell.label_length);
        if (cell.kind != TEXT && cell.kind != LIST)
            at = put_number(at, is_json, cell.kind, values[cell.number]);
        weir_text_end_at(&dump->out, at);
        if (cell.kind == TEXT)
            weir_cells_put_text(&dump->out, is_json, values[cell.number].text);
        else if (cell.kind == LIST)
            put_list(&dump->out, is_json, row, cell.number);
    }
    weir_text_put(&dump->out, table->labels.items + table->ending,
                  table->labels.count - table->ending);
    return true;
}

static bool print_rows(struct weir_dump *dump, const struct weir_section *section,
                       enum weir_rows rows, struct weir_error *error)
{
    struct table table = {.dump = dump, .section = section};
    plan_cells(&table);
    bool is_printed = weir_section_visit(section, rows, print_row, &table, error);
    free(table.cells.items);
    free(table.labels.items);
    return is_printed;
}

bool weir_dump_record_rows(struct weir_dump *dump, const struct weir_section *section,
                           struct weir_error *error)
{
    return print_rows(dump, section, WEIR_RECORDS, error);
}

bool weir_dump_detail_rows(struct weir_dump *dump, const struct weir_section *section,
                           struct weir_error *error)
{
    return print_rows(dump, section, WEIR_DETAIL, error);
}
