/* Gives each costly suspect a finding, and the rest one that is worded for their costliest. */
#include "analysis/findings/suspects.h"

#include <math.h>

static bool report(struct weir_inquiry *inquiry, const struct weir_suspects *suspects,
                   size_t number, double seconds, int64_t others, struct weir_error *error)
{
    struct weir_finding finding = weir_finding_of(fmin(seconds, weir_inquiry_io_seconds(inquiry)));
    if (!suspects->word(inquiry, number, suspects->context, &finding, error))
        return false;
    if (others)
        finding.text = weir_inquiry_text(
            inquiry, "%s The same goes for %s.", finding.text,
            weir_study_count(inquiry->study, others, suspects->one, suspects->many));
    weir_inquiry_report(inquiry, finding);
    return true;
}

bool weir_suspects_report(struct weir_inquiry *inquiry, const struct weir_suspects *suspects,
                          struct weir_error *error)
{
    double total = 0, rest = 0, most = 0;
    for (size_t i = 0; i < suspects->count; i++)
        total += suspects->assess(inquiry, i, suspects->context).seconds;
    if (!weir_inquiry_matters(inquiry, total))
        return true;
    struct weir_series *all = inquiry->catalog.each.items;
    size_t chief = 0;
    int64_t members = 0;
    for (size_t i = 0; i < suspects->count; i++) {
        struct weir_suspect suspect = suspects->assess(inquiry, i, suspects->context);
        if (suspect.seconds <= 0)
            continue;
        if (suspects->is_cause)
            all[suspect.series - all].explained_seconds += suspect.seconds;
        if (suspect.seconds >= total / WEIR_MOST_OWN &&
            weir_inquiry_matters(inquiry, suspect.seconds)) {
            if (!report(inquiry, suspects, i, suspect.seconds, 0, error))
                return false;
            continue;
        }
        members++;
        rest += suspect.seconds;
        chief = suspect.seconds > most ? i : chief;
        most = fmax(most, suspect.seconds);
    }
    return !weir_inquiry_matters(inquiry, rest) ||
           report(inquiry, suspects, chief, rest, members - 1, error);
}
