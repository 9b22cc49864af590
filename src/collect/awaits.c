/* Reads seats, and the addresses of calls and requests, from a spool. */
#include "collect/awaits.h"

#include "base/hash.h"
#include "calls.h"
#include "collect/sure.h"

/* These bound what a damaged spool can cost, and keep a list of watches inside the view's margin.
 */
enum { MOST_SEATS = 1 << 12, MOST_REQUESTS = 1 << 12, LARGEST_WATCH = 128 };
_Static_assert(MOST_REQUESTS < WEIR_VIEW_MARGIN / LARGEST_WATCH, "a list fits the margin");

static uint64_t comm_key(const struct weir_name *name)
{
    return name ? weir_hash_text(1, name->leaf,
                                 weir_view_text_length(&name->entry.block, name->leaf))
                : 0;
}

static struct weir_membership named(const struct weir_memberships *memberships,
                                    const struct weir_name *name)
{
    weir_each (membership, memberships)
        if (name && membership->seat.name == name)
            return *membership;
    return (struct weir_membership){0};
}

static struct weir_membership held(const struct weir_memberships *memberships, uintptr_t handle)
{
    weir_each (membership, memberships)
        if (handle && membership->seat.handle == handle)
            return *membership;
    return (struct weir_membership){0};
}

static uint64_t world_key(void)
{
    return weir_hash_text(1, "MPI_COMM_WORLD", strlen("MPI_COMM_WORLD"));
}

void weir_memberships_read(const struct weir_view *view, const struct weir_image *image,
                           struct weir_memberships *memberships)
{
    memberships->count = 0;
    for (const struct weir_seat *next = image->seats, *seat;
         memberships->count < MOST_SEATS && (seat = weir_view_follow(view, next, WEIR_BLOCK_SEAT));
         next = seat->next)
        *weir_append(memberships) = (struct weir_membership){
            .seat = *seat,
            .comm = comm_key(weir_view_follow(view, seat->name, WEIR_BLOCK_NAME)),
            .world_rank = image->rank,
        };
    /* From the oldest, so that a duplicate mostly comes after its original. */
    for (size_t i = memberships->count; i-- > 0;) {
        struct weir_membership *membership = &memberships->items[i];
        membership->is_like_world = membership->comm == world_key() ||
                                    (membership->seat.original &&
                                     named(memberships, membership->seat.original).is_like_world);
    }
}

static void add(struct weir_awaits *awaits, enum weir_way way, struct weir_membership in,
                int32_t rank, int32_t tag)
{
    *weir_append(awaits) =
        (struct weir_awaited){way, in, rank, rank < 0 ? rank : WEIR_UNKNOWN_RANK, tag};
}

static void add_address(struct weir_awaits *awaits, const struct weir_image *image,
                        struct weir_address address, struct weir_membership in)
{
    const struct weir_party parties[] = {[WEIR_TO] = address.to, [WEIR_FROM] = address.from};
    if (!address.to.flipped_rank && !address.from.flipped_rank)
        add(awaits, in.comm ? WEIR_AMONG : WEIR_UNTOLD, in, WEIR_UNKNOWN_RANK, 0);
    for (enum weir_way way = WEIR_TO; way <= WEIR_FROM; way++) {
        int32_t rank = parties[way].flipped_rank ^ INT32_MIN;
        if (!parties[way].flipped_rank || rank == image->null_rank)
            continue;
        /* The receive of a message that was probed has no communicator, and no source. */
        if (!address.handle)
            add(awaits, WEIR_UNTOLD, in, WEIR_UNKNOWN_RANK, 0);
        else
            add(awaits, way, in, rank < 0 ? WEIR_ANY_RANK : rank, parties[way].tag);
    }
}

static void add_request(struct weir_awaits *awaits, const struct weir_image *image,
                        const struct weir_memberships *memberships, struct weir_address address)
{
    awaits->file = address.is_file ? address.name : awaits->file;
    add_address(awaits, image, address, named(memberships, address.name));
}

static void add_requests(const struct weir_view *view, const struct weir_image *image,
                         const struct weir_memberships *memberships, const void *list, size_t count,
                         struct weir_awaits *awaits)
{
    const struct weir_watches *watches = weir_view_follow(view, list, WEIR_BLOCK_WATCHES);
    size_t size = watches ? __atomic_load_n(&watches->item_size, __ATOMIC_RELAXED) : 0, done = 0;
    awaits->is_on_requests = true;
    bool fits = size >= sizeof(uintptr_t) && size <= LARGEST_WATCH &&
                count <= (watches->block.size - sizeof *watches) / size;
    for (; fits && done < count && done < MOST_REQUESTS; done++) {
        uintptr_t state;
        memcpy(&state, (const char *)(watches + 1) + done * size, sizeof state);
        const struct weir_request_block *request =
            weir_view_follow(view, (void *)(state - offsetof(struct weir_request_block, address)),
                             WEIR_BLOCK_HANDLE);
        add_request(awaits, image, memberships,
                    request ? request->address : (struct weir_address){0});
    }
    if (done < count)
        add_request(awaits, image, memberships, (struct weir_address){0});
}

static bool is_finalizing(const struct weir_thread *thread)
{
    uint32_t call = __atomic_load_n(&thread->mpi.call, __ATOMIC_RELAXED);
    return call == CALL_MPI_Finalize || call == CALL_PMPI_Finalize;
}

void weir_awaits_read(const struct weir_view *view, const struct weir_image *image,
                      const struct weir_memberships *memberships, const struct weir_thread *thread,
                      struct weir_awaits *awaits)
{
    *awaits = (struct weir_awaits){.items = awaits->items, .capacity = awaits->capacity};
    const struct weir_cell *site = weir_view_follow(view, thread->mpi_site, WEIR_BLOCK_CELL);
    struct weir_address address = site ? site->address : (struct weir_address){0};
    if (address.requests > 0)
        add_requests(view, image, memberships, thread->requests[thread->outer.call != 0],
                     (size_t)address.requests, awaits);
    else if (address.handle)
        add_address(awaits, image, address, held(memberships, address.handle & image->handle_mask));
    else if (is_finalizing(thread))
        weir_each (membership, memberships)
            if (membership->comm == world_key())
                add(awaits, WEIR_AMONG, *membership, WEIR_UNKNOWN_RANK, 0);
}
