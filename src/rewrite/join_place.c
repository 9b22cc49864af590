/* Sorts a job's parts into worlds. */
#include "base/hash.h"
#include "model/world.h"
#include "rewrite/joint.h"
#include "weir/trace.h"

#include <math.h>
#include <stdlib.h>

struct seat {
    struct weir_piece *piece;
    int64_t pid;
};

struct sorting {
    struct weir_joint *joint;
    WEIR_VECTOR(struct weir_world) worlds;
    struct weir_index launches, seats;
    WEIR_VECTOR(size_t) latest_worlds; /* of each launch */
    WEIR_VECTOR(struct seat) owners;   /* of each rank of each world */
};

static bool take_process(const struct weir_cursor *row, void *context, struct weir_error *error)
{
    struct weir_piece *piece = context;
    const union weir_value *values = weir_cursor_values(row);
    struct weir_piece_process *process = weir_vector_add(&piece->processes, 1);
    if (!process)
        return weir_fail_memory(error);
    *process = (struct weir_piece_process){
        .rank = weir_cursor_rank(row),
        .pid = values[PROCESS_PID].integer,
        .step = values[PROCESS_STEP].integer,
        .start = values[PROCESS_F_START_TIMESTAMP].real,
        .end = values[PROCESS_F_END_TIMESTAMP].real,
        .is_rank = strcmp(values[PROCESS_ROLE].text, "rank") == 0,
    };
    if (values[PROCESS_NUMBER].integer != process - piece->processes.items || process->rank < 0 ||
        process->rank >= INT32_MAX || process->step > values[PROCESS_NUMBER].integer)
        return weir_fail(error, "%s: is no part of a job", piece->part->path);
    return true;
}

bool weir_piece_survey(struct weir_piece *piece, const struct weir_log *log,
                       struct weir_error *error)
{
    return weir_section_visit(weir_log_find_section(log, weir_modules[WEIR_PROCESS].name),
                              WEIR_RECORDS, take_process, piece, error);
}

static uint64_t seat_of(size_t world, int64_t rank)
{
    return (uint64_t)world << 32 | (uint32_t)rank;
}

static bool replaces(const struct weir_piece *later, const struct weir_piece *earlier)
{
    return later->part->kind == WEIR_PART_LATER && earlier->part->kind == WEIR_PART_GATHERED;
}

/* A launcher may reuse a name, so a rank that comes again begins another world, unless it is the
 * same process told of twice. */
static bool fits(const struct sorting *sorting, const struct weir_input *input, size_t world)
{
    const struct weir_piece *piece = &sorting->joint->pieces[input->number];
    for (size_t i = 0; i < piece->processes.count; i++) {
        const struct weir_piece_process *process = &piece->processes.items[i];
        size_t seat = weir_index_find(&sorting->seats, seat_of(world, process->rank));
        if (!process->is_rank || seat == WEIR_ABSENT)
            continue;
        struct seat owner = sorting->owners.items[seat];
        if (owner.pid != process->pid ||
            !(replaces(piece, owner.piece) || replaces(owner.piece, piece)))
            return false;
    }
    return sorting->worlds.items[world].size == input->ranks;
}

static uint64_t microseconds(const struct weir_input *input, double seconds)
{
    return (uint64_t)weir_trace_time(input->delay + seconds) / 1000;
}

static bool seat_ranks(struct sorting *sorting, const struct weir_input *input)
{
    struct weir_piece *piece = &sorting->joint->pieces[input->number];
    struct weir_world *world = &sorting->worlds.items[piece->world];
    for (size_t i = 0; i < piece->processes.count; i++) {
        const struct weir_piece_process *process = &piece->processes.items[i];
        if (!process->is_rank)
            continue;
        uint64_t start = microseconds(input, process->start),
                 end = microseconds(input, process->end);
        world->start = start < world->start ? start : world->start;
        world->end = end > world->end ? end : world->end;
        struct seat *seat = weir_index_item(&sorting->seats, &sorting->owners,
                                            seat_of(piece->world, process->rank), NULL);
        if (!seat)
            return false;
        seat->pid = process->pid;
        struct weir_piece **owner = &seat->piece;
        struct weir_piece *loser = *owner && replaces(*owner, piece) ? piece : *owner;
        if (loser && *owner != piece &&
            weir_index_add(&loser->replaced_ranks, (uint64_t)process->rank) == WEIR_ABSENT)
            return false;
        *owner = loser == piece ? *owner : piece;
    }
    return true;
}

/* The ranks that `weir run` counted itself bear no launch's name. */
static bool find_world(struct sorting *sorting, const struct weir_input *input)
{
    struct weir_piece *piece = &sorting->joint->pieces[input->number];
    bool is_new;
    size_t *latest =
        weir_index_item(&sorting->launches, &sorting->latest_worlds, piece->part->launch, &is_new);
    if (!latest)
        return false;
    if (!is_new && fits(sorting, input, *latest))
        piece->world = *latest;
    for (size_t i = 0; piece->part->kind == WEIR_PART_OF_RUN && i < sorting->worlds.count; i++)
        piece->world = piece->world == WEIR_ABSENT && fits(sorting, input, i) ? i : piece->world;
    if (piece->world == WEIR_ABSENT) {
        piece->world = sorting->worlds.count;
        if (!weir_vector_add(&sorting->worlds, 1))
            return false;
        sorting->worlds.items[piece->world] =
            (struct weir_world){.size = (int32_t)input->ranks, .start = UINT64_MAX};
    }
    *latest = piece->world;
    return seat_ranks(sorting, input);
}

static bool overlaps_a_world(const struct sorting *sorting, const struct weir_input *input)
{
    const struct weir_piece *piece = &sorting->joint->pieces[input->number];
    for (size_t i = 0; i < piece->processes.count; i++) {
        const struct weir_piece_process *process = &piece->processes.items[i];
        for (size_t j = 0; process->is_rank && j < sorting->worlds.count; j++)
            if (microseconds(input, process->start) < sorting->worlds.items[j].end &&
                microseconds(input, process->end) > sorting->worlds.items[j].start)
                return true;
    }
    return false;
}

/* Worlds are few, and nearly in order. */
static bool order_worlds(struct sorting *sorting, size_t *places)
{
    struct weir_world *worlds = sorting->worlds.items;
    size_t count = sorting->worlds.count;
    struct weir_world *ordered = calloc(count + 1, sizeof *ordered);
    for (size_t i = 0; ordered && i < count; i++) {
        for (size_t j = 0; j < count; j++)
            places[i] +=
                worlds[j].start < worlds[i].start || (worlds[j].start == worlds[i].start && j < i);
        ordered[places[i]] = worlds[i];
    }
    if (ordered) {
        free(worlds);
        sorting->worlds.items = ordered;
    }
    return ordered;
}

/* A part of several steps has numbered its own ranks, and keeps them as a block. */
static void place_inputs(struct sorting *sorting, const size_t *places, int32_t ranks)
{
    struct weir_rewrite *rewrite = &sorting->joint->rewrite;
    int64_t seats = 0;
    for (size_t i = 0; i < sorting->worlds.count; i++)
        seats += sorting->worlds.items[i].size;
    sorting->joint->is_whole = seats == (int64_t)sorting->owners.count;
    rewrite->job.ranks = ranks ? ranks : 1;
    rewrite->steps = (int64_t)sorting->worlds.count;
    for (size_t i = 0; i < rewrite->inputs.count; i++) {
        struct weir_input *input = &rewrite->inputs.items[i];
        const struct weir_piece *piece = &sorting->joint->pieces[input->number];
        if (piece->world != WEIR_ABSENT) {
            input->first_step = (int64_t)places[piece->world];
            input->first_rank = sorting->worlds.items[input->first_step].first;
            input->has_own_comms = input->ranks != sorting->worlds.items->size;
        } else if (input->steps) {
            input->first_step = rewrite->steps;
            input->first_rank = overlaps_a_world(sorting, input) ? rewrite->job.ranks : 0;
            input->has_own_comms = sorting->worlds.count;
            rewrite->steps += input->steps;
            rewrite->job.ranks = (int64_t)fmax((double)rewrite->job.ranks,
                                               (double)(input->first_rank + input->ranks));
        }
    }
}

struct step {
    uint64_t start;
    int64_t number;
};

static int by_start(const void *first, const void *second)
{
    const struct step *a = first, *b = second;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->number > b->number) - (a->number < b->number);
}

/* The steps of a block lie between the others. */
static bool number_steps(struct weir_joint *joint)
{
    struct weir_rewrite *rewrite = &joint->rewrite;
    size_t count = (size_t)rewrite->steps;
    struct step *steps = calloc(count + 1, sizeof *steps);
    rewrite->step_numbers = steps ? calloc(count + 1, sizeof *rewrite->step_numbers) : NULL;
    if (!rewrite->step_numbers) {
        free(steps);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        steps[i] = (struct step){UINT64_MAX, (int64_t)i};
    for (size_t i = 0; i < rewrite->inputs.count; i++) {
        const struct weir_input *input = &rewrite->inputs.items[i];
        const struct weir_piece *piece = &joint->pieces[input->number];
        for (size_t j = 0; j < piece->processes.count; j++) {
            const struct weir_piece_process *process = &piece->processes.items[j];
            uint64_t start = microseconds(input, process->start);
            if (process->step >= 0 && start < steps[input->first_step + process->step].start)
                steps[input->first_step + process->step].start = start;
        }
    }
    qsort(steps, count, sizeof *steps, by_start);
    for (size_t i = 0; i < count; i++)
        rewrite->step_numbers[steps[i].number] = (int64_t)i;
    free(steps);
    return true;
}

bool weir_joint_place(struct weir_joint *joint, struct weir_error *error)
{
    struct sorting sorting = {joint, .launches = {0}};
    struct weir_rewrite *rewrite = &joint->rewrite;
    bool is_done = true;
    for (int of_run = 0; of_run < 2; of_run++)
        for (size_t i = 0; is_done && i < rewrite->inputs.count; i++) {
            const struct weir_input *input = &rewrite->inputs.items[i];
            const struct weir_piece *piece = &joint->pieces[input->number];
            if (input->steps == 1 && (piece->part->kind == WEIR_PART_OF_RUN) == of_run)
                is_done = find_world(&sorting, input);
        }
    size_t *places = calloc(sorting.worlds.count + 1, sizeof *places);
    int32_t ranks = is_done && places && order_worlds(&sorting, places)
                        ? weir_worlds_place(sorting.worlds.items, sorting.worlds.count)
                        : -1;
    if (ranks >= 0)
        place_inputs(&sorting, places, ranks);
    free(places);
    free(sorting.worlds.items);
    free(sorting.latest_worlds.items);
    free(sorting.owners.items);
    weir_index_free(&sorting.launches);
    weir_index_free(&sorting.seats);
    return (ranks >= 0 && number_steps(joint)) || weir_fail_memory(error);
}
