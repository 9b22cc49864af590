/* Adds up AutoPerf's records, in which each rank has a group of counters for each MPI function. */
#include "analysis/call_totals.h"
#include "base/amount.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static const char *const size_classes[] = {
    "_MSG_SIZE_AGG_0_256",   "_MSG_SIZE_AGG_256_1K",  "_MSG_SIZE_AGG_1K_8K",
    "_MSG_SIZE_AGG_8K_256K", "_MSG_SIZE_AGG_256K_1M", "_MSG_SIZE_AGG_1M_PLUS",
};

enum { CLASSES = sizeof size_classes / sizeof *size_classes };

/* A function's counters, or -1. */
struct counters {
    int calls, bytes, seconds, longest, waiting, sizes[CLASSES];
};

struct reading {
    struct weir_call_totals *totals;
    size_t first; /* the total of the first function */
    WEIR_VECTOR(struct counters) at;
    int64_t has_waits;
};

/* MPI_WIN_FENCE is MPI_Win_fence. */
static const char *spelled_for_c(struct weir_prose *prose, const char *stem)
{
    char name[64] = "";
    for (size_t i = 0; stem[i] && i < sizeof name - 1; i++)
        name[i] = (char)(i > strlen("MPI_") && stem[i] != '_' ? stem[i] | ('a' - 'A') : stem[i]);
    return weir_prose_text(prose, "%s", name);
}

static bool bind(struct reading *reading, const struct weir_module *module,
                 struct weir_prose *prose)
{
    for (int counter = 0; counter < weir_counter_count(module); counter++) {
        const char *name = weir_counter_name(module, counter), *end = strstr(name, "_CALL_COUNT");
        if (!end)
            continue;
        const char *stem = weir_prose_text(prose, "%.*s", (int)(end - name), name);
        struct counters *at = weir_vector_add(&reading->at, 1);
        if (!at || !weir_call_totals_add(reading->totals, spelled_for_c(prose, stem)))
            return false;
        at->calls = counter;
        at->bytes = weir_scan_counter(module, stem, "_TOTAL_BYTES");
        at->seconds = weir_scan_counter(module, stem, "_TOTAL_TIME");
        at->longest = weir_scan_counter(module, stem, "_MAX_TIME");
        at->waiting = weir_scan_counter(module, stem, "_TOTAL_SYNC_TIME");
        for (int i = 0; i < CLASSES; i++)
            at->sizes[i] = weir_scan_counter(module, stem, size_classes[i]);
    }
    return true;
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
    struct reading *reading = context;
    const union weir_value *values = weir_cursor_values(cursor);
    for (size_t i = 0; i < reading->at.count; i++) {
        const struct counters *at = &reading->at.items[i];
        struct weir_call_total *total = &reading->totals->each.items[reading->first + i];
        if (values[at->calls].integer <= 0)
            continue;
        weir_call_totals_count_rank(reading->totals, total, weir_cursor_rank(cursor),
                                    values[at->calls].integer, seconds_at(values, at->seconds),
                                    seconds_at(values, at->longest));
        if (reading->has_waits > 0)
            weir_add_seconds(&total->waiting, seconds_at(values, at->waiting));
        if (at->bytes < 0)
            continue;
        weir_add_count(&total->bytes, values[at->bytes].integer);
        total->size_count = CLASSES;
        for (int size = 0; size < CLASSES; size++)
            weir_add_count(&total->sizes[size], values[at->sizes[size]].integer);
    }
    return true;
}

bool weir_call_totals_read_autoperf(struct weir_call_totals *totals, const struct weir_log *log,
                                    struct weir_prose *prose, struct weir_error *error)
{
    static const struct weir_field fields[] = {WEIR_FIELD("SYNC_MEASURED", reading, has_waits),
                                               {0}};
    const struct weir_module *module = weir_scan_module(log, "APMPI");
    if (!module)
        return true;
    struct reading reading = {totals, .first = totals->each.count};
    struct weir_scan heading = {"APMPI_JOB", "MPI_", WEIR_RECORDS, fields, &reading, NULL, NULL};
    bool is_read = (bind(&reading, module, prose) || weir_fail_memory(error)) &&
                   weir_scan_run(log, &heading, error) &&
                   weir_section_visit(weir_log_find_section(log, "APMPI"), WEIR_RECORDS, take_rank,
                                      &reading, error);
    weir_prose_note(prose, "autoperf",
                    "These are AutoPerf's figures, added up over ranks. It follows %zu functions, "
                    "none of MPI-IO, and does not tell peers or call sites.%s",
                    reading.at.count,
                    reading.has_waits > 0 ? "" : " Time spent waiting for peers was not measured.");
    free(reading.at.items);
    return is_read;
}
