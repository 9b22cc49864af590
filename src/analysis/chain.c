/* Finds the heaviest chain of spans, by taking them in order of ending. */
#include "analysis/chain.h"

#include "base/amount.h"

#include <math.h>
#include <stdlib.h>

static int by_end(const void *first, const void *second)
{
    const struct weir_span *a = first, *b = second;
    return weir_descending(b->end, a->end);
}

static size_t count_ended(const struct weir_span *spans, size_t count, double time)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (spans[middle].end <= time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

double weir_chain_seconds(struct weir_span *spans, size_t count)
{
    if (!count)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (!(spans[i].end > spans[i].start))
            spans[i] = (struct weir_span){-INFINITY, INFINITY, spans[i].seconds};
    qsort(spans, count, sizeof *spans, by_end);
    /* Each span's seconds become those of the best chain up to it. */
    for (size_t i = 0; i < count; i++) {
        size_t before = count_ended(spans, i, spans[i].start);
        spans[i].seconds += before ? spans[before - 1].seconds : 0;
        spans[i].seconds = fmax(spans[i].seconds, i ? spans[i - 1].seconds : 0);
    }
    return spans[count - 1].seconds;
}
