/* Turns the ranks that calls name into world ranks, and into text. */
#include "collect/awaits.h"

#include "base/hash.h"
#include "base/rank_list.h"
#include "collect/sure.h"

static uint64_t key_of(uint64_t world, uint64_t comm, uint8_t side, int32_t rank)
{
    return weir_hash_word(weir_hash_word(world) + comm) + ((uint64_t)side << 32 | (uint32_t)rank);
}

void weir_seating_add(struct weir_seating *seating, uint64_t world,
                      const struct weir_memberships *memberships)
{
    weir_each (member, memberships) {
        uint64_t key = key_of(world, member->comm, member->seat.side, member->seat.rank);
        if (member->comm && !member->is_like_world)
            *(int32_t *)weir_sure(weir_index_item(&seating->places, &seating->world_ranks, key,
                                                  NULL)) = member->world_rank;
    }
}

void weir_seating_free(struct weir_seating *seating)
{
    weir_index_free(&seating->places);
    free(seating->world_ranks.items);
}

/* The world rank of a member's peer, or WEIR_UNKNOWN_RANK. */
static int32_t find(const struct weir_seating *seating, uint64_t world,
                    const struct weir_membership *member, int32_t rank)
{
    if (!member->comm)
        return WEIR_UNKNOWN_RANK;
    if (member->is_like_world)
        return rank;
    /* Every rank's MPI_COMM_SELF has the same name. */
    if (rank == member->seat.rank && member->seat.side == member->seat.peers_side)
        return member->world_rank;
    size_t number = weir_index_find(&seating->places,
                                    key_of(world, member->comm, member->seat.peers_side, rank));
    return number == WEIR_ABSENT || seating->world_ranks.items[number] < 0
               ? WEIR_UNKNOWN_RANK
               : seating->world_ranks.items[number];
}

void weir_awaits_resolve(struct weir_awaits *awaits, const struct weir_seating *seating,
                         uint64_t world)
{
    weir_each (awaited, awaits)
        if (awaited->rank >= 0)
            awaited->world_rank = find(seating, world, &awaited->in, awaited->rank);
}

static void append(struct weir_awaits_text *out, const char *start, const char *middle,
                   const char *end)
{
    size_t length = strlen(out->text);
    snprintf(out->text + length, sizeof out->text - length, "%s%s%s%s", length ? ", " : "", start,
             middle, end);
}

static void spell_way(const struct weir_awaits *awaits, enum weir_way way, const char *word,
                      struct weir_awaits_text *out)
{
    WEIR_VECTOR(int64_t) known = {0}, unknown = {0};
    bool any = false;
    weir_each (awaited, awaits) {
        if (awaited->way != way)
            continue;
        if (awaited->rank == WEIR_ANY_RANK)
            any = true;
        else if (awaited->world_rank >= 0)
            *weir_append(&known) = awaited->world_rank;
        else
            *weir_append(&unknown) = awaited->rank;
    }
    if (known.count)
        append(out, word, weir_rank_list(known.items, known.count).text, "");
    if (unknown.count)
        append(out, word, weir_rank_list(unknown.items, unknown.count).text,
               " of its communicator");
    if (any)
        append(out, word, "any", "");
    free(known.items);
    free(unknown.items);
}

struct weir_awaits_text weir_awaits_spell(const struct weir_awaits *awaits)
{
    struct weir_awaits_text out = {""};
    bool has[WEIR_UNTOLD + 1] = {0};
    weir_each (awaited, awaits)
        has[awaited->way] = true;
    spell_way(awaits, WEIR_TO, "to ", &out);
    spell_way(awaits, WEIR_FROM, "from ", &out);
    if (has[WEIR_AMONG] && awaits->is_on_requests)
        append(&out, "for a collective", "", "");
    if (has[WEIR_UNTOLD] && *out.text)
        append(&out, "and for more", "", "");
    return out;
}
