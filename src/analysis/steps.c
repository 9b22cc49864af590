/* Sorts the process table into steps, and counts hosts. */
#include "analysis/steps.h"

#include "analysis/origin.h"
#include "analysis/scan.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/rank_list.h"
#include "model/job.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reading {
    const char *host, *role;
    int64_t step, own_rank, size;
    double start, end, io, mpi;

    const struct weir_log *log;
    struct weir_steps *steps;
    struct weir_index numbers, hosts, hosts_of_ranks, hosts_of_steps;
};

static const struct weir_field fields[] = {
    WEIR_FIELD("HOST", reading, host),           WEIR_FIELD("ROLE", reading, role),
    WEIR_FIELD("STEP", reading, step),           WEIR_FIELD("STEP_RANK", reading, own_rank),
    WEIR_FIELD("STEP_RANKS", reading, size),     WEIR_FIELD("F_START_TIMESTAMP", reading, start),
    WEIR_FIELD("F_END_TIMESTAMP", reading, end), WEIR_FIELD("F_IO_TIME", reading, io),
    WEIR_FIELD("F_MPI_TIME", reading, mpi),      {0},
};

static bool add_rank(struct reading *row, const struct weir_cursor *cursor, uint64_t host,
                     struct weir_launch *launch)
{
    struct weir_summary_step *step = &launch->step;
    int64_t rank = weir_cursor_rank(cursor), *seat = weir_vector_add(&launch->ranks, 1);
    size_t known = row->hosts_of_steps.count;
    if (!seat || weir_index_add(&row->hosts_of_ranks, host) == WEIR_ABSENT ||
        weir_index_add(&row->hosts_of_steps, host + (uint64_t)row->step) == WEIR_ABSENT)
        return false;
    *seat = rank;
    step->hosts += row->hosts_of_steps.count > known;
    if (!step->command || row->own_rank == 0)
        step->command = weir_log_find_name(row->log, weir_cursor_id(cursor));
    if (row->own_rank >= 0 && row->own_rank <= rank && row->own_rank < row->size &&
        row->size <= weir_log_ranks(row->log) - (rank - row->own_rank)) {
        launch->is_sized = true;
        step->first_rank = rank - row->own_rank;
        step->ranks = row->size;
    }
    step->start = launch->ranks.count == 1 ? row->start : fmin(step->start, row->start);
    launch->end = fmax(launch->end, row->end);
    weir_add_seconds(&step->mpi_seconds, row->mpi);
    return true;
}

static bool add_process(struct reading *row, const struct weir_cursor *cursor)
{
    struct weir_steps *steps = row->steps;
    uint64_t host = weir_hash_text(0, row->host, strlen(row->host));
    size_t *place = weir_vector_add(&steps->of_processes, 1);
    if (!place || weir_index_add(&row->hosts, host) == WEIR_ABSENT)
        return false;
    *place = weir_index_find(&row->numbers, (uint64_t)row->step);
    bool is_rank = strcmp(row->role, "rank") == 0 && weir_cursor_rank(cursor) >= 0;
    /* A rank comes before what it started. */
    if (row->step < 0 || (!is_rank && *place == WEIR_ABSENT))
        return true;
    struct weir_launch *launch =
        weir_index_item(&row->numbers, &steps->each, (uint64_t)row->step, NULL);
    if (!launch)
        return false;
    *place = (size_t)(launch - steps->each.items);
    launch->step.number = row->step;
    weir_add_seconds(&launch->step.io_seconds, row->io);
    return !is_rank || add_rank(row, cursor, host, launch);
}

static bool take_row(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    return add_process(context, cursor) || weir_fail_memory(error);
}

static int ascending(const void *first, const void *second)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static int by_start(const void *first, const void *second)
{
    const struct weir_launch *a = *(void *const *)first, *b = *(void *const *)second;
    int order = weir_descending(b->step.start, a->step.start);
    return order ? order : ascending(&a->step.number, &b->step.number);
}

static void complete(struct weir_launch *launch)
{
    struct weir_summary_step *step = &launch->step;
    int64_t present = (int64_t)launch->ranks.count;
    qsort(launch->ranks.items, launch->ranks.count, sizeof(int64_t), ascending);
    if (!launch->is_sized) {
        step->first_rank = *launch->ranks.items;
        step->ranks = present;
    }
    step->missing_ranks =
        launch->is_sized && present <= step->ranks ? step->ranks - present : WEIR_UNKNOWN;
    step->seconds = fmax(launch->end - step->start, 0);
    step->io_seconds = fmin(step->io_seconds / (double)present, step->seconds);
    step->mpi_seconds /= (double)present;
    step->command = step->command ? step->command : "";
    step->files = launch->files;
}

bool weir_steps_read(const struct weir_log *log, struct weir_steps *steps, struct weir_error *error)
{
    struct reading row = {.log = log, .steps = steps};
    struct weir_scan scan = {"PROCESS", "PROCESS_", WEIR_RECORDS, fields, &row, take_row, &row};
    bool is_read = weir_scan_run(log, &scan, error);
    size_t hosts = row.hosts_of_ranks.count ? row.hosts_of_ranks.count : row.hosts.count;
    steps->hosts = hosts ? (int64_t)hosts : WEIR_UNKNOWN;
    steps->has_several_clocks =
        row.hosts.count > 1 && weir_log_find_metadata(log, WEIR_CLOCK_ERROR_KEY);
    weir_index_free(&row.numbers);
    weir_index_free(&row.hosts);
    weir_index_free(&row.hosts_of_ranks);
    weir_index_free(&row.hosts_of_steps);
    if (!is_read)
        return false;
    if (!(steps->in_order = calloc(steps->each.count + 1, sizeof(void *))))
        return weir_fail_memory(error);
    for (size_t i = 0; i < steps->each.count; i++)
        complete(steps->in_order[i] = &steps->each.items[i]);
    qsort(steps->in_order, steps->each.count, sizeof(void *), by_start);
    return true;
}

void weir_steps_free(struct weir_steps *steps)
{
    for (size_t i = 0; i < steps->each.count; i++) {
        free(steps->each.items[i].ranks.items);
        weir_tallies_free(&steps->each.items[i].tallies);
    }
    free(steps->each.items);
    free(steps->in_order);
    free(steps->of_processes.items);
}

const char *weir_launch_missing(const struct weir_launch *launch, struct weir_prose *prose)
{
    const struct weir_summary_step *step = &launch->step;
    if (step->missing_ranks <= 0 || step->ranks > WEIR_MOST_LISTED_RANKS)
        return "";
    int64_t *list = calloc((size_t)step->ranks, sizeof *list);
    size_t count = 0;
    prose->lacks_memory |= !list;
    for (int64_t rank = step->first_rank; list && rank < step->first_rank + step->ranks; rank++)
        if (!bsearch(&rank, launch->ranks.items, launch->ranks.count, sizeof rank, ascending))
            list[count++] = rank;
    const char *text = count ? weir_prose_text(prose, "%s", weir_rank_list(list, count).text) : "";
    free(list);
    return text;
}

double weir_steps_clock_error(const struct weir_log *log, const struct weir_steps *steps)
{
    if (!steps->has_several_clocks)
        return steps->hosts == 1 ? 0 : WEIR_UNKNOWN;
    return weir_ratio((double)weir_origin_number(log, WEIR_CLOCK_ERROR_KEY), 1e6);
}

void weir_steps_note_clocks(const struct weir_log *log, const struct weir_steps *steps,
                            struct weir_prose *prose)
{
    double seconds = weir_steps_clock_error(log, steps);
    if (steps->has_several_clocks && seconds >= 0)
        weir_prose_note(prose, "clocks",
                        "Each host's times may be off by up to %s. Durations are not affected.",
                        weir_format_duration(seconds).text);
    else if (steps->has_several_clocks)
        weir_prose_note(prose, "clocks",
                        "The hosts' clocks may differ by an unknown amount, which shifts ranks in "
                        "heat maps and traces, and may lengthen the wall time.");
}
