/* Totals of amounts that may be unknown. A total is unknown until it meets a known amount. */
#pragma once

#include "weir/types.h"

static inline void weir_add_count(int64_t *total, int64_t amount)
{
    if (amount >= 0 && __builtin_add_overflow(*total < 0 ? 0 : *total, amount, total))
        *total = INT64_MAX;
}

/* Beyond thirty thousand years, a time is damage. The bound also keeps totals finite. */
static inline void weir_add_seconds(double *total, double amount)
{
    if (amount >= 0 && amount < 1e12)
        *total = (*total < 0 ? 0 : *total) + amount;
}

static inline int64_t weir_both_ways(const int64_t amounts[WEIR_DIRECTIONS])
{
    int64_t total = amounts[WEIR_READ];
    weir_add_count(&total, amounts[WEIR_WRITE]);
    return total;
}

/* For qsort, to put the greatest first. */
static inline int weir_descending(double first, double second)
{
    return (first < second) - (first > second);
}
