/* Takes a join through its steps. */
#include "rewrite/joint.h"

#include <stdlib.h>

static struct weir_log *open_sound(const char *path, struct weir_error *error)
{
    struct weir_log *log = weir_log_open(path, error);
    if (log &&
        (weir_log_trailer(log) == WEIR_TRAILER_PRESENT ||
         weir_fail(error, "%s: is no part of a job, or was cut short", path)) &&
        weir_log_verify(log, error))
        return log;
    weir_log_close(log);
    return NULL;
}

static bool survey(struct weir_joint *joint, struct weir_parts_to_join *all,
                   const struct weir_job_part *part, struct weir_error *error)
{
    struct weir_rewrite *rewrite = &joint->rewrite;
    struct weir_log *log = open_sound(part->path, error);
    if (!log && (!all->excuse || ++all->damaged == all->count))
        return false;
    if (!log) {
        all->excuse(error->message);
        return true;
    }
    struct weir_piece *piece = &joint->pieces[rewrite->inputs.count];
    *piece = (struct weir_piece){.part = part, .world = WEIR_ABSENT};
    bool is_read = weir_rewrite_survey(rewrite, part->path, log, error) &&
                   weir_piece_survey(piece, log, error);
    weir_log_close(log);
    if (is_read)
        rewrite->inputs.items[rewrite->inputs.count - 1].leads = part->kind == WEIR_PART_OF_RUN;
    return is_read;
}

static bool is_kept(const struct weir_piece *piece, size_t process)
{
    return weir_index_find(&piece->replaced_ranks,
                           (uint64_t)piece->processes.items[process].rank) == WEIR_ABSENT;
}

static bool count_processes(struct weir_joint *joint, const struct weir_input *input)
{
    const struct weir_piece *piece = &joint->pieces[input->number];
    for (size_t i = 0; i < piece->processes.count; i++) {
        uint64_t rank = (uint64_t)(piece->processes.items[i].rank + input->first_rank);
        struct weir_rank_use *use =
            weir_index_item(&joint->rank_numbers, &joint->ranks, rank, NULL);
        if (!use)
            return false;
        if (!is_kept(piece, i))
            continue;
        use->processes++;
        use->inputs += use->input != input;
        use->input = input;
    }
    return true;
}

static bool count_part(void *joint, struct weir_copy *copy, struct weir_error *error)
{
    return weir_joint_count(joint, copy, error);
}

static bool copy_part(void *context, struct weir_copy *copy, struct weir_error *error)
{
    struct weir_joint *joint = context;
    const struct weir_piece *piece = &joint->pieces[copy->input->number];
    if (piece->processes.count && !weir_vector_add(&copy->new_processes, piece->processes.count))
        return weir_fail_memory(error);
    for (size_t i = 0; i < piece->processes.count; i++)
        copy->new_processes.items[i] =
            is_kept(piece, i) ? joint->rewrite.processes++ : WEIR_UNKNOWN;
    weir_copy_job(copy);
    return weir_joint_copy(joint, copy, error) && weir_copy_trace(copy, error);
}

static bool join(struct weir_joint *joint, struct weir_parts_to_join *all, int fd,
                 struct weir_error *error)
{
    struct weir_rewrite *rewrite = &joint->rewrite;
    if (!(rewrite->writer = weir_writer_new(error)))
        return false;
    weir_writer_spill_events(rewrite->writer, rewrite->folder);
    for (size_t i = 0; i < all->count; i++)
        if (!survey(joint, all, &all->parts[i], error))
            return false;
    rewrite->damaged_parts = all->damaged;
    weir_rewrite_place_in_time(rewrite);
    if (!weir_joint_place(joint, error))
        return false;
    for (size_t i = 0; i < rewrite->inputs.count; i++)
        if (!count_processes(joint, &rewrite->inputs.items[i]))
            return weir_fail_memory(error);
    bool is_counted = weir_rewrite_each(rewrite, count_part, joint, error);
    size_t names = joint->seen_keys.count;
    weir_index_free(&joint->seen_keys);
    weir_index_free(&joint->ranks_of_keys);
    if (!is_counted || !(weir_index_reserve(&rewrite->ids, names) || weir_fail_memory(error)) ||
        !weir_rewrite_each(rewrite, copy_part, joint, error))
        return false;
    weir_joint_release(joint);
    return weir_rewrite_finish(rewrite, error) &&
           weir_writer_finish(rewrite->writer, &rewrite->job, fd, error);
}

bool weir_parts_fill(void *parts_to_join, int fd, struct weir_error *error)
{
    struct weir_parts_to_join *all = parts_to_join;
    struct weir_joint joint = {
        .rewrite = {.folder = all->folder, .keeps_trailer = true, .is_one_job = true, .jobs = 1},
        .pieces = calloc(all->count, sizeof *joint.pieces),
    };
    all->damaged = 0;
    bool is_done = joint.pieces ? join(&joint, all, fd, error) : weir_fail_memory(error);
    all->is_whole = joint.is_whole && !all->damaged;
    for (size_t i = 0; joint.pieces && i < all->count; i++) {
        free(joint.pieces[i].processes.items);
        weir_index_free(&joint.pieces[i].replaced_ranks);
    }
    for (int i = 0; i < WEIR_MODULES; i++)
        weir_pool_free(&joint.lasting[i]);
    free(joint.pieces);
    free(joint.ranks.items);
    free(joint.keys.items);
    free(joint.heat.items);
    weir_index_free(&joint.rank_numbers);
    weir_index_free(&joint.key_numbers);
    weir_index_free(&joint.heat_numbers);
    weir_index_free(&joint.layouts);
    weir_rewrite_free(&joint.rewrite);
    return is_done;
}
