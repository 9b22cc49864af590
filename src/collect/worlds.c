/* Numbers the ranks of a job that ran more than one MPI world, by spawning or by several launches.
 * Worlds that lived at the same time get ranges of their own, and those that ran in turn share. */
#include "collect/harvest.h"

#include "base/hash.h"

#include <inttypes.h>

struct census {
    struct weir_index ranks, worlds;
    WEIR_VECTOR(uint64_t) seen; /* how often each of those ranks has come up */
};

static size_t outermost_launcher(const struct weir_harvest *harvest,
                                 const struct weir_member *member)
{
    size_t launcher = WEIR_NOBODY;
    for (size_t up = member->parent; up != WEIR_NOBODY; up = harvest->members.items[up].parent)
        launcher = harvest->members.items[up].is_launcher ? up : launcher;
    return launcher;
}

/* Among the worlds of one launcher and size, the nth process of each rank is in the nth world. */
static void enrol(struct weir_harvest *harvest, struct census *census, struct weir_member *member)
{
    uint64_t kind =
        weir_hash_word(outermost_launcher(harvest, member) << 32 ^ (uint32_t)member->world_size);
    size_t rank = weir_number_in(&census->ranks, kind + (uint32_t)member->rank);
    if (rank == census->seen.count)
        *weir_append(&census->seen) = 0;
    member->world = weir_number_in(&census->worlds, kind + census->seen.items[rank]++);
    if (member->world == harvest->worlds.count)
        *weir_append(&harvest->worlds) =
            (struct weir_world){.size = member->world_size, .start = member->start};
    struct weir_world *world = &harvest->worlds.items[member->world];
    world->end = weir_later(world->end, member->end);
}

/* Gives each world the lowest range that is free when it starts. */
static void place(struct weir_harvest *harvest)
{
    WEIR_VECTOR(struct weir_world) living = {0}; /* in order of their ranges */
    weir_each (world, &harvest->worlds) {
        size_t kept = 0, at = 0;
        weir_each (other, &living)
            if (other->end > world->start)
                living.items[kept++] = *other;
        int64_t first = 0;
        for (; at < kept && first + world->size > living.items[at].first; at++)
            first = (int64_t)living.items[at].first + living.items[at].size;
        world->first = first + world->size <= INT32_MAX ? (int32_t)first : 0;
        living.count = kept;
        weir_append(&living);
        memmove(living.items + at + 1, living.items + at, (kept - at) * sizeof *world);
        living.items[at] = *world;
        if (world->first + world->size > harvest->ranks)
            harvest->ranks = world->first + world->size;
    }
    free(living.items);
}

static uint64_t key_in(const struct weir_world *world, uint64_t id)
{
    return id ^ weir_hash_word((uint64_t)world->first << 32 | (uint32_t)world->size);
}

uint64_t weir_world_id(const struct weir_harvest *harvest, size_t process, uint64_t id)
{
    if (!harvest->restated_ids.count)
        return id;
    const struct weir_world *world = &harvest->worlds.items[harvest->members.items[process].world];
    size_t number = weir_index_find(&harvest->restated, key_in(world, id));
    return number == WEIR_ABSENT ? id : harvest->restated_ids.items[number];
}

/* A communicator is known by its name within its world, and so is its parent. */
static void name_comm(const struct weir_world *world, uint64_t id, char *name)
{
    sprintf(name, "comm:%" PRIu64, key_in(world, id));
}

static char *move_rank(const struct weir_world *world, union weir_value *rank, char *name)
{
    if (rank->integer < 0 || rank->integer >= world->size)
        return stpcpy(name, "outside");
    return name + sprintf(name, "%" PRId64, rank->integer += world->first);
}

/* Replaces a share whose name or values were in its world's own terms. */
static void restate(struct weir_harvest *harvest, size_t number, const struct weir_world *world)
{
    struct weir_share share = harvest->shares.items[number];
    union weir_value values[WEIR_MOST_COUNTERS];
    char name[64];
    weir_share_values(harvest, &share, values);
    if (share.module == WEIR_PEER) {
        move_rank(world, &values[PEER_TO],
                  stpcpy(move_rank(world, &values[PEER_FROM], name), "->"));
    } else {
        name_comm(world, (uint64_t)values[COMM_PARENT].integer, name);
        if (values[COMM_PARENT].integer)
            values[COMM_PARENT].integer = (int64_t)weir_record_id(name, strlen(name));
        name_comm(world, share.id, name);
    }
    if (weir_number_in(&harvest->restated, key_in(world, share.id)) == harvest->restated_ids.count)
        *weir_append(&harvest->restated_ids) = weir_record_id(name, strlen(name));
    weir_harvest_share(harvest, name, share, values);
    harvest->shares.items[number] = harvest->shares.items[--harvest->shares.count];
}

void weir_harvest_worlds(struct weir_harvest *harvest)
{
    struct census census = {0};
    weir_each (member, &harvest->members)
        if (member->is_rank)
            enrol(harvest, &census, member);
    weir_index_free(&census.ranks);
    weir_index_free(&census.worlds);
    free(census.seen.items);
    place(harvest);

    const struct weir_world *worlds = harvest->worlds.items;
    weir_each (member, &harvest->members)
        if (member->is_rank)
            member->rank += worlds[member->world].first;
        else if (member->parent != WEIR_NOBODY)
            member->rank = harvest->members.items[member->parent].rank;
    for (size_t i = 0; harvest->worlds.count > 1 && i < harvest->shares.count; i++) {
        const struct weir_share *share = &harvest->shares.items[i];
        const struct weir_world *world =
            &worlds[harvest->members.items[harvest->digests.items[share->digest].process].world];
        if ((share->module == WEIR_PEER || share->module == WEIR_COMM) &&
            (world->first || world->size != worlds->size))
            restate(harvest, i, world);
    }
}
