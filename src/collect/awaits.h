/* Whom an MPI call that is in progress waits for. A process knows a peer only by its rank in a
 * communicator, so the world rank comes from the seat of that peer. */
#pragma once

#include "base/index.h"
#include "collect/view.h"

enum { WEIR_ANY_RANK = -1, WEIR_UNKNOWN_RANK = -2 };

/* A process's place in a communicator. */
struct weir_membership {
    struct weir_seat seat; /* its pointers are the process's */
    uint64_t comm;         /* the same for all members; 0 if it is unknown */
    int32_t world_rank;
    bool is_like_world; /* its ranks are the world's */
};

/* Start from zeros, and free `items`. */
struct weir_memberships {
    struct weir_membership *items;
    size_t count, capacity;
};

enum weir_way { WEIR_TO, WEIR_FROM, WEIR_AMONG /* a collective */, WEIR_UNTOLD };

struct weir_awaited {
    enum weir_way way;
    struct weir_membership in;
    int32_t rank, world_rank; /* of the peer; either may be WEIR_ANY_RANK */
    int32_t tag;              /* negative for any */
};

/* Start from zeros, and free `items`. A call on several requests may need only some of them. */
struct weir_awaits {
    struct weir_awaited *items;
    size_t count, capacity;
    const struct weir_name *file; /* of a request, as a pointer of the process; or NULL */
    bool is_on_requests;
};

/* The world rank in each seat that is known. Start from zeros. */
struct weir_seating {
    struct weir_index places;
    WEIR_VECTOR(int32_t) world_ranks;
};

/* These two replace what the list held. */
void weir_memberships_read(const struct weir_view *view, const struct weir_image *image,
                           struct weir_memberships *memberships);
void weir_awaits_read(const struct weir_view *view, const struct weir_image *image,
                      const struct weir_memberships *memberships, const struct weir_thread *thread,
                      struct weir_awaits *awaits);

/* `world` is any number that tells a job's worlds apart. */
void weir_seating_add(struct weir_seating *seating, uint64_t world,
                      const struct weir_memberships *memberships);
void weir_seating_free(struct weir_seating *seating);

/* Fills in the world ranks. */
void weir_awaits_resolve(struct weir_awaits *awaits, const struct weir_seating *seating,
                         uint64_t world);

struct weir_awaits_text {
    char text[1024];
};

/* "to rank 1, from ranks 2-3, from any". Empty if there is no peer to name. */
struct weir_awaits_text weir_awaits_spell(const struct weir_awaits *awaits);
