/* Reduces the rows of a job's parts as the collector does those of one host: processes into a rank,
 * and ranks into one record where every rank has a part. A first pass counts who has a share in
 * each record, so that the second holds back only the few that several have. */
#include "base/hash.h"
#include "log/reader.h"
#include "rewrite/joint.h"

#include <stdlib.h>

struct pass;
typedef bool share_taker(struct pass *pass, const struct weir_cursor *row, int64_t process,
                         struct weir_error *error);

struct pass {
    struct weir_joint *joint;
    struct weir_copy *copy;
    const struct weir_piece *piece;
    struct weir_index ranks;
    WEIR_VECTOR(int64_t) leaders; /* the process that stands for each of the part's ranks */
    /* Of the section in hand. */
    struct weir_record record;
    union weir_value values[WEIR_MOST_COUNTERS];
    share_taker *take;
    struct weir_index detailed;
    struct weir_pool sums;
};

static bool is_replaced(const struct pass *pass, int64_t rank)
{
    return weir_index_find(&pass->piece->replaced_ranks, (uint64_t)rank) != WEIR_ABSENT;
}

/* Its rank in the part. A shared record with no detail is of a part with one rank. */
static int64_t rank_of(const struct weir_cursor *row)
{
    return weir_cursor_rank(row) < 0 ? 0 : weir_cursor_rank(row);
}

static struct weir_rank_use use_of_rank(const struct weir_joint *joint, int64_t rank)
{
    size_t number = weir_index_find(&joint->rank_numbers, (uint64_t)rank);
    return number == WEIR_ABSENT ? (struct weir_rank_use){0} : joint->ranks.items[number];
}

static uint64_t key_of(const struct weir_module *module, uint64_t id)
{
    return id ^ weir_hash_word(module->id + 1);
}

static struct weir_key_use use_of_key(const struct weir_joint *joint,
                                      const struct weir_record *record)
{
    size_t number = weir_index_find(&joint->key_numbers, key_of(record->module, record->id));
    return number == WEIR_ABSENT ? (struct weir_key_use){1, 1} : joint->keys.items[number];
}

static bool take_detail(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct pass *pass = context;
    if (weir_index_add(&pass->detailed, weir_cursor_id(row)) == WEIR_ABSENT)
        return weir_fail_memory(error);
    return is_replaced(pass, rank_of(row)) ||
           pass->take(pass, row, weir_cursor_process(row), error);
}

static bool take_record(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct pass *pass = context;
    if (weir_index_find(&pass->detailed, weir_cursor_id(row)) != WEIR_ABSENT ||
        is_replaced(pass, rank_of(row)))
        return true;
    size_t number = weir_index_find(&pass->ranks, (uint64_t)rank_of(row));
    return pass->take(pass, row, number == WEIR_ABSENT ? 0 : pass->leaders.items[number], error);
}

/* Each process's share of each record: the detail, or else the record itself. */
static bool visit_shares(struct pass *pass, const struct weir_section *section, share_taker *take,
                         struct weir_error *error)
{
    pass->take = take;
    bool is_done = weir_section_visit(section, WEIR_DETAIL, take_detail, pass, error) &&
                   weir_section_visit(section, WEIR_RECORDS, take_record, pass, error);
    weir_index_free(&pass->detailed);
    return is_done;
}

static bool count_share(struct pass *pass, const struct weir_cursor *row, int64_t process,
                        struct weir_error *error)
{
    (void)process;
    struct weir_joint *joint = pass->joint;
    uint64_t key = key_of(pass->record.module, weir_cursor_id(row));
    int64_t rank = rank_of(row) + pass->copy->input->first_rank;
    size_t known = joint->ranks_of_keys.count,
           number =
               use_of_rank(joint, rank).processes > 1
                   ? weir_index_add(&joint->ranks_of_keys, weir_hash_word(key) + (uint64_t)rank)
                   : known;
    size_t seen = joint->seen_keys.count, place = weir_index_add(&joint->seen_keys, key);
    if (number == WEIR_ABSENT || place == WEIR_ABSENT)
        return weir_fail_memory(error);
    if (place == seen)
        return true;
    bool is_second;
    struct weir_key_use *use = weir_index_item(&joint->key_numbers, &joint->keys, key, &is_second);
    if (!use)
        return weir_fail_memory(error);
    if (is_second)
        *use = (struct weir_key_use){1, 1};
    use->processes++;
    use->ranks += number == known;
    return true;
}

static bool is_reduced(const struct weir_module *module)
{
    return module->shape == WEIR_SHAPE_PLAIN && !module->is_by_rank && module->id != WEIR_FILE &&
           module->id != WEIR_PROCESS;
}

/* Takes the whole of one rank's record. */
static void write_rank(struct weir_joint *joint, const struct weir_record *record)
{
    struct weir_rewrite *rewrite = &joint->rewrite;
    if (rewrite->steps && !rewrite->keeps_ranks && is_reduced(record->module) &&
        use_of_key(joint, record).ranks == rewrite->job.ranks)
        rewrite->lacks_memory |= !weir_pool_reduce(&rewrite->shared[record->module->id], record);
    else
        weir_writer_add_record(rewrite->writer, record);
}

static void write_ranks(struct weir_joint *joint, struct weir_pool *pool)
{
    for (size_t i = 0; i < pool->sums.count; i++)
        write_rank(joint, &pool->sums.items[i].record);
    weir_pool_free(pool);
    *pool = (struct weir_pool){0};
}

static bool add_to_rank(struct pass *pass, bool has_others, struct weir_error *error)
{
    const struct weir_record *record = &pass->record;
    struct weir_rank_use use = use_of_rank(pass->joint, record->rank);
    if (has_others && use.inputs > 1)
        return weir_pool_add(&pass->joint->lasting[record->module->id], record, 1) ||
               weir_fail_memory(error);
    if (has_others && use.processes > 1 && is_reduced(record->module))
        return weir_pool_add(&pass->sums, record, 1) || weir_fail_memory(error);
    write_rank(pass->joint, record);
    return true;
}

static bool copy_share(struct pass *pass, const struct weir_cursor *row, int64_t process,
                       struct weir_error *error)
{
    struct weir_record *record = &pass->record;
    weir_copy_translate(pass->copy, row, record);
    if (record->rank == WEIR_ALL_RANKS) {
        record->rank = pass->copy->input->first_rank;
        weir_spread_store(&(struct weir_spread){.ranks = 1}, record);
    }
    bool has_others = use_of_key(pass->joint, record).processes > 1;
    /* Without detail, a record passes for that of its rank's own process, in the only step. */
    const struct weir_piece *piece = pass->piece;
    int64_t steps = pass->joint->rewrite.steps;
    bool is_aside =
        (uint64_t)process < piece->processes.count && !piece->processes.items[process].is_rank;
    if (has_others || steps > 1 || (steps && is_aside))
        weir_writer_add_detail(pass->joint->rewrite.writer, weir_copy_process(pass->copy, process),
                               record);
    return add_to_rank(pass, has_others, error);
}

static bool add_heat(struct pass *pass, const struct weir_cursor *row, struct weir_error *error)
{
    const struct weir_record *record = &pass->record;
    struct weir_heat_sum *sum = weir_index_item(&pass->joint->heat_numbers, &pass->joint->heat,
                                                record->id + (uint64_t)record->rank, NULL);
    if (!sum)
        return weir_fail_memory(error);
    sum->id = record->id;
    sum->rank = record->rank;
    weir_copy_heat(pass->copy, row, sum->bins);
    return true;
}

/* Every host that opened a file has its layout, in a run of rows. */
static bool is_first_layout(struct pass *pass)
{
    struct weir_index *known = &pass->joint->layouts;
    size_t count = known->count;
    if (weir_index_add(known, pass->record.id) == count)
        weir_index_add(&pass->detailed, pass->record.id);
    return weir_index_find(&pass->detailed, pass->record.id) != WEIR_ABSENT;
}

static bool copy_row(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct pass *pass = context;
    struct weir_record *record = &pass->record;
    const struct weir_module *module = record->module;
    if (module->shape != WEIR_SHAPE_STRIPES && is_replaced(pass, weir_cursor_rank(row)))
        return true;
    weir_copy_translate(pass->copy, row, record);
    if (module->id == WEIR_FILE)
        return weir_copy_marks(pass->copy, record, error);
    if (module->shape == WEIR_SHAPE_PLAIN)
        return add_to_rank(pass, module->id != WEIR_PROCESS, error);
    if (module->shape == WEIR_SHAPE_HEAT && use_of_rank(pass->joint, record->rank).inputs > 1)
        return add_heat(pass, row, error);
    return (module->shape == WEIR_SHAPE_STRIPES && !is_first_layout(pass)) ||
           weir_copy_listed(pass->copy, row, record, error);
}

static bool find_leaders(struct pass *pass)
{
    const struct weir_piece_process *processes = pass->piece->processes.items;
    for (size_t i = 0; i < pass->piece->processes.count; i++) {
        bool is_new;
        int64_t *leader =
            weir_index_item(&pass->ranks, &pass->leaders, (uint64_t)processes[i].rank, &is_new);
        if (!leader)
            return false;
        if (is_new || processes[i].is_rank > processes[*leader].is_rank)
            *leader = (int64_t)i;
    }
    return true;
}

static bool pass_over(struct weir_joint *joint, struct weir_copy *copy, bool copies,
                      struct weir_error *error)
{
    struct pass pass = {joint, copy, &joint->pieces[copy->input->number], .ranks = {0}};
    bool is_done = find_leaders(&pass) || weir_fail_memory(error);
    const struct weir_section *section;
    for (size_t i = 0; is_done && (section = weir_log_section(copy->log, i)); i++) {
        pass.record = (struct weir_record){section->module, .values = pass.values};
        if (section->module && section->is_partial)
            weir_writer_mark_partial(joint->rewrite.writer, section->module);
        if (section->module && is_reduced(section->module))
            is_done = visit_shares(&pass, section, copies ? copy_share : count_share, error);
        else if (section->module && copies)
            is_done = weir_section_visit(section, WEIR_RECORDS, copy_row, &pass, error);
        write_ranks(joint, &pass.sums);
        weir_index_free(&pass.detailed);
    }
    weir_index_free(&pass.ranks);
    free(pass.leaders.items);
    return is_done;
}

bool weir_joint_count(struct weir_joint *joint, struct weir_copy *copy, struct weir_error *error)
{
    return pass_over(joint, copy, false, error);
}

bool weir_joint_copy(struct weir_joint *joint, struct weir_copy *copy, struct weir_error *error)
{
    return pass_over(joint, copy, true, error);
}

void weir_joint_release(struct weir_joint *joint)
{
    for (int i = 0; i < WEIR_MODULES; i++)
        write_ranks(joint, &joint->lasting[i]);
    for (size_t i = 0; i < joint->heat.count; i++) {
        struct weir_heat_sum *sum = &joint->heat.items[i];
        weir_rewrite_add_heat(&joint->rewrite, sum->id, sum->rank, sum->bins);
    }
}
