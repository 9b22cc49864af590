/* Pairs the items and the findings of two runs. */
#include "analysis/diff/comparison.h"

#include "analysis/pattern.h"
#include "base/amount.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A folded folder ends in a star, and is known by its own name. */
static const char *last_part(const char *name)
{
    const char *slash = strrchr(name, '/');
    if (slash && slash[1] == '*' && !slash[2])
        slash = memrchr(name, '/', (size_t)(slash - name));
    return slash ? slash + 1 : name;
}

static bool is_paired(const struct weir_item *item)
{
    return item->is_in[WEIR_BEFORE] && item->is_in[WEIR_AFTER];
}

static int by_name(const void *first, const void *second)
{
    const struct weir_item *a = first, *b = second;
    return strcmp(a->name, b->name);
}

static int by_last_part(const void *first, const void *second)
{
    const struct weir_item *a = first, *b = second;
    return is_paired(a) - is_paired(b) ?: strcmp(last_part(a->name), last_part(b->name));
}

static double change_of(const struct weir_item *item, enum weir_measure measure)
{
    double before = item->amounts[WEIR_BEFORE][measure], after = item->amounts[WEIR_AFTER][measure];
    return before < 0 || after < 0 ? 0 : fabs(after - before);
}

static int by_change(const void *first, const void *second)
{
    int order = 0;
    for (enum weir_measure measure = 0; !order && measure < WEIR_MEASURES; measure++)
        order = weir_descending(change_of(first, measure), change_of(second, measure));
    return order ? order : by_name(first, second);
}

typedef int item_order(const void *first, const void *second);

static void sort(struct weir_items *items, item_order *order)
{
    if (items->each.count)
        qsort(items->each.items, items->each.count, sizeof *items->each.items, order);
}

/* Joins each two items of different sides that are equal, if no third is. */
static void pair(struct weir_items *items, item_order *order, struct weir_prose *prose)
{
    sort(items, order);
    struct weir_item *all = items->each.items;
    size_t kept = 0;
    for (size_t i = 0, end; i < items->each.count; i = end) {
        for (end = i + 1; end < items->each.count && order(&all[i], &all[end]) == 0;)
            end++;
        if (end - i != 2 || all[i].is_in[WEIR_AFTER] == all[i + 1].is_in[WEIR_AFTER] ||
            is_paired(&all[i])) {
            while (i < end)
                all[kept++] = all[i++];
            continue;
        }
        struct weir_item before = all[i + all[i].is_in[WEIR_AFTER]];
        const struct weir_item *after = &all[i + !all[i].is_in[WEIR_AFTER]];
        memcpy(before.amounts[WEIR_AFTER], after->amounts[WEIR_AFTER], sizeof *before.amounts);
        before.is_in[WEIR_AFTER] = true;
        if (by_name(&before, after) != 0) {
            before.name = weir_prose_text(prose, ".../%s", last_part(after->name));
            before.likeness.example = NULL;
        } else if (after->likeness.example) {
            weir_likeness_add(&before.likeness, after->likeness);
        }
        all[kept++] = before;
    }
    items->each.count = kept;
}

static bool is_on_same_file(const struct weir_finding *a, const struct weir_finding *b)
{
    return a->file && b->file &&
           weir_pattern_id(last_part(a->file)) == weir_pattern_id(last_part(b->file));
}

/* The pair that waits for this finding: of its kind, and on its file if `needs_file`. */
static struct weir_finding_pair *find_pair(const struct weir_comparison *comparison,
                                           const struct weir_finding *finding, bool needs_file)
{
    for (size_t i = 0; i < comparison->findings.count; i++) {
        struct weir_finding_pair *pair = &comparison->findings.items[i];
        const struct weir_finding *before = pair->sides[WEIR_BEFORE];
        if (!pair->sides[WEIR_AFTER] && strcmp(before->kind, finding->kind) == 0 &&
            (needs_file ? is_on_same_file(before, finding) : !before->file || !finding->file))
            return pair;
    }
    return NULL;
}

bool weir_comparison_lacks_mpi(const struct weir_comparison *comparison)
{
    const double *seconds = comparison->totals[WEIR_TOTAL_MPI_TIME];
    return (seconds[WEIR_BEFORE] < 0) != (seconds[WEIR_AFTER] < 0);
}

static bool is_on_messages(const struct weir_finding *finding)
{
    return !strcmp(finding->kind, "mpi-wait") || !strcmp(finding->kind, "small-messages") ||
           !strcmp(finding->kind, "fragmented-datatype");
}

static bool pair_findings(struct weir_comparison *comparison)
{
    for (enum weir_side side = 0; side < WEIR_SIDES; side++) {
        const struct weir_summary *summary = comparison->summaries[side];
        for (size_t i = 0; i < summary->finding_count; i++) {
            const struct weir_finding *finding = &summary->findings[i];
            if (is_on_messages(finding) && weir_comparison_lacks_mpi(comparison))
                continue;
            struct weir_finding_pair *pair = NULL;
            if (side == WEIR_AFTER)
                pair =
                    find_pair(comparison, finding, true) ?: find_pair(comparison, finding, false);
            if (!pair && !(pair = weir_vector_add(&comparison->findings, 1)))
                return false;
            pair->sides[side] = pair->latest = finding;
        }
    }
    return true;
}

bool weir_comparison_make(struct weir_comparison *comparison,
                          struct weir_log *const logs[WEIR_SIDES], struct weir_error *error)
{
    for (enum weir_side side = 0; side < WEIR_SIDES; side++)
        if (!(comparison->summaries[side] = weir_summary_new(logs[side], error)) ||
            !weir_comparison_measure(comparison, logs[side], side, error))
            return false;
    for (enum weir_aspect aspect = 0; aspect < WEIR_ASPECTS; aspect++) {
        struct weir_items *items = &comparison->aspects[aspect];
        pair(items, by_name, &comparison->prose);
        /* Each run may have had a folder of its own. */
        if (aspect == WEIR_ASPECT_FILES)
            pair(items, by_last_part, &comparison->prose);
        for (size_t i = 0; i < items->each.count; i++) {
            struct weir_item *item = &items->each.items[i];
            if (item->likeness.example)
                item->name = weir_likeness_name(item->likeness, &comparison->prose);
        }
        sort(items, by_change);
    }
    if (!pair_findings(comparison))
        return weir_fail_memory(error);
    /* Those so far are the readers', on each log alone. */
    comparison->prose.notes.count = 0;
    weir_comparison_judge(comparison);
    if (weir_comparison_lacks_mpi(comparison))
        comparison->aspects[WEIR_ASPECT_CALLS].each.count = 0;
    return !comparison->prose.lacks_memory || weir_fail_memory(error);
}

void weir_comparison_free(struct weir_comparison *comparison)
{
    for (enum weir_side side = 0; side < WEIR_SIDES; side++)
        weir_summary_free(comparison->summaries[side]);
    for (enum weir_aspect aspect = 0; aspect < WEIR_ASPECTS; aspect++)
        free(comparison->aspects[aspect].each.items);
    free(comparison->findings.items);
    weir_prose_free(&comparison->prose);
}
