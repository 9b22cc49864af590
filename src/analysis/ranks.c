/* Charges the time in records to ranks. */
#include "analysis/study.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>

struct weir_rank *weir_ranks_find(struct weir_ranks *ranks, int64_t rank, struct weir_error *error)
{
    struct weir_rank *found = weir_index_item(&ranks->numbers, &ranks->each, (uint64_t)rank, NULL);
    if (found)
        found->rank = rank;
    else
        weir_fail_memory(error);
    return found;
}

static bool charge(struct weir_ranks *ranks, int64_t rank, const struct weir_use *use,
                   double weight, struct weir_error *error)
{
    struct weir_rank *found = weir_ranks_find(ranks, rank, error);
    if (!found)
        return false;
    weir_stack_add(&found->stack, use, weight);
    for (int way = 0; way < WEIR_DIRECTIONS && use->layer != WEIR_LAYER_META; way++) {
        double *start = &found->start[use->layer][way], *end = &found->end[use->layer][way];
        if (use->end[way] > 0) {
            *start = *end > 0 ? fmin(*start, use->start[way]) : use->start[way];
            *end = fmax(*end, use->end[way]);
        }
    }
    return true;
}

/* A shared record names its slowest rank. The other ranks are taken to share the rest evenly. */
static bool apportion(struct weir_ranks *ranks, int64_t count, const struct weir_use *use,
                      struct weir_error *error)
{
    double total = weir_tasks_total(use->seconds), even = 1 / (double)count;
    double slowest = total > 0 ? fmin(use->slowest_seconds / total, 1) : 0;
    if (slowest <= even || use->slowest_rank < 0 || use->slowest_rank >= count) {
        weir_stack_add(&ranks->common, use, even);
        return true;
    }
    double others = (1 - slowest) / (double)(count - 1);
    weir_stack_add(&ranks->common, use, others);
    return charge(ranks, use->slowest_rank, use, slowest - others, error);
}

bool weir_ranks_add(struct weir_study *study, const struct weir_use *use, struct weir_error *error)
{
    int64_t count = study->summary.ranks;
    if (use->rank != WEIR_ALL_RANKS || count <= 1)
        return charge(&study->ranks, use->rank < 0 ? 0 : use->rank, use, 1, error);
    /* Its rows of detail will be charged instead. */
    if (weir_origin_details_shared(study->log))
        return weir_marks_set(&study->marks, use->id, WEIR_MARK_SHARED << use->layer, error);
    return apportion(&study->ranks, count, use, error);
}

double weir_ranks_elapsed(struct weir_study *study, enum weir_layer layer,
                          enum weir_direction direction)
{
    const struct weir_ranks *ranks = &study->ranks;
    struct weir_span *spans = calloc(ranks->each.count + 1, sizeof *spans);
    study->prose.lacks_memory |= !spans;
    if (!spans)
        return 0;
    for (size_t i = 0; i < ranks->each.count; i++) {
        const struct weir_rank *rank = &ranks->each.items[i];
        spans[i] = (struct weir_span){rank->start[layer][direction], rank->end[layer][direction],
                                      rank->stack.layers[layer][direction]};
        /* Its processes may have worked side by side. A sync has no timestamp, so one that
         * worked alone can have spent longer than its span. */
        if (study->has_process_times && spans[i].end > spans[i].start)
            spans[i].seconds =
                fmin(spans[i].seconds, fmax(spans[i].end - spans[i].start, rank->longest_worker));
    }
    double seconds = weir_chain_seconds(spans, ranks->each.count);
    free(spans);
    return seconds + ranks->common.layers[layer][direction];
}
