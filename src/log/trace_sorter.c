/* An external merge sort of calls. Runs all have one length, but for the last. */
#include "log/trace_sorter.h"

#include "base/error.h"

#include <stdlib.h>

enum { RUN = 1 << 15, WINDOW = 32, ITEM = sizeof(struct weir_sorted_call) };

struct weir_sorter_run {
    uint64_t next, end; /* numbers of items in the spill */
    struct weir_sorted_call window[WINDOW];
};

static bool precedes(const struct weir_trace_sorter *sorter, const struct weir_sorted_call *a,
                     const struct weir_sorted_call *b)
{
    if (a->group != b->group)
        return a->group < b->group;
    if (a->call.start != b->call.start)
        return a->call.start < b->call.start;
    return sorter->breaks_tie ? sorter->breaks_tie(a, b) : a->sequence < b->sequence;
}

static int compare(const void *a, const void *b, void *sorter)
{
    return a == b ? 0 : precedes(sorter, a, b) ? -1 : 1;
}

static void sort_held(struct weir_trace_sorter *sorter)
{
    if (sorter->held.count)
        qsort_r(sorter->held.items, sorter->held.count, ITEM, compare, sorter);
}

static bool store_run(struct weir_trace_sorter *sorter, struct weir_error *error)
{
    sort_held(sorter);
    for (size_t i = 0; i < sorter->held.count; i++)
        if (!weir_spill_put(&sorter->spill, &sorter->held.items[i], ITEM, error))
            return false;
    sorter->held.count = 0;
    return true;
}

bool weir_trace_sorter_add(struct weir_trace_sorter *sorter, uint64_t group,
                           const struct weir_traced_call *call, struct weir_error *error)
{
    if (sorter->held.count == RUN && !store_run(sorter, error))
        return false;
    struct weir_sorted_call *item = weir_vector_add(&sorter->held, 1);
    if (!item)
        return weir_fail_memory(error);
    *item = (struct weir_sorted_call){group, sorter->count++, *call};
    return true;
}

static const struct weir_sorted_call *head(const struct weir_sorter_run *run)
{
    return &run->window[run->next % WINDOW];
}

static bool refill(const struct weir_trace_sorter *sorter, struct weir_sorter_run *run,
                   struct weir_error *error)
{
    uint64_t count = run->end - run->next < WINDOW ? run->end - run->next : WINDOW;
    return run->next % WINDOW ||
           weir_spill_read(&sorter->spill, run->next * ITEM, count * ITEM, run->window, error);
}

static void sink(struct weir_trace_sorter *sorter, size_t place)
{
    struct weir_sorter_run **runs = sorter->runs.items, *run = runs[place];
    for (size_t child; (child = 2 * place + 1) < sorter->runs.count; place = child) {
        child += child + 1 < sorter->runs.count &&
                 precedes(sorter, head(runs[child + 1]), head(runs[child]));
        if (!precedes(sorter, head(runs[child]), head(run)))
            break;
        runs[place] = runs[child];
    }
    runs[place] = run;
}

static bool open_runs(struct weir_trace_sorter *sorter, struct weir_error *error)
{
    for (uint64_t first = 0; first < sorter->count; first += RUN) {
        struct weir_sorter_run **run = weir_vector_add(&sorter->runs, 1);
        if (!run || !(*run = malloc(sizeof **run)))
            return weir_fail_memory(error);
        (*run)->next = first;
        (*run)->end = first + RUN < sorter->count ? first + RUN : sorter->count;
        if (!refill(sorter, *run, error))
            return false;
    }
    for (size_t i = sorter->runs.count / 2; i-- > 0;)
        sink(sorter, i);
    return true;
}

static bool merge(struct weir_trace_sorter *sorter, weir_sorted_taker *take, void *context,
                  struct weir_error *error)
{
    while (sorter->runs.count) {
        struct weir_sorter_run *run = sorter->runs.items[0];
        if (!take(head(run), context, error))
            return false;
        if (++run->next == run->end) {
            sorter->runs.items[0] = sorter->runs.items[--sorter->runs.count];
            free(run);
        } else if (!refill(sorter, run, error)) {
            return false;
        }
        if (sorter->runs.count)
            sink(sorter, 0);
    }
    return true;
}

bool weir_trace_sorter_drain(struct weir_trace_sorter *sorter, weir_sorted_taker *take,
                             void *context, struct weir_error *error)
{
    if (sorter->spill.size)
        return store_run(sorter, error) && open_runs(sorter, error) &&
               merge(sorter, take, context, error);
    sort_held(sorter);
    for (size_t i = 0; i < sorter->held.count; i++)
        if (!take(&sorter->held.items[i], context, error))
            return false;
    return true;
}

void weir_trace_sorter_free(struct weir_trace_sorter *sorter)
{
    for (size_t i = 0; i < sorter->runs.count; i++)
        free(sorter->runs.items[i]);
    free(sorter->runs.items);
    free(sorter->held.items);
    weir_spill_free(&sorter->spill);
}
