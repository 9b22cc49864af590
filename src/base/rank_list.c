/* Joins ranks into ranges. */
#include "base/rank_list.h"

#include "weir/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANGES = 6, LONGEST_RANGE = 44 };
_Static_assert((MOST_RANGES + 2UL) * LONGEST_RANGE <= sizeof(struct weir_rank_list), "room");

static int ascending(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

struct weir_rank_list weir_rank_list(int64_t *ranks, size_t count)
{
    qsort(ranks, count, sizeof *ranks, ascending);
    struct weir_rank_list list;
    char *end = stpcpy(list.text, ranks[0] == ranks[count - 1] ? "rank" : "ranks");
    size_t next = 0;
    for (int range = 0; range < MOST_RANGES && next < count; range++) {
        int64_t first = ranks[next], last = first;
        while (next < count && ranks[next] - 1 <= last)
            last = ranks[next++];
        end += sprintf(end, "%s %" PRId64, range ? "," : "", first);
        if (last > first)
            end += sprintf(end, "-%" PRId64, last);
    }
    if (next < count)
        sprintf(end, " and %s more", weir_format_count((int64_t)(count - next)).text);
    return list;
}
