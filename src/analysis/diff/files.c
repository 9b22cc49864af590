/* Adds up one run's files by the pattern of their names. */
#include "analysis/diff/comparison.h"
#include "analysis/pattern.h"
#include "analysis/use.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* Later patterns share one item, so that memory is bounded. */
enum { MOST_PATTERNS = 50000, OTHERS = 0 };

struct group {
    struct weir_file sum;
    int64_t calls;
    bool has_many;
};

struct grouping {
    const struct weir_log *log;
    struct weir_index numbers;
    WEIR_VECTOR(struct group) each;
};

static bool take_use(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct grouping *grouping = context;
    if (use->marks & WEIR_MARK_LEFT_OUT)
        return true;
    const char *name = weir_log_find_name(grouping->log, use->id);
    uint64_t key = name ? weir_pattern_id(name) : OTHERS;
    if (grouping->each.count >= MOST_PATTERNS &&
        weir_index_find(&grouping->numbers, key) == WEIR_ABSENT)
        key = OTHERS;
    bool is_new;
    struct group *group = weir_index_item(&grouping->numbers, &grouping->each, key, &is_new);
    if (!group)
        return weir_fail_memory(error);
    if (is_new)
        weir_file_start(&group->sum, key == OTHERS ? OTHERS : use->id);
    group->has_many |= use->id != group->sum.id;
    weir_file_add(&group->sum, use);
    if (use->layer >= WEIR_LAYER_POSIX && use->layer != WEIR_LAYER_DFS) {
        weir_add_count(&group->calls, weir_both_ways(use->calls));
        weir_add_count(&group->calls, use->opens);
    }
    return true;
}

static bool add_group(struct weir_comparison *comparison, const struct weir_log *log,
                      enum weir_side side, struct group *group)
{
    const char *name = group->sum.id == OTHERS ? NULL : weir_log_find_name(log, group->sum.id);
    int64_t bytes = weir_file_bytes(&group->sum, WEIR_READ);
    weir_add_count(&bytes, weir_file_bytes(&group->sum, WEIR_WRITE));
    weir_file_weigh(&group->sum);
    double seconds = group->sum.is_timed ? group->sum.seconds : WEIR_UNKNOWN;
    struct weir_item *item =
        weir_comparison_add(comparison, WEIR_ASPECT_FILES, side,
                            name ? weir_pattern_of(name, &comparison->prose) : "(other files)",
                            (double[]){seconds, (double)bytes, (double)group->calls});
    if (item && !group->has_many)
        item->only_file = name;
    return item;
}

bool weir_comparison_measure_files(struct weir_comparison *comparison, const struct weir_log *log,
                                   enum weir_side side, struct weir_error *error)
{
    struct grouping grouping = {.log = log};
    struct weir_marks marks = {0};
    bool is_done = weir_marks_read(log, &marks, error) &&
                   weir_uses_visit(log, &marks, WEIR_RECORDS, take_use, &grouping, error);
    for (size_t i = 0; is_done && i < grouping.each.count; i++)
        is_done =
            add_group(comparison, log, side, &grouping.each.items[i]) || weir_fail_memory(error);
    weir_marks_free(&marks);
    weir_index_free(&grouping.numbers);
    free(grouping.each.items);
    return is_done;
}
