/* The topic `hints`: those that Darshan wrote its log with, and the files that were given any. */
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "analysis/use.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { SCOPE, CALLS, KEY, VALUE, NAME };

static const struct weir_column columns[] = {
    [SCOPE] = {"scope", "For", WEIR_COLUMN_TEXT},
    [CALLS] = {"calls", "Calls with hints", WEIR_COLUMN_COUNT},
    [KEY] = {"key", "Hint", WEIR_COLUMN_TEXT},
    [VALUE] = {"value", "Value", WEIR_COLUMN_TEXT},
    [NAME] = {"name", "File", WEIR_COLUMN_TEXT},
    {0},
};

struct pair {
    const char *key, *value;
};

struct hinted {
    uint64_t id;
    int64_t calls;
};

struct hints {
    WEIR_VECTOR(struct pair) pairs;
    WEIR_VECTOR(struct hinted) files;
    struct weir_index numbers;
    struct hinted row;
};

static bool read_pairs(struct weir_table *table, struct weir_error *error)
{
    struct hints *hints = table->state;
    const char *text = weir_log_find_metadata(table->log, "h");
    while (text && *(text += strspn(text, ";"))) {
        int length = (int)strcspn(text, ";"), key = (int)strcspn(text, "=;");
        int value = key + (key < length);
        struct pair *pair = weir_vector_add(&hints->pairs, 1);
        if (!pair)
            return weir_fail_memory(error);
        pair->key = weir_prose_text(&table->prose, "%.*s", key, text);
        pair->value = weir_prose_text(&table->prose, "%.*s", length - value, text + value);
        text += length;
    }
    return true;
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct hints *hints = context;
    if (hints->row.calls <= 0)
        return true;
    size_t number = weir_index_add(&hints->numbers, weir_cursor_id(cursor));
    if (number == WEIR_ABSENT ||
        (number == hints->files.count && !weir_vector_add(&hints->files, 1)))
        return weir_fail_memory(error);
    hints->files.items[number].id = weir_cursor_id(cursor);
    weir_add_count(&hints->files.items[number].calls, hints->row.calls);
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct hinted *a = first, *b = second;
    int order = weir_descending((double)a->calls, (double)b->calls);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static bool load(struct weir_table *table, struct weir_error *error)
{
    static const struct weir_field fields[] = {WEIR_FIELD("HINTS", hinted, calls), {0}};
    struct hints *hints = table->state;
    struct weir_scan scan = {"MPI-IO",    "MPIIO_", WEIR_RECORDS, fields,
                             &hints->row, take_row, hints};
    if (!read_pairs(table, error) || !weir_scan_run(table->log, &scan, error))
        return false;
    table->row_count = hints->pairs.count + hints->files.count;
    if (hints->pairs.count)
        weir_prose_note(&table->prose, "log-hints",
                        "The hints for `log` are those that Darshan wrote this log with. They are "
                        "not the program's, and had no effect on its files.");
    if (!hints->files.count) {
        weir_prose_note(&table->prose, "no-file-hints",
                        "No MPI-IO open or view on record was given an info object.");
        return true;
    }
    qsort(hints->files.items, hints->files.count, sizeof *hints->files.items, by_cost);
    weir_prose_note(&table->prose, "counts-only",
                    "For a file, the log counts the opens and views that were given an info "
                    "object. It does not tell what that held, or what the library made of it.");
    return true;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct hints *hints = table->state;
    if (index < hints->pairs.count) {
        cells[SCOPE] = weir_text_cell("log");
        cells[KEY] = weir_text_cell(hints->pairs.items[index].key);
        cells[VALUE] = weir_text_cell(hints->pairs.items[index].value);
        return;
    }
    const struct hinted *file = &hints->files.items[index - hints->pairs.count];
    cells[SCOPE] = weir_text_cell("file");
    cells[CALLS] = weir_integer_cell(file->calls);
    cells[NAME] = weir_text_cell(weir_file_name(table->log, file->id, &table->scratch));
}

static void release(void *state)
{
    struct hints *hints = state;
    free(hints->pairs.items);
    free(hints->files.items);
    weir_index_free(&hints->numbers);
}

const struct weir_topic weir_topic_hints = {
    .name = "hints",
    .description = "MPI-IO hints, and the files that were given any.",
    .absence = "The log has no record of MPI-IO hints.",
    .columns = columns,
    .state_size = sizeof(struct hints),
    .load = load,
    .fill = fill,
    .release = release,
};
