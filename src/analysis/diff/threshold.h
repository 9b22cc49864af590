/* Limits on how much worse a second run may be. */
#pragma once

#include "analysis/diff/comparison.h"
#include "weir/format.h"

struct weir_threshold {
    enum weir_total total; /* WEIR_TOTALS for new findings */
    double percent;
};

/* Reads "10", "10%" or "file-calls=0". */
bool weir_threshold_read(const char *text, struct weir_threshold *threshold,
                         struct weir_error *error);

/* Gives a sentence if the second run is over the threshold, or else NULL. It fails if a log does
 * not tell the figure. */
bool weir_threshold_check(const struct weir_threshold *threshold,
                          struct weir_comparison *comparison, const char **excess,
                          struct weir_error *error);

/* A sentence if only the second run failed, since that makes any figure look good; or else NULL. */
const char *weir_comparison_failure(const struct weir_comparison *comparison);

struct weir_quantity weir_measure_format(enum weir_measure measure, double amount);
