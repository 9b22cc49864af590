/* What the rules on patterns of access share: a rule assesses one series at a time, and claims that
 * are too small alone are reported together. */
#pragma once

#include "analysis/findings/rule.h"

enum { WEIR_KIB = 1 << 10, WEIR_MIB = 1 << 20 };

/* The calls that a rule is looking at. */
struct weir_view {
    enum weir_level level;
    enum weir_direction way;
    int variant;        /* the rule's own */
    bool is_untimed;    /* so the time in I/O is no bound */
    bool has_one_cause; /* so all series are told in one finding */
};

struct weir_claim {
    double seconds;      /* of wall time to be saved; 0 for no claim */
    int64_t count;       /* of whatever the rule objects to */
    int64_t bytes, base; /* for the wording; all are added up over series */
    /* The rest is filled in for the wording. */
    const struct weir_series *series; /* the costliest */
    const char *where;
    enum weir_layer layer; /* the uppermost that the program used on it */
};

struct weir_claimant {
    struct weir_claim (*assess)(const struct weir_inquiry *inquiry,
                                const struct weir_series *series, struct weir_view view);
    /* Sets the text and the change, or returns false if the claim is too slight after all. */
    bool (*word)(struct weir_inquiry *inquiry, const struct weir_claim *claim,
                 struct weir_view view, struct weir_finding *finding);
    int64_t least_count;
    bool is_symptom; /* it may be what a library made of the program's calls */
};

bool weir_claims_report(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                        struct weir_view view, struct weir_error *error);

/* The same for each direction of POSIX and STDIO. */
bool weir_claims_report_each(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                             struct weir_error *error);

/* Finds the library that the series was used through, and the dataset that took longest. */
bool weir_claim_find_library(struct weir_inquiry *inquiry, struct weir_claim *claim,
                             struct weir_finding *finding, struct weir_error *error);

/* Sets `site` to the line of source that opened the series most often, if one is known. */
bool weir_series_opener(const struct weir_inquiry *inquiry, const struct weir_series *series,
                        const char **site, struct weir_error *error);

/* A direction's time is known only as a whole. This splits it by weights, in wall seconds. */
struct weir_costs {
    double call, byte, sync; /* of each */
};
struct weir_costs weir_costs_of(const struct weir_series *series, enum weir_level level,
                                enum weir_direction way);

/* Whether MPI-IO made far more of the program's calls, so that POSIX's are not the program's own.
 */
bool weir_series_is_reshaped(const struct weir_series *series, enum weir_direction way);

/* Whether it is written in order, but for lengths filled in afterwards, as in Fortran's records. */
bool weir_series_is_patched(const struct weir_series *series);

/* Whether accesses jump about in files that are much longer than they are. */
bool weir_series_is_random(const struct weir_series *series, enum weir_level level,
                           enum weir_direction way);

bool weir_series_is_folded(const struct weir_series *series);

/* Whether it lies among Python's modules. */
bool weir_series_is_python(const struct weir_inquiry *inquiry, const struct weir_series *series);

/* Wall seconds in opening, closing and inquiring, which is the metadata time less that of seeks. */
double weir_series_name_seconds(const struct weir_series *series);

static inline double weir_mean(int64_t amount, int64_t count)
{
    return count > 0 ? (double)amount / (double)count : 0;
}

static inline const char *weir_calls_word(enum weir_direction way)
{
    return way == WEIR_READ ? "reads" : "writes";
}
