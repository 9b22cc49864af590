/* Adds up the rows of the modules that count calls. */
#include "analysis/call_totals.h"

#include "analysis/topic.h"
#include "base/amount.h"
#include "base/error.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct row {
    struct weir_call_place place;
    int64_t calls, sent, received, sizes[WEIR_MOST_CALL_SIZES];
    double seconds, shortest, longest;
};

static const struct weir_field fields[] = {
    WEIR_FIELD("CALLS", row, calls),
    WEIR_FIELD("BYTES_SENT", row, sent),
    WEIR_FIELD("BYTES_RECEIVED", row, received),
    WEIR_FIELD("SIZE_0_100", row, sizes[0]),
    WEIR_FIELD("SIZE_100_1K", row, sizes[1]),
    WEIR_FIELD("SIZE_1K_10K", row, sizes[2]),
    WEIR_FIELD("SIZE_10K_100K", row, sizes[3]),
    WEIR_FIELD("SIZE_100K_1M", row, sizes[4]),
    WEIR_FIELD("SIZE_1M_4M", row, sizes[5]),
    WEIR_FIELD("SIZE_4M_10M", row, sizes[6]),
    WEIR_FIELD("SIZE_10M_100M", row, sizes[7]),
    WEIR_FIELD("SIZE_100M_1G", row, sizes[8]),
    WEIR_FIELD("SIZE_1G_PLUS", row, sizes[9]),
    WEIR_FIELD("F_TIME", row, seconds),
    WEIR_FIELD("F_MIN_TIME", row, shortest),
    WEIR_FIELD("F_MAX_TIME", row, longest),
    WEIR_FIELD("FUNCTION", row, place.function),
    WEIR_FIELD("CALLER", row, place.caller),
    WEIR_FIELD("FILE", row, place.file),
    WEIR_FIELD("LINE", row, place.line),
    WEIR_FIELD("OBJECT", row, place.object),
    WEIR_FIELD("OFFSET", row, place.offset),
    {0},
};

struct reading {
    struct weir_call_totals *totals;
    const struct weir_log *log;
    struct weir_prose *prose;
    struct weir_index numbers; /* of this module's records, which come after `first` others */
    size_t first;
    int opened; /* the counter, which only sites have, or -1 */
    struct row row;
};

struct weir_call_total *weir_call_totals_add(struct weir_call_totals *totals, const char *name)
{
    struct weir_call_total *total = weir_vector_add(&totals->each, 1);
    if (!total)
        return NULL;
    total->name = name;
    total->sent = total->received = total->bytes = total->slowest_rank = WEIR_UNKNOWN;
    total->seconds = total->shortest = total->longest = WEIR_UNKNOWN;
    total->waiting = total->slowest_seconds = WEIR_UNKNOWN;
    return total;
}

void weir_call_totals_count_rank(struct weir_call_totals *totals, struct weir_call_total *total,
                                 int64_t rank, int64_t calls, double seconds, double longest)
{
    total->ranks++;
    weir_add_count(&total->calls, calls);
    weir_add_seconds(&total->seconds, seconds);
    weir_add_seconds(&totals->seconds, seconds);
    total->longest = fmax(total->longest, longest);
    if (seconds > total->slowest_seconds) {
        total->slowest_seconds = seconds;
        total->slowest_rank = rank;
    }
}

static struct weir_call_total *total_of(struct reading *reading, const struct weir_cursor *cursor)
{
    size_t known = reading->numbers.count;
    size_t number = weir_index_add(&reading->numbers, weir_cursor_id(cursor));
    if (number != known)
        return number == WEIR_ABSENT ? NULL : &reading->totals->each.items[reading->first + number];
    const char *name = weir_log_find_name(reading->log, weir_cursor_id(cursor));
    struct weir_call_total *total = weir_call_totals_add(reading->totals, name ? name : "unknown");
    if (!total)
        return NULL;
    weir_scan_keep_texts(fields, &reading->row, reading->prose);
    total->place = reading->row.place;
    if (reading->opened >= 0)
        total->place.opened = (uint64_t)weir_cursor_values(cursor)[reading->opened].integer;
    return total;
}

static bool keep_rank(struct weir_call_total *total, int64_t rank, const struct row *row)
{
    double nanoseconds = row->seconds < 0 ? WEIR_UNKNOWN : fmin(row->seconds * 1e9 + 0.5, 9e18);
    const int64_t figures[] = {rank, row->calls, row->sent, row->received, (int64_t)nanoseconds};
    for (int i = 0; i < WEIR_BY_FIGURES; i++) {
        int64_t *figure = weir_vector_add(&total->by_rank[i], 1);
        if (!figure)
            return false;
        *figure = figures[i];
    }
    return true;
}

static bool take(const struct weir_cursor *cursor, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    const struct row *row = &reading->row;
    struct weir_call_total *total = total_of(reading, cursor);
    int64_t rank = weir_cursor_rank(cursor);
    if (!total || (reading->opened < 0 && !keep_rank(total, rank, row)))
        return weir_fail_memory(error);
    weir_call_totals_count_rank(reading->totals, total, rank, row->calls, row->seconds,
                                row->longest);
    if (row->shortest > 0 && (total->shortest < 0 || row->shortest < total->shortest))
        total->shortest = row->shortest;
    weir_add_count(&total->sent, row->sent);
    weir_add_count(&total->received, row->received);
    for (int i = 0; i < WEIR_MOST_CALL_SIZES; i++) {
        weir_add_count(&total->sizes[i], row->sizes[i]);
        if (row->sizes[i] > 0)
            total->size_count = WEIR_MOST_CALL_SIZES;
    }
    return true;
}

bool weir_call_totals_read(struct weir_call_totals *totals, const struct weir_log *log,
                           const char *module, struct weir_prose *prose, struct weir_error *error)
{
    const struct weir_module *counters = weir_scan_module(log, module);
    if (!counters)
        return true;
    const char *prefix = weir_prose_text(prose, "%s_", module);
    struct reading reading = {totals, log, prose, .first = totals->each.count,
                              .opened = weir_scan_counter(counters, prefix, "OPENED")};
    struct weir_scan scan = {module, prefix, WEIR_RECORDS, fields, &reading.row, take, &reading};
    bool is_read = weir_scan_run(log, &scan, error);
    weir_index_free(&reading.numbers);
    return is_read;
}

bool weir_call_totals_read_functions(struct weir_call_totals *totals, const struct weir_log *log,
                                     struct weir_prose *prose, struct weir_error *error)
{
    return weir_call_totals_read(totals, log, "MPI", prose, error) &&
           weir_call_totals_read(totals, log, "SHMEM", prose, error) &&
           weir_call_totals_read_autoperf(totals, log, prose, error);
}

static int by_cost(const void *first, const void *second)
{
    const struct weir_call_total *a = first, *b = second;
    int order = !a->ranks - !b->ranks;
    order = order ? order : weir_descending(a->seconds, b->seconds);
    return order ? order : strcmp(a->name, b->name);
}

size_t weir_call_totals_sort(struct weir_call_totals *totals)
{
    if (totals->each.count)
        qsort(totals->each.items, totals->each.count, sizeof *totals->each.items, by_cost);
    while (totals->each.count && !totals->each.items[totals->each.count - 1].ranks)
        totals->each.count--;
    return totals->each.count;
}

void weir_call_totals_fill(const struct weir_call_totals *totals, size_t index,
                           struct weir_cell *cells)
{
    const struct weir_call_total *total = &totals->each.items[index];
    cells[WEIR_CALL_SHARE] = weir_real_cell(weir_ratio(total->seconds, totals->seconds));
    cells[WEIR_CALL_SECONDS] = weir_real_cell(total->seconds);
    cells[WEIR_CALL_CALLS] = weir_integer_cell(total->calls);
    cells[WEIR_CALL_RANKS] = weir_integer_cell(total->ranks);
    cells[WEIR_CALL_LONGEST] = weir_real_cell(total->longest);
    cells[WEIR_CALL_SLOWEST] = weir_integer_cell(total->slowest_rank);
    cells[WEIR_CALL_SLOWEST_SECONDS] = weir_real_cell(total->slowest_seconds);
    if (total->shortest >= 0)
        cells[WEIR_CALL_SHORTEST] = weir_real_cell(total->shortest);
    if (total->waiting >= 0)
        cells[WEIR_CALL_WAITING] = weir_real_cell(total->waiting);
    if (total->bytes >= 0)
        cells[WEIR_CALL_BYTES] = weir_integer_cell(total->bytes);
    if (total->size_count)
        cells[WEIR_CALL_SIZES] = weir_integers_cell(total->sizes, total->size_count);
    if (total->size_count && total->bytes < 0) {
        cells[WEIR_CALL_SENT] = weir_integer_cell(total->sent);
        cells[WEIR_CALL_RECEIVED] = weir_integer_cell(total->received);
    }
}

void weir_call_totals_free(void *totals)
{
    struct weir_call_totals *all = totals;
    for (size_t i = 0; i < all->each.count; i++)
        for (int figure = 0; figure < WEIR_BY_FIGURES; figure++)
            free(all->each.items[i].by_rank[figure].items);
    free(all->each.items);
}
