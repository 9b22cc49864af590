/* Finds the costliest files in bounded memory. A file's records are scattered over ranks and
 * layers, so each candidate has a running total. When there are too many, the cheaper half is
 * dropped, and a second pass makes the totals of the survivors exact. */
#include "analysis/study.h"
#include "base/amount.h"
#include "base/error.h"
#include "weir/format.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CANDIDATES = 32768 };

static int by_cost(const void *first, const void *second)
{
    const struct weir_file *a = first, *b = second;
    int order = weir_descending(a->seconds, b->seconds);
    if (!order)
        order = weir_descending(a->volume, b->volume);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* Leaves the index out of date. */
static void sort(struct weir_files *files)
{
    for (size_t i = 0; i < files->each.count; i++)
        weir_file_weigh(&files->each.items[i]);
    if (files->each.count)
        qsort(files->each.items, files->each.count, sizeof *files->each.items, by_cost);
}

static bool drop_cheaper_half(struct weir_files *files)
{
    sort(files);
    files->each.count /= 2;
    files->has_dropped = true;
    weir_index_free(&files->numbers);
    for (size_t i = 0; i < files->each.count; i++)
        if (weir_index_add(&files->numbers, files->each.items[i].id) == WEIR_ABSENT)
            return false;
    return true;
}

static bool add_if_candidate(struct weir_files *files, const struct weir_use *use)
{
    size_t number = weir_index_find(&files->numbers, use->id);
    if (number == WEIR_ABSENT)
        return false;
    weir_file_add(&files->each.items[number], use);
    return true;
}

bool weir_files_add(struct weir_files *files, const struct weir_use *use, struct weir_error *error)
{
    if (add_if_candidate(files, use))
        return true;
    if (files->each.count == MOST_CANDIDATES && !drop_cheaper_half(files))
        return weir_fail_memory(error);
    struct weir_file *file = weir_vector_add(&files->each, 1);
    if (!file || weir_index_add(&files->numbers, use->id) == WEIR_ABSENT)
        return weir_fail_memory(error);
    weir_file_start(file, use->id);
    return add_if_candidate(files, use);
}

static bool recount(const struct weir_use *use, void *context, struct weir_error *error)
{
    (void)error;
    add_if_candidate(context, use);
    return true;
}

struct weir_summary_file weir_file_describe(const struct weir_log *log,
                                            const struct weir_marks *marks,
                                            const struct weir_file *file, double all,
                                            struct weir_prose *prose)
{
    double seconds = file->is_timed ? file->seconds : WEIR_UNKNOWN;
    struct weir_summary_file described = {
        .name = weir_file_name(log, file->id, prose),
        .is_folded =
            (weir_marks_get(marks, file->id) & (WEIR_MARK_SYSTEM | WEIR_MARK_OVERFLOW)) != 0,
        .seconds = seconds,
        .share = weir_ratio(seconds, all),
        .task = weir_stack_task(&file->stack),
    };
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        described.bytes[direction] = weir_file_bytes(file, direction);
    return described;
}

size_t weir_study_chief_files(const struct weir_study *study)
{
    double share = 0;
    for (size_t count = 1; count <= study->summary.file_count; count++)
        if ((share += study->summary.files[count - 1].share) > 0.5)
            return count;
    return 0;
}

bool weir_study_files(struct weir_study *study, struct weir_error *error)
{
    struct weir_files *files = &study->files;
    struct weir_summary *summary = &study->summary;
    if (files->has_dropped) {
        for (size_t i = 0; i < files->each.count; i++)
            weir_file_start(&files->each.items[i], files->each.items[i].id);
        if (!weir_uses_visit(study->log, &study->marks, WEIR_RECORDS, recount, files, error))
            return false;
    }
    sort(files);
    summary->files_touched = files->has_dropped ? WEIR_UNKNOWN : (int64_t)files->each.count;
    /* Names can overlap in time, as a DFS file and the DAOS object of its folder do. */
    double all = 0;
    for (size_t i = 0; i < files->each.count; i++)
        all += files->each.items[i].seconds;
    all = fmax(all, weir_stack_seconds(&study->program));
    summary->files = study->costliest;
    for (size_t i = 0; i < files->each.count && i < WEIR_COSTLIEST; i++)
        study->costliest[summary->file_count++] = weir_file_describe(
            study->log, &study->marks, &files->each.items[i], all, &study->prose);
    return true;
}
