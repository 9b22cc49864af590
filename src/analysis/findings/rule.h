/* What the rules for findings work with. */
#pragma once

#include "analysis/findings/datasets.h"
#include "analysis/findings/series.h"

/* One round of the rules, with the facts that several of them read. */
struct weir_inquiry {
    struct weir_study *study;
    const char *kind; /* of the rule that is running */
    struct weir_catalog catalog;
    struct weir_datasets datasets;
    double input_bytes; /* these two are for formatting */
    int64_t output_bytes;
};

/* Whether a change that saved so much wall time would be worth a finding. */
bool weir_inquiry_matters(const struct weir_inquiry *inquiry, double seconds);

/* The most wall time that I/O can have cost: that of the slowest rank, or chain of processes. */
double weir_inquiry_io_seconds(const struct weir_inquiry *inquiry);

/* Adds a finding of the running rule's kind, if its seconds matter. The kind and the share are
 * filled in here. Its texts must last as long as the study. */
void weir_inquiry_report(struct weir_inquiry *inquiry, struct weir_finding finding);

/* The share of an access's time that goes to the call and not to its bytes; 0 unless it is small.
 */
double weir_series_overhead(const struct weir_series *series, double size);

/* What has 1 / WEIR_MOST_OWN of all that a rule finds gets a finding of its own. */
enum { WEIR_MOST_OWN = 4 };

/* Whether advice should name Python's calls and not C's. */
bool weir_inquiry_is_python(const struct weir_inquiry *inquiry);

/* How much faster more ranks or more storage targets are taken to make anything, at most. */
enum { WEIR_MOST_SPEEDUP = 8 };

/* A finding with no evidence yet. */
static inline struct weir_finding weir_finding_of(double seconds)
{
    return (struct weir_finding){.seconds = seconds, .rank = WEIR_UNKNOWN};
}

#define weir_inquiry_text(inquiry, ...) weir_study_text((inquiry)->study, __VA_ARGS__)

#define WEIR_KIND(name, kind)                                                                      \
    bool weir_find_##name(struct weir_inquiry *inquiry, struct weir_error *error);
#include "analysis/findings/kinds.def"
#undef WEIR_KIND
