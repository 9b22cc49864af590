/* The topic `sites`: each place in the program that calls MPI or OpenSHMEM, or opens a file. */
#include "analysis/call_totals.h"
#include "analysis/topic.h"

enum { FUNCTION = WEIR_CALL_COLUMNS, CALLER, SOURCE, LINE, OBJECT, OFFSET, OPENED, NAME };

static const struct weir_column columns[] = {
    [WEIR_CALL_SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [WEIR_CALL_SECONDS] = {"seconds", "Time", WEIR_COLUMN_SECONDS},
    [WEIR_CALL_WAITING] = {"waiting_seconds", NULL, WEIR_COLUMN_SECONDS},
    [WEIR_CALL_CALLS] = {"calls", "Calls", WEIR_COLUMN_COUNT},
    [WEIR_CALL_BYTES] = {"bytes", NULL, WEIR_COLUMN_BYTES},
    [WEIR_CALL_SENT] = {"bytes_sent", "Sent", WEIR_COLUMN_BYTES},
    [WEIR_CALL_RECEIVED] = {"bytes_received", "Received", WEIR_COLUMN_BYTES},
    [WEIR_CALL_SIZES] = {"calls_by_size", NULL, WEIR_COLUMN_INTEGERS},
    [WEIR_CALL_RANKS] = {"rank_count", "Ranks", WEIR_COLUMN_COUNT},
    [WEIR_CALL_SHORTEST] = {"shortest_call_seconds", NULL, WEIR_COLUMN_SECONDS},
    [WEIR_CALL_LONGEST] = {"longest_call_seconds", NULL, WEIR_COLUMN_SECONDS},
    [WEIR_CALL_SLOWEST] = {"slowest_rank", "Slowest", WEIR_COLUMN_NUMBER},
    [WEIR_CALL_SLOWEST_SECONDS] = {"slowest_rank_seconds", "Its time", WEIR_COLUMN_SECONDS},
    [FUNCTION] = {"function", NULL, WEIR_COLUMN_TEXT},
    [CALLER] = {"caller", NULL, WEIR_COLUMN_TEXT},
    [SOURCE] = {"file", NULL, WEIR_COLUMN_TEXT},
    [LINE] = {"line", NULL, WEIR_COLUMN_NUMBER},
    [OBJECT] = {"object", NULL, WEIR_COLUMN_TEXT},
    [OFFSET] = {"offset", NULL, WEIR_COLUMN_NUMBER},
    [OPENED] = {"first_opened", NULL, WEIR_COLUMN_TEXT},
    [NAME] = {"name", "Site", WEIR_COLUMN_TEXT},
    {0},
};

static bool load(struct weir_table *table, struct weir_error *error)
{
    struct weir_call_totals *totals = table->state;
    if (!weir_call_totals_read(totals, table->log, "SITE", &table->prose, error))
        return false;
    table->row_count = weir_call_totals_sort(totals);
    int64_t bare = 0;
    for (size_t i = 0; i < table->row_count; i++)
        bare += !*totals->each.items[i].place.file;
    if (bare)
        weir_prose_note(&table->prose, "no-lines",
                        "%s no source line. Compile with -g, or install the debugging symbols, "
                        "before the run.",
                        weir_prose_count(&table->prose, bare, "site has", "sites have"));
    return true;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct weir_call_totals *totals = table->state;
    const struct weir_call_place *place = &totals->each.items[index].place;
    weir_call_totals_fill(totals, index, cells);
    cells[NAME] = weir_text_cell(totals->each.items[index].name);
    cells[FUNCTION] = weir_text_cell(place->function);
    cells[CALLER] = weir_text_cell(place->caller);
    cells[SOURCE] = weir_text_cell(place->file);
    cells[OBJECT] = weir_text_cell(place->object);
    if (*place->file)
        cells[LINE] = weir_integer_cell(place->line);
    if (*place->object)
        cells[OFFSET] = weir_integer_cell(place->offset);
    const char *opened = place->opened ? weir_log_find_name(table->log, place->opened) : NULL;
    cells[OPENED] = weir_text_cell(opened);
    if (opened)
        weir_table_add_line(table, weir_prose_text(&table->scratch, "first opened %s", opened));
}

const struct weir_topic weir_topic_sites = {
    .name = "sites",
    .description = "Each place in the program that calls MPI or OpenSHMEM, or opens a file.",
    .absence = "The log has no record of call sites.",
    .columns = columns,
    .state_size = sizeof(struct weir_call_totals),
    .load = load,
    .fill = fill,
    .release = weir_call_totals_free,
};
