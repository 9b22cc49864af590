/* Finds the costliest files in bounded memory. A file's records are scattered over ranks and
 * layers, so each candidate has a running total. When there are too many, the cheaper half is
 * dropped, and a second pass makes the totals of the survivors exact. */
#include "analysis/amount.h"
#include "analysis/study.h"
#include "base/error.h"
#include "weir/format.h"

#include <stdlib.h>

enum { MOST_CANDIDATES = 32768 };

/* What the program asked for: MPI-IO's bytes stand for those of POSIX beneath them. */
static int64_t bytes_of(const struct weir_file *file, int direction)
{
    int64_t bytes = file->bytes[WEIR_LAYER_MPIIO][direction];
    if (bytes <= 0)
        weir_add_count(&bytes, file->bytes[WEIR_LAYER_POSIX][direction]);
    weir_add_count(&bytes, file->bytes[WEIR_LAYER_STDIO][direction]);
    return bytes;
}

static double volume(const struct weir_file *file)
{
    return (double)bytes_of(file, WEIR_READ) + (double)bytes_of(file, WEIR_WRITE);
}

static int by_cost(const void *first, const void *second)
{
    const struct weir_file *a = first, *b = second;
    int order = weir_descending(a->seconds, b->seconds);
    if (!order)
        order = weir_descending(volume(a), volume(b));
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* Leaves the index out of date. */
static void sort(struct weir_files *files)
{
    for (size_t i = 0; i < files->each.count; i++)
        files->each.items[i].seconds = weir_stack_seconds(&files->each.items[i].stack);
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

static void restart(struct weir_file *file, uint64_t id)
{
    *file = (struct weir_file){.id = id};
    for (int layer = 0; layer < WEIR_LAYERS; layer++)
        file->bytes[layer][WEIR_READ] = file->bytes[layer][WEIR_WRITE] = WEIR_UNKNOWN;
}

static bool add_if_candidate(struct weir_files *files, const struct weir_use *use)
{
    size_t number = weir_index_find(&files->numbers, use->id);
    if (number == WEIR_ABSENT)
        return false;
    struct weir_file *file = &files->each.items[number];
    weir_stack_add(&file->stack, use, 1);
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        weir_add_count(&file->bytes[use->layer][direction], use->bytes[direction]);
    for (int task = 0; task < WEIR_TASKS; task++)
        file->is_timed |= use->seconds[task] >= 0;
    file->has_data_layer |= use->layer != WEIR_LAYER_META;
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
    restart(file, use->id);
    return add_if_candidate(files, use);
}

static bool recount(const struct weir_use *use, void *context, struct weir_error *error)
{
    (void)error;
    add_if_candidate(context, use);
    return true;
}

static struct weir_summary_file describe(const struct weir_study *study,
                                         const struct weir_file *file)
{
    const char *name = weir_log_find_name(study->log, file->id);
    double seconds = file->is_timed ? file->seconds : WEIR_UNKNOWN;
    struct weir_summary_file described = {
        .name = name ? name : "<UNNAMED>",
        .is_folded = (weir_marks_get(&study->marks, file->id) &
                      (WEIR_MARK_SYSTEM | WEIR_MARK_OVERFLOW)) != 0,
        .seconds = seconds,
        .share = weir_ratio(seconds, weir_stack_seconds(&study->program)),
        .task = weir_stack_task(&file->stack),
    };
    for (int direction = 0; direction < WEIR_DIRECTIONS; direction++)
        described.bytes[direction] = file->has_data_layer ? bytes_of(file, direction) : 0;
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
            restart(&files->each.items[i], files->each.items[i].id);
        if (!weir_uses_visit(study->log, &study->marks, WEIR_RECORDS, recount, files, error))
            return false;
    }
    sort(files);
    summary->files_touched = files->has_dropped ? WEIR_UNKNOWN : (int64_t)files->each.count;
    summary->files = study->costliest;
    for (size_t i = 0; i < files->each.count && i < WEIR_COSTLIEST; i++)
        study->costliest[summary->file_count++] = describe(study, &files->each.items[i]);
    return true;
}
