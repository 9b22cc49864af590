/* The topic `hints`: each MPI-IO file's hints and who did its I/O. Of a log of Darshan's: the
 * hints that it was written with, and the files that were given any. */
#include "analysis/hints.h"
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "analysis/use.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { SCOPE, CALLS, KEY, VALUE, COMPONENT, WRITERS, READERS, NAME, STEPS };

static const struct weir_column columns[] = {
    [SCOPE] = {"scope", "For", WEIR_COLUMN_TEXT},
    [CALLS] = {"calls", "Hinted calls", WEIR_COLUMN_COUNT},
    [KEY] = {"key", "Hint", WEIR_COLUMN_TEXT},
    [VALUE] = {"value", "Value", WEIR_COLUMN_TEXT},
    [COMPONENT] = {"component", "Component", WEIR_COLUMN_TEXT},
    [WRITERS] = {"writers", "Writers", WEIR_COLUMN_TEXT},
    [READERS] = {"readers", "Readers", WEIR_COLUMN_TEXT},
    [NAME] = {"name", "File", WEIR_COLUMN_TEXT},
    [STEPS] = {"steps", NULL, WEIR_COLUMN_JSON},
    {0},
};

struct hinted {
    uint64_t id;
    int64_t calls;
};

struct hints {
    struct weir_hints recorded; /* the rest is for logs that have none */
    WEIR_VECTOR(struct weir_hint) pairs;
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
        struct weir_hint *pair = weir_vector_add(&hints->pairs, 1);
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
    struct hinted *file =
        weir_index_item(&hints->numbers, &hints->files, weir_cursor_id(cursor), NULL);
    if (!file)
        return weir_fail_memory(error);
    file->id = weir_cursor_id(cursor);
    weir_add_count(&file->calls, hints->row.calls);
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct hinted *a = first, *b = second;
    int order = weir_descending((double)a->calls, (double)b->calls);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static bool load_counts(struct weir_table *table, struct weir_error *error)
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

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct weir_hints *recorded = &((struct hints *)table->state)->recorded;
    if (!weir_hints_read(table->log, recorded, &table->prose, error))
        return false;
    if (!(table->row_count = recorded->files.count))
        return load_counts(table, error);
    bool has_echo = false, has_omission = false;
    for (size_t i = 0; i < recorded->steps.count; i++)
        has_echo |= weir_hint_step_is_echo(&recorded->steps.items[i]);
    for (size_t i = 0; i < recorded->sets.count; i++)
        has_omission |= recorded->sets.items[i].omitted > 0;
    if (has_echo)
        weir_prose_note(&table->prose, "echoed-hints",
                        "Before release 5, Open MPI reports back any hint that it is given, so "
                        "those in force are unknown. The writers and readers were observed.");
    if (has_omission)
        weir_prose_note(&table->prose, "omitted-hints",
                        "Some hints are missing: a set passed 4 KiB, or memory ran short.");
    return true;
}

static void fill_recorded(struct weir_table *table, const struct weir_hints *recorded, size_t index,
                          struct weir_cell *cells)
{
    const struct weir_hinted_file *file = &recorded->files.items[index];
    struct weir_prose *prose = &table->scratch;
    cells[SCOPE] = weir_text_cell("file");
    cells[CALLS] = weir_integer_cell(file->calls);
    cells[COMPONENT] = weir_text_cell(weir_hints_component(recorded, file, prose));
    if (file->has_posix) {
        cells[WRITERS] = weir_text_cell(weir_hints_ranges(&file->movers[WEIR_WRITE], prose));
        cells[READERS] = weir_text_cell(weir_hints_ranges(&file->movers[WEIR_READ], prose));
    }
    cells[NAME] = weir_text_cell(weir_file_name(table->log, file->id, prose));
    cells[STEPS] = weir_text_cell(weir_hints_json(recorded, file, prose));
    weir_hints_add_lines(recorded, file, table);
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct hints *hints = table->state;
    if (hints->recorded.files.count) {
        fill_recorded(table, &hints->recorded, index, cells);
        return;
    }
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
    weir_hints_free(&hints->recorded);
    free(hints->pairs.items);
    free(hints->files.items);
    weir_index_free(&hints->numbers);
}

const struct weir_topic weir_topic_hints = {
    .name = "hints",
    .description = "MPI-IO hints asked for and in force, and the ranks that did the I/O.",
    .absence = "The log has no record of MPI-IO hints.",
    .columns = columns,
    .state_size = sizeof(struct hints),
    .load = load,
    .fill = fill,
    .release = release,
};
