/* Limits on how much worse a second run may be. */
#include "analysis/diff/threshold.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A part of the time that is under this share of the run is noise, however it grows. */
#define NOISE 0.01

static const char *key_of(enum weir_total total)
{
    return total == WEIR_TOTALS ? "findings" : weir_total_names[total].key;
}

bool weir_threshold_read(const char *text, struct weir_threshold *threshold,
                         struct weir_error *error)
{
    const char *equals = strchr(text, '='), *number = equals ? equals + 1 : text;
    size_t length = equals ? (size_t)(equals - text) : 0;
    threshold->total = WEIR_TOTAL_TIME;
    while (equals && (strlen(key_of(threshold->total)) != length ||
                      strncasecmp(key_of(threshold->total), text, length) != 0))
        if (threshold->total++ == WEIR_TOTALS)
            return weir_fail(error, "--threshold knows no figure '%.*s'", (int)length, text);
    char *end;
    threshold->percent = strtod(number, &end);
    if (end == number || end[*end == '%'] || !isfinite(threshold->percent) ||
        threshold->percent < 0)
        return weir_fail(error, "--threshold takes a percentage, from 0, and not '%s'", number);
    return true;
}

struct weir_quantity weir_measure_format(enum weir_measure measure, double amount)
{
    return measure == WEIR_MEASURE_SECONDS ? weir_format_duration(amount)
           : measure == WEIR_MEASURE_BYTES ? weir_format_bytes(amount)
                                           : weir_format_count((int64_t)fmin(amount, 9e18));
}

static const char *new_finding(double percent, struct weir_comparison *comparison)
{
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const struct weir_finding *const *sides = comparison->findings.items[i].sides;
        if (!sides[WEIR_BEFORE] && sides[WEIR_AFTER]->share * 100 > percent)
            return weir_prose_text(
                &comparison->prose, "findings: %s is new, at %s of the run, over %g%%",
                sides[WEIR_AFTER]->kind, weir_format_share(sides[WEIR_AFTER]->share).text, percent);
    }
    return NULL;
}

bool weir_threshold_check(const struct weir_threshold *threshold,
                          struct weir_comparison *comparison, const char **excess,
                          struct weir_error *error)
{
    bool is_total = threshold->total < WEIR_TOTALS;
    const double *amounts = comparison->totals[is_total ? threshold->total : WEIR_TOTAL_TIME];
    double before = amounts[WEIR_BEFORE], after = amounts[WEIR_AFTER];
    if (before < 0 || after < 0)
        return weir_fail(error, "--threshold: log %c does not tell its %s", before < 0 ? 'A' : 'B',
                         key_of(threshold->total));
    *excess = is_total ? NULL : new_finding(threshold->percent, comparison);
    if (!is_total || (after - before) * 100 <= before * threshold->percent)
        return true;
    enum weir_measure measure = weir_total_names[threshold->total].measure;
    if (measure != WEIR_MEASURE_SECONDS ||
        after >= NOISE * comparison->totals[WEIR_TOTAL_TIME][WEIR_AFTER])
        *excess = weir_prose_text(
            &comparison->prose, "%s grew by %s, from %s to %s, which is over %g%%",
            key_of(threshold->total), weir_measure_format(measure, after - before).text,
            weir_measure_format(measure, before).text, weir_measure_format(measure, after).text,
            threshold->percent);
    return true;
}

static bool has_failed(const struct weir_summary *summary)
{
    return summary->is_unfinished || summary->status > 0;
}

const char *weir_comparison_failure(const struct weir_comparison *comparison)
{
    return has_failed(comparison->summaries[WEIR_AFTER]) &&
                   !has_failed(comparison->summaries[WEIR_BEFORE])
               ? "B failed or did not finish, and A ended well"
               : NULL;
}
