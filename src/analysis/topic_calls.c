/* The topic `calls`: each function of MPI and OpenSHMEM. */
#include "analysis/call_totals.h"
#include "analysis/topic.h"

enum { BY_RANK = WEIR_CALL_COLUMNS, NAME = BY_RANK + WEIR_BY_FIGURES };

static const struct weir_column columns[] = {
    [WEIR_CALL_SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [WEIR_CALL_SECONDS] = {"seconds", "Time", WEIR_COLUMN_SECONDS},
    [WEIR_CALL_WAITING] = {"waiting_seconds", "Waiting", WEIR_COLUMN_SECONDS},
    [WEIR_CALL_CALLS] = {"calls", "Calls", WEIR_COLUMN_COUNT},
    [WEIR_CALL_BYTES] = {"bytes", "Bytes", WEIR_COLUMN_BYTES},
    [WEIR_CALL_SENT] = {"bytes_sent", "Sent", WEIR_COLUMN_BYTES},
    [WEIR_CALL_RECEIVED] = {"bytes_received", "Received", WEIR_COLUMN_BYTES},
    [WEIR_CALL_SIZES] = {"calls_by_size", NULL, WEIR_COLUMN_INTEGERS},
    [WEIR_CALL_RANKS] = {"rank_count", NULL, WEIR_COLUMN_COUNT},
    [WEIR_CALL_SHORTEST] = {"shortest_call_seconds", "Shortest", WEIR_COLUMN_SECONDS},
    [WEIR_CALL_LONGEST] = {"longest_call_seconds", "Longest", WEIR_COLUMN_SECONDS},
    [WEIR_CALL_SLOWEST] = {"slowest_rank", "Slowest rank", WEIR_COLUMN_NUMBER},
    [WEIR_CALL_SLOWEST_SECONDS] = {"slowest_rank_seconds", "Its time", WEIR_COLUMN_SECONDS},
    [BY_RANK + WEIR_BY_RANK] = {"ranks", NULL, WEIR_COLUMN_INTEGERS},
    [BY_RANK + WEIR_BY_CALLS] = {"calls_by_rank", NULL, WEIR_COLUMN_INTEGERS},
    [BY_RANK + WEIR_BY_SENT] = {"bytes_sent_by_rank", NULL, WEIR_COLUMN_INTEGERS},
    [BY_RANK + WEIR_BY_RECEIVED] = {"bytes_received_by_rank", NULL, WEIR_COLUMN_INTEGERS},
    [BY_RANK + WEIR_BY_TIME] = {"nanoseconds_by_rank", NULL, WEIR_COLUMN_INTEGERS},
    [NAME] = {"name", "Function", WEIR_COLUMN_TEXT},
    {0},
};

static bool load(struct weir_table *table, struct weir_error *error)
{
    if (!weir_call_totals_read_functions(table->state, table->log, &table->prose, error))
        return false;
    table->row_count = weir_call_totals_sort(table->state);
    return true;
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct weir_call_totals *totals = table->state;
    const struct weir_call_total *total = &totals->each.items[index];
    weir_call_totals_fill(totals, index, cells);
    cells[NAME] = weir_text_cell(total->name);
    for (int i = 0; i < WEIR_BY_FIGURES && total->by_rank[i].count; i++)
        cells[BY_RANK + i] = weir_integers_cell(total->by_rank[i].items, total->by_rank[i].count);
}

const struct weir_topic weir_topic_calls = {
    .name = "calls",
    .description = "Each MPI and OpenSHMEM function: calls, time, bytes and the slowest rank.",
    .absence = "The log has no record of MPI's communication calls.",
    .columns = columns,
    .state_size = sizeof(struct weir_call_totals),
    .load = load,
    .fill = fill,
    .release = weir_call_totals_free,
};
