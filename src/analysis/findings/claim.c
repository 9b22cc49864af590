/* Turns the claims on series into findings, with their evidence. */
#include "analysis/findings/claim.h"

#include <math.h>

/* A folder stands for a group if it holds this much of the seconds. */
#define FOLDER_SHARE 0.9

enum {
    MOST_DEPTH = 32,
    MOST_HIDDEN = 4, /* a cause hides a symptom unless that is so many times as costly */
};

/* One rule's look at the catalog. */
struct round {
    struct weir_inquiry *inquiry;
    const struct weir_claimant *claimant;
    struct weir_view view;
    const struct weir_series *told[WEIR_MOST_OWN]; /* in findings of their own */
    size_t told_count;
};

struct group {
    struct weir_claim sum;
    double most;
    size_t members;
};

/* The claim on a series that no finding has told of yet. */
static struct weir_claim open_claim(const struct round *round, const struct weir_series *series)
{
    for (size_t i = 0; i < round->told_count; i++)
        if (round->told[i] == series)
            return (struct weir_claim){0};
    struct weir_claim claim = round->claimant->assess(round->inquiry, series, round->view);
    double hidden = round->claimant->is_symptom ? MOST_HIDDEN * series->explained_seconds : 0;
    return claim.seconds > hidden ? claim : (struct weir_claim){0};
}

static void join(struct group *group, const struct weir_series *series,
                 const struct weir_claim *claim)
{
    group->members++;
    group->sum.seconds += claim->seconds;
    weir_add_count(&group->sum.count, claim->count);
    weir_add_count(&group->sum.bytes, claim->bytes);
    weir_add_count(&group->sum.base, claim->base);
    if (claim->seconds > group->most) {
        group->most = claim->seconds;
        group->sum.series = series;
    }
}

static const char *path_of(const struct weir_inquiry *inquiry, const struct weir_series *series)
{
    const char *name = weir_log_find_name(inquiry->study->log, series->example);
    return name && series->grouping != WEIR_BY_NOTHING ? name : "";
}

/* The deepest folder above the costliest series that stands for the group, or NULL. */
static const char *folder_of(const struct round *round, const struct group *group)
{
    struct weir_inquiry *inquiry = round->inquiry;
    const char *chief = path_of(inquiry, group->sum.series);
    double within[MOST_DEPTH] = {0};
    int lengths[MOST_DEPTH] = {0};
    for (size_t i = 0; i < inquiry->catalog.each.count; i++) {
        const struct weir_series *series = &inquiry->catalog.each.items[i];
        const char *name = path_of(inquiry, series);
        double seconds = open_claim(round, series).seconds;
        /* Calls on names are recorded under their folder, which counts as inside itself. */
        for (int at = 0, depth = 0;; at++) {
            bool ends = (chief[at] == '/' || !chief[at]) && (name[at] == '/' || !name[at]);
            if (at > 0 && ends && depth < MOST_DEPTH) {
                lengths[depth] = at;
                within[depth++] += seconds;
            }
            if (name[at] != chief[at] || !name[at])
                break;
        }
    }
    for (int depth = MOST_DEPTH - 1; depth >= 0; depth--)
        if (lengths[depth] && within[depth] >= FOLDER_SHARE * group->sum.seconds)
            return weir_inquiry_text(inquiry, "%.*s/*", lengths[depth], chief);
    return NULL;
}

static bool report(const struct round *round, const struct group *group, struct weir_error *error)
{
    struct weir_inquiry *inquiry = round->inquiry;
    struct weir_claim claim = group->sum;
    const struct weir_series *series = claim.series;
    if (!round->view.is_untimed)
        claim.seconds = fmin(claim.seconds, weir_inquiry_io_seconds(inquiry));
    if (!series || claim.count < round->claimant->least_count ||
        !weir_inquiry_matters(inquiry, claim.seconds))
        return true;
    struct weir_finding finding = weir_finding_of(claim.seconds);
    claim.where = finding.file = weir_series_name(inquiry, series);
    if (group->members == 1) {
        finding.rank = series->rank;
    } else if (group->most < FOLDER_SHARE * group->sum.seconds) {
        const char *folder = folder_of(round, group);
        claim.where = folder ? folder : weir_inquiry_text(inquiry, "%s and elsewhere", claim.where);
        finding.file = folder ? folder : finding.file;
    } else {
        claim.where = weir_inquiry_text(inquiry, "%s and a few others", claim.where);
    }
    claim.layer = series->at[WEIR_AT_MPIIO].files      ? WEIR_LAYER_MPIIO
                  : round->view.level == WEIR_AT_STDIO ? WEIR_LAYER_STDIO
                                                       : WEIR_LAYER_POSIX;
    bool has_library = series->marks & (WEIR_MARK_LIBRARY | WEIR_MARK_NETCDF);
    if (has_library && !weir_claim_find_library(inquiry, &claim, &finding, error))
        return false;
    if (!round->claimant->word(inquiry, &claim, round->view, &finding))
        return true;
    /* A library or an interpreter opens every file from one place. */
    if (!has_library && !weir_inquiry_is_python(inquiry) &&
        !weir_series_opener(inquiry, series, &finding.site, error))
        return false;
    if (finding.site)
        finding.text = weir_inquiry_text(inquiry, "%s See %s.", finding.text, finding.site);
    weir_inquiry_report(inquiry, finding);
    return true;
}

bool weir_claims_report(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                        struct weir_view view, struct weir_error *error)
{
    const struct weir_series *all = inquiry->catalog.each.items;
    size_t count = inquiry->catalog.each.count;
    struct round round = {.inquiry = inquiry, .claimant = claimant, .view = view};
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += open_claim(&round, &all[i]).seconds;
    if (!weir_inquiry_matters(inquiry, total))
        return true;
    struct group rest = {0};
    for (size_t i = 0; i < count; i++) {
        struct weir_claim claim = open_claim(&round, &all[i]);
        size_t before = inquiry->study->findings.count;
        if (!(claim.seconds > 0))
            continue;
        struct group own = {0};
        join(&own, &all[i], &claim);
        if (!view.has_one_cause && claim.seconds >= total / WEIR_MOST_OWN &&
            round.told_count < WEIR_MOST_OWN && !report(&round, &own, error))
            return false;
        if (inquiry->study->findings.count == before)
            join(&rest, &all[i], &claim);
        else
            round.told[round.told_count++] = &all[i];
    }
    return report(&round, &rest, error);
}

bool weir_claims_report_each(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                             struct weir_error *error)
{
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++)
        for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
            if (!weir_claims_report(inquiry, claimant,
                                    (struct weir_view){.level = level, .way = way}, error))
                return false;
    return true;
}
