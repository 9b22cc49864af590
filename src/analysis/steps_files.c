/* Charges the records of files to steps: by the process of each row of detail, or else by rank. */
#include "analysis/steps.h"
#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>

struct reading {
    struct weir_steps *steps;
    bool has_one_rank;
    struct weir_index detailed, ranks;
    WEIR_VECTOR(struct weir_launch *) owners; /* of each rank; NULL if several had it */
};

static uint64_t key_of(const struct weir_use *use)
{
    return use->part ^ weir_hash_word(use->layer + 1);
}

static bool take_detail(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    struct weir_steps *steps = reading->steps;
    if (weir_index_add(&reading->detailed, key_of(use)) == WEIR_ABSENT)
        return weir_fail_memory(error);
    size_t place = (uint64_t)use->process < steps->of_processes.count
                       ? steps->of_processes.items[use->process]
                       : WEIR_ABSENT;
    return place == WEIR_ABSENT || weir_tallies_add(&steps->each.items[place].tallies, use, error);
}

/* What a script does around its only launch counts as rank 0's, and only the time tells. */
static bool is_outside(const struct weir_use *use, const struct weir_launch *launch)
{
    for (int way = 0; way < WEIR_DIRECTIONS; way++)
        if (use->end[way] > 0 &&
            (use->end[way] < launch->step.start || use->start[way] > launch->end))
            return true;
    return false;
}

static bool take_record(const struct weir_use *use, void *context, struct weir_error *error)
{
    struct reading *reading = context;
    size_t number =
        weir_index_find(&reading->ranks, reading->has_one_rank ? 0 : (uint64_t)use->rank);
    struct weir_launch *launch = number == WEIR_ABSENT ? NULL : reading->owners.items[number];
    return !launch || weir_index_find(&reading->detailed, key_of(use)) != WEIR_ABSENT ||
           is_outside(use, launch) || weir_tallies_add(&launch->tallies, use, error);
}

static bool find_owners(struct reading *reading)
{
    for (size_t i = 0; i < reading->steps->each.count; i++) {
        struct weir_launch *launch = &reading->steps->each.items[i];
        for (size_t j = 0; j < launch->ranks.count; j++) {
            bool is_new;
            struct weir_launch **owner = weir_index_item(&reading->ranks, &reading->owners,
                                                         (uint64_t)launch->ranks.items[j], &is_new);
            if (!owner)
                return false;
            *owner = is_new ? launch : NULL;
        }
    }
    return true;
}

static void sum_up(const struct weir_log *log, const struct weir_marks *marks,
                   struct weir_launch *launch, struct weir_prose *prose)
{
    struct weir_summary_step *step = &launch->step;
    struct weir_file best[WEIR_STEP_FILES + 1];
    double all = 0;
    weir_tallies_join(&launch->tallies);
    struct weir_tallies tallies = {.marks = *marks};
    tallies.each.items = launch->tallies.each.items;
    tallies.each.count = launch->tallies.each.count;
    for (size_t i = 0; i < tallies.each.count;) {
        struct weir_file *file = &best[step->file_count];
        i += weir_tallies_file(&tallies, i, file);
        if (weir_marks_get(marks, file->id) & WEIR_MARK_LEFT_OUT)
            continue;
        weir_add_seconds(&all, file->seconds);
        for (int way = 0; way < WEIR_DIRECTIONS; way++)
            weir_add_count(&step->bytes[way], weir_file_bytes(file, way));
        for (; file > best && file->seconds > file[-1].seconds; file--) {
            struct weir_file cheaper = file[-1];
            file[-1] = *file;
            *file = cheaper;
        }
        step->file_count += step->file_count < WEIR_STEP_FILES;
    }
    for (size_t i = 0; i < step->file_count; i++)
        launch->files[i] = weir_file_describe(log, marks, &best[i], all, prose);
    weir_tallies_free(&launch->tallies);
    launch->tallies = (struct weir_tallies){0};
}

bool weir_steps_read_files(const struct weir_log *log, struct weir_steps *steps,
                           struct weir_prose *prose, struct weir_error *error)
{
    struct reading reading = {steps, .has_one_rank = weir_log_ranks(log) == 1};
    struct weir_marks marks = {0};
    bool is_read = (find_owners(&reading) || weir_fail_memory(error)) &&
                   weir_marks_read(log, &marks, error) &&
                   weir_uses_visit(log, &marks, WEIR_DETAIL, take_detail, &reading, error) &&
                   weir_uses_visit(log, &marks, WEIR_RECORDS, take_record, &reading, error);
    for (size_t i = 0; is_read && i < steps->each.count; i++)
        sum_up(log, &marks, &steps->each.items[i], prose);
    weir_marks_free(&marks);
    weir_index_free(&reading.detailed);
    weir_index_free(&reading.ranks);
    free(reading.owners.items);
    return is_read;
}
