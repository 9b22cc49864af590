/* Runs every rule, and ranks what they find. */
#include "analysis/findings/rule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Less than this is not worth anyone's change, and is mostly a cold cache. */
#define LEAST_SECONDS 0.002

enum { MOST_OF_A_KIND = 3 };

static const struct rule {
    const char *kind;
    bool (*find)(struct weir_inquiry *inquiry, struct weir_error *error);
} rules[] = {
#define WEIR_KIND(name, kind) {kind, weir_find_##name},
#include "analysis/findings/kinds.def"
    {0},
};

bool weir_inquiry_matters(const struct weir_inquiry *inquiry, double seconds)
{
    double wall = inquiry->study->summary.wall_seconds;
    return wall > 0 && seconds >= fmax(LEAST_SECONDS, WEIR_NEGLIGIBLE_SHARE * wall);
}

void weir_inquiry_report(struct weir_inquiry *inquiry, struct weir_finding finding)
{
    struct weir_study *study = inquiry->study;
    if (!weir_inquiry_matters(inquiry, finding.seconds))
        return;
    finding.kind = inquiry->kind;
    finding.seconds = fmin(finding.seconds, study->summary.wall_seconds);
    finding.share = finding.seconds / study->summary.wall_seconds;
    struct weir_finding *kept = weir_vector_add(&study->findings, 1);
    if (kept)
        *kept = finding;
    else
        study->prose.lacks_memory = true;
}

static int by_seconds(const void *first, const void *second)
{
    const struct weir_finding *a = first, *b = second;
    int order = weir_descending(a->seconds, b->seconds);
    if (!order)
        order = strcmp(a->kind, b->kind);
    return order ? order : strcmp(a->text, b->text);
}

static void rank_from(struct weir_study *study, size_t first)
{
    if (study->findings.count > first)
        qsort(study->findings.items + first, study->findings.count - first,
              sizeof *study->findings.items, by_seconds);
}

void weir_study_tie_note(struct weir_study *study, const char *const *kinds, double seconds)
{
    if (study->prose.lacks_memory)
        return;
    struct weir_note *note = &study->prose.notes.items[study->prose.notes.count - 1];
    for (size_t i = 0; i < study->findings.count && !note->finding; i++) {
        const struct weir_finding *finding = &study->findings.items[i];
        for (const char *const *kind = kinds; *kind; kind++)
            if (strcmp(finding->kind, *kind) == 0 && finding->file &&
                finding->seconds >= seconds / 3)
                note->finding = *kind;
    }
}

bool weir_study_findings(struct weir_study *study, struct weir_error *error)
{
    struct weir_inquiry inquiry = {.study = study};
    bool is_done = weir_catalog_read(&inquiry, error);
    for (const struct rule *rule = rules; is_done && rule->kind; rule++) {
        size_t first = study->findings.count;
        inquiry.kind = rule->kind;
        is_done = rule->find(&inquiry, error);
        rank_from(study, first);
        if (study->findings.count > first + MOST_OF_A_KIND)
            study->findings.count = first + MOST_OF_A_KIND;
    }
    weir_catalog_free(&inquiry.catalog);
    free(inquiry.datasets.each.items);
    rank_from(study, 0);
    study->summary.findings = study->findings.items;
    study->summary.finding_count = study->findings.count;
    return is_done;
}
