/* Works out which ranks of a world wait for which, from the calls that have lasted a while. */
#include "live/reading.h"

enum { WORD = 64 };

bool weir_waits_for(const struct weir_waits *waits, size_t waiter, size_t other)
{
    return waits->bits[waiter * waits->words + other / WORD] >> other % WORD & 1;
}

static void link_to(struct weir_waits *waits, size_t waiter, size_t other)
{
    waits->bits[waiter * waits->words + other / WORD] |= UINT64_C(1) << other % WORD;
}

static bool matches(const struct weir_awaited *send, int32_t sender,
                    const struct weir_awaited *receive, int32_t receiver)
{
    return send->way == WEIR_TO && receive->way == WEIR_FROM && send->world_rank == receiver &&
           (receive->rank == WEIR_ANY_RANK || receive->world_rank == sender) &&
           (receive->tag < 0 || receive->tag == send->tag);
}

/* Whether the other is in the call that this one needs: then the data is on its way. */
static bool is_answered(const struct weir_live_process *waiter, const struct weir_awaited *awaited,
                        const struct weir_live_process *other)
{
    weir_each (theirs, &other->call.awaits) {
        if (theirs->in.comm != awaited->in.comm)
            continue;
        if (matches(awaited, waiter->rank, theirs, other->rank) ||
            matches(theirs, other->rank, awaited, waiter->rank))
            return true;
        /* Another collective of the same communicator does not do. */
        if (awaited->way == WEIR_AMONG && theirs->way == WEIR_AMONG &&
            (waiter->call.awaits.is_on_requests
                 ? other->call.awaits.is_on_requests
                 : strcmp(waiter->call.function, other->call.function) == 0))
            return true;
    }
    return false;
}

static bool is_peer(const struct weir_live_process *process, const struct weir_membership *member)
{
    if (member->is_like_world)
        return true;
    weir_each (theirs, &process->memberships)
        if (theirs->comm == member->comm && theirs->seat.side == member->seat.peers_side)
            return true;
    return false;
}

/* A collective, or a receive from any source. */
static void link_to_members(struct weir_waits *waits, size_t waiter,
                            const struct weir_awaited *awaited)
{
    const struct weir_seat *seat = &awaited->in.seat;
    bool is_inter = seat->side != seat->peers_side;
    int32_t found = !is_inter;
    /* Counting stops at the size, since every rank's MPI_COMM_SELF has the same name. */
    for (size_t other = 0; other < waits->count && found < seat->peers; other++) {
        if (other == waiter || !is_peer(&waits->ranks[other], &awaited->in))
            continue;
        found++;
        if (!is_answered(&waits->ranks[waiter], awaited, &waits->ranks[other]))
            link_to(waits, waiter, other);
        else if (awaited->way != WEIR_AMONG)
            waits->is_open[waiter] = true;
    }
    waits->is_open[waiter] |= found < seat->peers;
}

static int by_rank(const void *rank, const void *process)
{
    return WEIR_COMPARE(*(const int32_t *)rank, ((const struct weir_live_process *)process)->rank);
}

static void link_awaited(struct weir_waits *waits, size_t waiter,
                         const struct weir_awaited *awaited)
{
    const struct weir_live_process *peer =
        bsearch(&awaited->world_rank, waits->ranks, waits->count, sizeof *peer, by_rank);
    if (awaited->in.comm && (awaited->way == WEIR_AMONG || awaited->rank == WEIR_ANY_RANK))
        link_to_members(waits, waiter, awaited);
    else if (!peer)
        waits->is_open[waiter] = true;
    else if (!is_answered(&waits->ranks[waiter], awaited, peer))
        link_to(waits, waiter, (size_t)(peer - waits->ranks));
}

struct weir_waits weir_waits_find(const struct weir_live_process *ranks, size_t count)
{
    size_t words = (count + WORD - 1) / WORD;
    struct weir_waits waits = {ranks, count, words,
                               weir_sure(calloc(count * words, sizeof *waits.bits)),
                               weir_sure(calloc(count, sizeof *waits.is_open))};
    for (size_t waiter = 0; waiter < count; waiter++)
        if (ranks[waiter].call.seconds >= WEIR_LONG_WAIT)
            weir_each (awaited, &ranks[waiter].call.awaits)
                link_awaited(&waits, waiter, awaited);
    /* Warshall's closure. */
    for (size_t through = 0; through < count; through++)
        for (size_t waiter = 0; waiter < count; waiter++)
            for (size_t i = 0; weir_waits_for(&waits, waiter, through) && i < words; i++)
                waits.bits[waiter * words + i] |= waits.bits[through * words + i];
    return waits;
}

void weir_waits_free(struct weir_waits *waits)
{
    free(waits->bits);
    free(waits->is_open);
}
