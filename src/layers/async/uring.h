/* liburing. Programs fill and drain its rings with inline code, so each library call is a chance to
 * read what has been added to them since the last. */
#pragma once

#include "layers/async/request.h"
#include "layers/async/uring_abi.h"

#pragma GCC visibility push(hidden)

struct weir_ring {
    struct weir_call call;
    const struct weir_uring *ring;
    const int *files;
    unsigned first, count; /* of the slots that `files` are registered in */
    bool submits, leaves, for_files;
};

bool weir_ring_begin(struct weir_ring *event);
void weir_ring_entered(struct weir_ring *event, intptr_t result);
void weir_ring_registered(struct weir_ring *event, intptr_t result);

/* Calls that make a ring, within which the library may map it through libc. */
struct weir_ring_setup {
    struct weir_call call;
};

bool weir_ring_setup_begin(struct weir_ring_setup *event);
void weir_ring_made(struct weir_ring_setup *event, intptr_t result);

/* Notes a ring that was made without liburing's help, as far as Weir can tell. */
void weir_ring_note_raw(void);

/* A request, as the ring's entry describes it. */
struct weir_request weir_ring_describe(struct weir_thread *thread, const struct weir_uring *ring,
                                       const struct weir_uring_submission *entry);

#pragma GCC visibility pop
