/* The topic `calls`: each MPI function, from AutoPerf's records of ranks. */
#include "analysis/amount.h"
#include "analysis/scan.h"
#include "analysis/topic.h"
#include "base/error.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHARE, SECONDS, WAITING, CALLS, BYTES, SIZES, LONGEST, RANK, RANK_SECONDS, NAME };

static const struct weir_column columns[] = {
    [SHARE] = {"share", "Share", WEIR_COLUMN_SHARE},
    [SECONDS] = {"seconds", "Time", WEIR_COLUMN_SECONDS},
    [WAITING] = {"waiting_seconds", "Waiting", WEIR_COLUMN_SECONDS},
    [CALLS] = {"calls", "Calls", WEIR_COLUMN_COUNT},
    [BYTES] = {"bytes", "Bytes", WEIR_COLUMN_BYTES},
    [SIZES] = {"calls_by_size", NULL, WEIR_COLUMN_INTEGERS},
    [LONGEST] = {"longest_call_seconds", "Longest call", WEIR_COLUMN_SECONDS},
    [RANK] = {"slowest_rank", "Slowest rank", WEIR_COLUMN_NUMBER},
    [RANK_SECONDS] = {"slowest_rank_seconds", "Its time", WEIR_COLUMN_SECONDS},
    [NAME] = {"name", "Function", WEIR_COLUMN_TEXT},
    {0},
};

static const char *const size_classes[] = {
    "_MSG_SIZE_AGG_0_256",   "_MSG_SIZE_AGG_256_1K",  "_MSG_SIZE_AGG_1K_8K",
    "_MSG_SIZE_AGG_8K_256K", "_MSG_SIZE_AGG_256K_1M", "_MSG_SIZE_AGG_1M_PLUS",
};

enum { CLASSES = sizeof size_classes / sizeof *size_classes };

struct function {
    const char *stem; /* MPI_SEND */
    struct {
        int calls, bytes, seconds, longest, waiting, sizes[CLASSES];
    } at; /* its counters, or -1 */
    int64_t calls, bytes, sizes[CLASSES], rank;
    double seconds, longest, waiting, rank_seconds;
};

struct calls {
    WEIR_VECTOR(struct function) each;
    double seconds;
    bool has_waits;
};

static struct function bind(const struct weir_module *module, const char *stem, int calls)
{
    struct function function = {
        .stem = stem,
        .at.calls = calls,
        .at.bytes = weir_scan_counter(module, stem, "_TOTAL_BYTES"),
        .at.seconds = weir_scan_counter(module, stem, "_TOTAL_TIME"),
        .at.longest = weir_scan_counter(module, stem, "_MAX_TIME"),
        .at.waiting = weir_scan_counter(module, stem, "_TOTAL_SYNC_TIME"),
    };
    function.bytes = function.rank = WEIR_UNKNOWN;
    function.seconds = function.longest = function.waiting = function.rank_seconds = WEIR_UNKNOWN;
    for (int i = 0; i < CLASSES; i++)
        function.at.sizes[i] = weir_scan_counter(module, stem, size_classes[i]);
    return function;
}

static double seconds_at(const union weir_value *values, int counter)
{
    double seconds = WEIR_UNKNOWN;
    if (counter >= 0)
        weir_add_seconds(&seconds, values[counter].real);
    return seconds;
}

static bool take_rank(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    (void)error;
    struct calls *calls = context;
    const union weir_value *values = weir_cursor_values(cursor);
    for (size_t i = 0; i < calls->each.count; i++) {
        struct function *function = &calls->each.items[i];
        if (values[function->at.calls].integer <= 0)
            continue;
        double seconds = seconds_at(values, function->at.seconds);
        weir_add_count(&function->calls, values[function->at.calls].integer);
        weir_add_seconds(&function->seconds, seconds);
        weir_add_seconds(&calls->seconds, seconds);
        weir_add_seconds(&function->waiting, seconds_at(values, function->at.waiting));
        function->longest = fmax(function->longest, seconds_at(values, function->at.longest));
        if (seconds > function->rank_seconds) {
            function->rank_seconds = seconds;
            function->rank = weir_cursor_rank(cursor);
        }
        if (function->at.bytes < 0)
            continue;
        weir_add_count(&function->bytes, values[function->at.bytes].integer);
        for (int size = 0; size < CLASSES; size++)
            weir_add_count(&function->sizes[size], values[function->at.sizes[size]].integer);
    }
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct function *a = first, *b = second;
    int order = !a->calls - !b->calls;
    if (!order)
        order = weir_descending(a->seconds, b->seconds);
    return order ? order : a->at.calls - b->at.calls;
}

struct heading {
    int64_t has_waits;
};

static bool load(struct weir_table *table, struct weir_error *error)
{
    static const struct weir_field fields[] = {WEIR_FIELD("SYNC_MEASURED", heading, has_waits),
                                               {0}};
    struct calls *calls = table->state;
    const struct weir_module *module = weir_scan_module(table->log, "APMPI");
    if (!module)
        return true;
    for (int counter = 0; counter < weir_counter_count(module); counter++) {
        const char *name = weir_counter_name(module, counter), *end = strstr(name, "_CALL_COUNT");
        if (!end)
            continue;
        struct function *function = weir_vector_add(&calls->each, 1);
        if (!function)
            return weir_fail_memory(error);
        *function =
            bind(module, weir_prose_text(&table->prose, "%.*s", (int)(end - name), name), counter);
    }
    struct heading heading = {0};
    struct weir_scan scan = {"APMPI_JOB", "MPI_", WEIR_RECORDS, fields, &heading, NULL, NULL};
    if (!weir_scan_run(table->log, &scan, error) ||
        !weir_section_visit(weir_log_find_section(table->log, "APMPI"), WEIR_RECORDS, take_rank,
                            calls, error))
        return false;
    calls->has_waits = heading.has_waits > 0;
    qsort(calls->each.items, calls->each.count, sizeof *calls->each.items, by_cost);
    while (table->row_count < calls->each.count && calls->each.items[table->row_count].calls)
        table->row_count++;
    weir_prose_note(&table->prose, "autoperf",
                    "These are AutoPerf's figures, added up over ranks. It follows %zu functions, "
                    "none of MPI-IO, and does not tell peers or call sites.%s",
                    calls->each.count,
                    calls->has_waits ? "" : " Time spent waiting for peers was not measured.");
    return true;
}

/* MPI_WIN_FENCE is MPI_Win_fence. */
static const char *spelled_for_c(struct weir_prose *prose, const char *stem)
{
    char name[64] = "";
    for (size_t i = 0; stem[i] && i < sizeof name - 1; i++)
        name[i] = (char)(i > strlen("MPI_") && stem[i] != '_' ? stem[i] | ('a' - 'A') : stem[i]);
    return weir_prose_text(prose, "%s", name);
}

static void fill(struct weir_table *table, size_t index, struct weir_cell *cells)
{
    const struct calls *calls = table->state;
    const struct function *function = &calls->each.items[index];
    cells[SHARE] = weir_real_cell(weir_ratio(function->seconds, calls->seconds));
    cells[SECONDS] = weir_real_cell(function->seconds);
    cells[CALLS] = weir_integer_cell(function->calls);
    cells[LONGEST] = weir_real_cell(function->longest);
    cells[RANK] = weir_integer_cell(function->rank);
    cells[RANK_SECONDS] = weir_real_cell(function->rank_seconds);
    cells[NAME] = weir_text_cell(spelled_for_c(&table->scratch, function->stem));
    if (calls->has_waits && function->at.waiting >= 0)
        cells[WAITING] = weir_real_cell(function->waiting);
    if (function->at.bytes >= 0) {
        cells[BYTES] = weir_integer_cell(function->bytes);
        cells[SIZES] = weir_integers_cell(function->sizes, CLASSES);
    }
}

static void release(void *state)
{
    free(((struct calls *)state)->each.items);
}

const struct weir_topic weir_topic_calls = {
    .name = "calls",
    .description = "Each MPI function: calls, time, bytes and the slowest rank.",
    .absence = "The log has no record of MPI's communication calls.",
    .columns = columns,
    .state_size = sizeof(struct calls),
    .load = load,
    .fill = fill,
    .release = release,
};
