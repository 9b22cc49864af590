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
    int64_t calls, bytes; /* of the lowest layers, as in the run's totals */
    struct weir_likeness likeness;
};

struct grouping {
    const struct weir_log *log;
    struct weir_index numbers;
    WEIR_VECTOR(struct group) each;
};

void weir_likeness_add(struct weir_likeness *likeness, struct weir_likeness other)
{
    if (!likeness->example)
        *likeness = other;
    size_t shared = 0;
    while (shared < likeness->shared && shared < other.shared &&
           likeness->example[shared] == other.example[shared])
        shared++;
    likeness->shared = shared;
}

const char *weir_likeness_name(struct weir_likeness likeness, struct weir_prose *prose)
{
    const char *name = likeness.example, *slash = memrchr(name, '/', likeness.shared);
    if (likeness.shared > strlen(name))
        return name;
    return weir_prose_text(prose, "%.*s%s", slash ? (int)(slash - name) : 0, name,
                           weir_pattern_of(slash ?: name, prose));
}

static bool take_use(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct grouping *grouping = context;
    if (use->marks & WEIR_MARK_LEFT_OUT)
        return true;
    const char *name = weir_log_find_name(grouping->log, use->id);
    uint64_t key = name && *name ? weir_pattern_id(name) : OTHERS;
    if (grouping->each.count >= MOST_PATTERNS &&
        weir_index_find(&grouping->numbers, key) == WEIR_ABSENT)
        key = OTHERS;
    bool is_new;
    struct group *group = weir_index_item(&grouping->numbers, &grouping->each, key, &is_new);
    if (!group)
        return weir_fail_memory(error);
    if (is_new)
        weir_file_start(&group->sum, use->id);
    if (name && key != OTHERS)
        weir_likeness_add(&group->likeness, (struct weir_likeness){name, strlen(name) + 1});
    weir_file_add(&group->sum, use);
    if (use->layer >= WEIR_LAYER_POSIX && use->layer != WEIR_LAYER_DFS) {
        weir_add_count(&group->calls, weir_both_ways(use->calls));
        weir_add_count(&group->calls, use->opens);
        weir_add_count(&group->bytes, weir_both_ways(use->bytes));
    }
    return true;
}

static bool add_group(struct weir_comparison *comparison, enum weir_side side, struct group *group)
{
    const char *name = group->likeness.example;
    int64_t bytes = group->bytes > 0 ? group->bytes : WEIR_UNKNOWN;
    /* The log may have only a library's record of the file. */
    for (enum weir_direction way = 0; group->bytes <= 0 && way < WEIR_DIRECTIONS; way++)
        weir_add_count(&bytes, weir_file_bytes(&group->sum, way));
    weir_file_weigh(&group->sum);
    double seconds = group->sum.is_timed ? group->sum.seconds : WEIR_UNKNOWN;
    struct weir_item *item =
        weir_comparison_add(comparison, WEIR_ASPECT_FILES, side,
                            name ? weir_pattern_of(name, &comparison->prose) : "(other files)",
                            (double[]){seconds, (double)bytes, (double)group->calls});
    if (item)
        item->likeness = group->likeness;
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
        is_done = add_group(comparison, side, &grouping.each.items[i]) || weir_fail_memory(error);
    weir_marks_free(&marks);
    weir_index_free(&grouping.numbers);
    free(grouping.each.items);
    return is_done;
}
