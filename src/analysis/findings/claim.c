/* Turns the claims on series into findings, with their evidence. */
#include "analysis/findings/claim.h"

#include "analysis/objects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A series with this much of all that a rule claims gets a finding of its own. */
#define OWN_SHARE 0.25

struct group {
    struct weir_claim sum;
    double most;
    size_t members;
    const char *first; /* a name, of which all the members' share `folder` bytes */
    size_t folder;
};

static void join(const struct weir_inquiry *inquiry, struct group *group,
                 const struct weir_series *series, const struct weir_claim *claim)
{
    const char *name = weir_log_find_name(inquiry->study->log, series->example);
    name = name && series->grouping != WEIR_BY_NOTHING ? name : "";
    if (!group->members++) {
        group->first = name;
        group->folder = strlen(name);
    }
    size_t folder = 0;
    for (size_t i = 0; i < group->folder && name[i] == group->first[i]; i++)
        folder = name[i] == '/' ? i + 1 : folder;
    group->folder = folder;
    group->sum.seconds += claim->seconds;
    weir_add_count(&group->sum.count, claim->count);
    weir_add_count(&group->sum.bytes, claim->bytes);
    weir_add_count(&group->sum.base, claim->base);
    if (claim->seconds > group->most) {
        group->most = claim->seconds;
        group->sum.series = series;
    }
}

/* Finds the library that the series was used through, and the dataset that took longest. */
static bool find_library(struct weir_inquiry *inquiry, struct weir_claim *claim,
                         struct weir_finding *finding, struct weir_error *error)
{
    struct weir_study *study = inquiry->study;
    struct weir_objects objects = {0};
    bool is_read = weir_objects_read(study->log, &study->marks, &objects, error);
    const struct weir_object *chief = NULL;
    double most = 0;
    for (size_t i = 0; is_read && i < objects.each.count; i++) {
        const struct weir_object *object = &objects.each.items[i];
        if (weir_series_of(inquiry, object->file) != claim->series)
            continue;
        claim->layer = object->layer < claim->layer ? object->layer : claim->layer;
        double seconds =
            object->floors[objects.are_linked ? WEIR_FLOOR_POSIX : WEIR_FLOOR_OWN].seconds;
        if (seconds > most) {
            chief = object;
            most = seconds;
        }
    }
    if (chief && chief->id != chief->file) {
        const char *file = weir_file_name(study->log, chief->file, &study->prose);
        const char *name = weir_file_name(study->log, chief->id, &study->prose);
        size_t length = strlen(file);
        bool is_within = strncmp(name, file, length) == 0 && name[length] == ':';
        finding->dataset = is_within ? name + length + 1 : name;
    }
    free(objects.each.items);
    return is_read;
}

static bool report(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                   struct weir_view view, const struct group *group, struct weir_error *error)
{
    struct weir_claim claim = group->sum;
    const struct weir_series *series = claim.series;
    if (view.level != WEIR_AT_TEXT)
        claim.seconds = fmin(claim.seconds, weir_inquiry_io_seconds(inquiry));
    if (!series || claim.count < claimant->least_count ||
        !weir_inquiry_matters(inquiry, claim.seconds))
        return true;
    struct weir_finding finding = weir_finding_of(claim.seconds);
    claim.where = finding.file = weir_series_name(inquiry, series);
    if (group->members == 1)
        finding.rank = series->rank;
    else if (group->folder > 1)
        claim.where = finding.file =
            weir_inquiry_text(inquiry, "%.*s*", (int)group->folder, group->first);
    else
        claim.where = weir_inquiry_text(inquiry, "%s and elsewhere", finding.file);
    claim.layer = series->at[WEIR_AT_MPIIO].files ? WEIR_LAYER_MPIIO
                  : view.level == WEIR_AT_STDIO   ? WEIR_LAYER_STDIO
                                                  : WEIR_LAYER_POSIX;
    if (series->marks & (WEIR_MARK_LIBRARY | WEIR_MARK_NETCDF) &&
        !find_library(inquiry, &claim, &finding, error))
        return false;
    if (claimant->word(inquiry, &claim, view, &finding))
        weir_inquiry_report(inquiry, finding);
    return true;
}

bool weir_claims_report(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                        struct weir_view view, struct weir_error *error)
{
    const struct weir_series *all = inquiry->catalog.each.items;
    size_t count = inquiry->catalog.each.count;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += fmax(claimant->assess(inquiry, &all[i], view).seconds, 0);
    if (!weir_inquiry_matters(inquiry, total))
        return true;
    struct group rest = {0};
    for (size_t i = 0; i < count; i++) {
        struct weir_claim claim = claimant->assess(inquiry, &all[i], view);
        size_t before = inquiry->study->findings.count;
        if (!(claim.seconds > 0))
            continue;
        struct group own = {0};
        join(inquiry, &own, &all[i], &claim);
        if (claim.seconds >= OWN_SHARE * total && !report(inquiry, claimant, view, &own, error))
            return false;
        if (inquiry->study->findings.count == before)
            join(inquiry, &rest, &all[i], &claim);
    }
    return report(inquiry, claimant, view, &rest, error);
}

bool weir_claims_report_each(struct weir_inquiry *inquiry, const struct weir_claimant *claimant,
                             struct weir_error *error)
{
    for (enum weir_level level = WEIR_AT_POSIX; level <= WEIR_AT_STDIO; level++)
        for (enum weir_direction way = 0; way < WEIR_DIRECTIONS; way++)
            if (!weir_claims_report(inquiry, claimant, (struct weir_view){level, way, 0}, error))
                return false;
    return true;
}
