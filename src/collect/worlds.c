/* Numbers the ranks of a job that ran more than one MPI world, by spawning or by several launches.
 * Worlds that lived at the same time get ranges of their own, and those that ran in turn share. */
#include "collect/collect.h"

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

static const struct weir_image *claim_of(const struct weir_member *member)
{
    const struct weir_image *image =
        member->last && !member->is_launcher ? &member->last->image : NULL;
    return image && image->claimed_rank >= 0 && image->claimed_rank < image->claimed_ranks ? image
                                                                                           : NULL;
}

static bool inherits_claim(const struct weir_member *member, const struct weir_member *parent)
{
    const struct weir_image *own = claim_of(member), *other = parent ? claim_of(parent) : NULL;
    return own && other && own->claimed_rank == other->claimed_rank &&
           own->claimed_ranks == other->claimed_ranks;
}

/* Without MPI, a launcher's variables make a rank of the first process to have them. One that only
 * wraps or launches other ranks is none. */
static void honour_claims(struct weir_harvest *harvest)
{
    struct weir_member *members = harvest->members.items;
    bool *holds_ranks = weir_sure(calloc(harvest->members.count + 1, sizeof *holds_ranks));
    for (size_t i = harvest->members.count; i-- > 0;) {
        struct weir_member *member = &members[i];
        bool has_parent = member->parent != WEIR_NOBODY;
        const struct weir_image *claim = claim_of(member);
        if (claim && !member->is_rank && !holds_ranks[i] &&
            !inherits_claim(member, has_parent ? &members[member->parent] : NULL)) {
            member->is_rank = true;
            member->rank = claim->claimed_rank;
            member->world_size = claim->claimed_ranks;
        }
        if (has_parent)
            holds_ranks[member->parent] |= holds_ranks[i] || member->is_rank || member->is_launcher;
    }
    free(holds_ranks);
}

/* At a station, rank 0 may be another host's. */
static void hand_down_ranks(struct weir_harvest *harvest)
{
    int32_t lowest = INT32_MAX;
    weir_each (member, &harvest->members)
        if ((member->is_in_world = member->is_rank)) {
            member->rank += harvest->worlds.items[member->world].first;
            lowest = member->rank < lowest ? member->rank : lowest;
        }
    bool is_of_station = harvest->ledger->kinship.tenure == WEIR_OF_LAUNCH && lowest < INT32_MAX;
    weir_each (member, &harvest->members) {
        const struct weir_member *parent =
            member->parent == WEIR_NOBODY ? NULL : &harvest->members.items[member->parent];
        if (member->is_rank)
            continue;
        member->rank = parent ? parent->rank : is_of_station ? lowest : 0;
        member->is_in_world = parent && parent->is_in_world;
        member->world = parent ? parent->world : 0;
    }
}

bool weir_harvest_used_mpi(const struct weir_harvest *harvest)
{
    weir_each (digest, &harvest->digests)
        if (digest->image.ranks || digest->call_is_mpi ||
            digest->image.bypasses & WEIR_BYPASS_UNKNOWN_MPI)
            return true;
    return false;
}

bool weir_harvest_has_all_ranks(const struct weir_harvest *harvest)
{
    int64_t missing = 0;
    weir_each (world, &harvest->worlds)
        missing += world->size;
    weir_each (member, &harvest->members)
        missing -= member->is_rank;
    return missing == 0;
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
    honour_claims(harvest);
    weir_each (member, &harvest->members)
        if (member->is_rank)
            enrol(harvest, &census, member);
    weir_index_free(&census.ranks);
    weir_index_free(&census.worlds);
    free(census.seen.items);
    if ((harvest->ranks = weir_worlds_place(harvest->worlds.items, harvest->worlds.count)) < 0)
        weir_sure(NULL);
    hand_down_ranks(harvest);

    const struct weir_world *worlds = harvest->worlds.items;
    for (size_t i = 0; harvest->worlds.count > 1 && i < harvest->shares.count; i++) {
        const struct weir_share *share = &harvest->shares.items[i];
        const struct weir_world *world =
            &worlds[harvest->members.items[harvest->digests.items[share->digest].process].world];
        if ((share->module == WEIR_PEER || share->module == WEIR_COMM) &&
            (world->first || world->size != worlds->size))
            restate(harvest, i, world);
    }
}
