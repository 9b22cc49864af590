/* Finds the MPI and OpenSHMEM calls that cost most, by site. Those on files are I/O's. */
#include "analysis/scan.h"
#include "analysis/study.h"
#include "base/amount.h"
#include "base/error.h"
#include "model/api.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct site_row {
    const char *function;
    int64_t calls, bytes;
    double seconds;
};

struct gathering {
    struct site_row row;
    struct weir_study *study;
    struct weir_index numbers;
    WEIR_VECTOR(struct weir_summary_call) each;
    double seconds;
};

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool weir_call_starts_library(const char *function)
{
    return starts(function, "MPI_Init") || starts(function, "MPI_Session_init") ||
           starts(function, "shmem_init") || starts(function, "start_pes");
}

static void charge(struct weir_rank *rank, const struct site_row *row)
{
    enum { RECURRING = 8 };
    rank->enclosed_seconds += fmax(row->seconds, 0);
    if (row->bytes <= 0 && row->calls < RECURRING && !starts(row->function, "MPI_Wait"))
        return;
    weir_add_seconds(&rank->exchange.seconds, row->seconds);
    weir_add_count(&rank->exchange.calls, row->calls);
    weir_add_count(&rank->exchange.bytes, row->bytes);
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct gathering *gathering = context;
    const struct site_row *row = &gathering->row;
    if (starts(row->function, "MPI_File_") || weir_api_of(row->function) == WEIR_API_FILES)
        return true;
    bool is_new;
    struct weir_summary_call *call =
        weir_index_item(&gathering->numbers, &gathering->each, weir_cursor_id(cursor), &is_new);
    if (!call)
        return weir_fail_memory(error);
    if (is_new) {
        const char *name = weir_log_find_name(gathering->study->log, weir_cursor_id(cursor));
        call->function = weir_study_text(gathering->study, "%s", row->function);
        call->site = name && starts(name, row->function) ? name : call->function;
    }
    weir_add_count(&call->calls, row->calls);
    weir_add_count(&call->bytes, row->bytes);
    weir_add_seconds(&call->seconds, row->seconds);
    weir_add_seconds(&gathering->seconds, row->seconds);
    struct weir_ranks *ranks = &gathering->study->ranks;
    size_t rank = weir_index_find(&ranks->numbers, (uint64_t)weir_cursor_rank(cursor));
    if (rank != WEIR_ABSENT)
        charge(&ranks->each.items[rank], row);
    return true;
}

static int by_cost(const void *first, const void *second)
{
    const struct weir_summary_call *a = first, *b = second;
    int order = weir_descending(a->seconds, b->seconds);
    return order ? order : strcmp(a->site, b->site);
}

/* What a rank's sites have beyond its time in MPI was spent inside an I/O library. */
static void settle_enclosed(struct weir_study *study)
{
    bool has_library = false;
    for (enum weir_layer layer = 0; layer < WEIR_LAYER_MPIIO; layer++)
        has_library |= study->layers[layer].name != NULL;
    for (size_t i = 0; i < study->ranks.each.count; i++) {
        struct weir_rank *rank = &study->ranks.each.items[i];
        rank->enclosed_seconds = has_library ? fmax(rank->enclosed_seconds, 0) : 0;
        study->enclosed_seconds += rank->enclosed_seconds;
    }
}

/* A function can have most of the time only if one of its sites is near the top. */
static void find_chief_function(const struct gathering *gathering)
{
    struct weir_study *study = gathering->study;
    /* The sites lack what was spent while counting was paused. */
    double whole =
        fmax(gathering->seconds - study->enclosed_seconds, study->summary.split.mpi_thread_seconds);
    for (size_t top = 0; top < study->summary.call_count; top++) {
        const char *function = study->costliest_calls[top].function;
        double seconds = 0;
        for (size_t i = 0; i < gathering->each.count; i++)
            if (strcmp(gathering->each.items[i].function, function) == 0)
                seconds += gathering->each.items[i].seconds;
        if (seconds - study->enclosed_seconds > whole / 2)
            study->chief_function = function;
    }
}

bool weir_study_calls(struct weir_study *study, struct weir_error *error)
{
    static const struct weir_field fields[] = {
        WEIR_FIELD("FUNCTION", site_row, function), WEIR_FIELD("CALLS", site_row, calls),
        WEIR_FIELD("BYTES_SENT", site_row, bytes),  WEIR_FIELD("BYTES_RECEIVED", site_row, bytes),
        WEIR_FIELD("F_TIME", site_row, seconds),    {0},
    };
    struct gathering gathering = {.study = study};
    struct weir_scan scan = {"SITE",         "SITE_",  WEIR_RECORDS, fields,
                             &gathering.row, take_row, &gathering};
    struct weir_summary *summary = &study->summary;
    bool is_read = weir_scan_run(study->log, &scan, error);
    if (is_read && gathering.each.count)
        qsort(gathering.each.items, gathering.each.count, sizeof *gathering.each.items, by_cost);
    summary->calls = study->costliest_calls;
    for (size_t i = 0; is_read && i < gathering.each.count && i < WEIR_COSTLIEST; i++) {
        study->costliest_calls[summary->call_count++] = gathering.each.items[i];
        study->costliest_calls[i].share =
            weir_ratio(gathering.each.items[i].seconds, gathering.seconds);
    }
    settle_enclosed(study);
    find_chief_function(&gathering);
    weir_index_free(&gathering.numbers);
    free(gathering.each.items);
    return is_read;
}
