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
    bool registers, replaces; /* it changes some of the registered files, or all */
};

bool weir_ring_begin(struct weir_ring *event);
void weir_ring_entered(struct weir_ring *event, intptr_t result);
void weir_ring_registered(struct weir_ring *event, intptr_t result);

/* Calls that make a ring, within which the library may map it through libc. */
struct weir_ring_setup {
    struct weir_call call;
    const struct weir_uring *ring;
};

bool weir_ring_setup_begin(struct weir_ring_setup *event);
void weir_ring_made(struct weir_ring_setup *event, intptr_t result);

/* Notes a ring that was made without liburing's help, as far as Weir can tell. */
void weir_ring_note_raw(void);

/* Read what has been added to a ring's queues. Both return whether the call is a file's I/O. */
bool weir_watch_before(struct weir_thread *thread, const struct weir_ring *event);
bool weir_watch_after(struct weir_thread *thread, const struct weir_ring *event);

/* Stop watching a ring, with a last reading or with none. */
void weir_watch_close(struct weir_thread *thread, const struct weir_uring *ring);
void weir_watch_forget(const struct weir_uring *ring);

/* A request, as the ring's entry describes it. */
struct weir_request weir_ring_describe(struct weir_thread *thread, const struct weir_uring *ring,
                                       const struct weir_uring_submission *entry);

/* The rest know a ring by this, since the program may copy or free its own structure. */
static inline uint64_t weir_ring_key(const struct weir_uring *ring)
{
    return (uintptr_t)ring->completions.tail;
}

/* The name of a registered file, or NULL. */
struct weir_name *weir_slot_name(uint64_t ring, uint32_t slot);
void weir_slots_clear(uint64_t ring);

/* Follow an entry that changes registered files. It takes effect when it is submitted, since the
 * entries linked to it rely on that; its result may then correct it. */
void weir_slots_expect(struct weir_thread *thread, uint64_t ring,
                       const struct weir_uring_submission *entry, struct weir_request *request);
void weir_slots_confirm(uint64_t ring, const struct weir_request *request, int32_t result);

/* A ring's requests that report only failure, and those linked behind them. */
struct weir_silence {
    struct weir_silent *latest;
    uint32_t count, settled;
    bool in_chain;
};

/* Notes a request that has been submitted, if it is of that kind. `flags` are its entry's. */
void weir_silence_add(struct weir_thread *thread, struct weir_silence *silence, uint64_t queue,
                      uint64_t tag, uint64_t start, unsigned flags);

/* Drops the requests that were linked behind one that has failed. */
void weir_silence_break(struct weir_thread *thread, const struct weir_silence *silence,
                        uint64_t queue, uint64_t start);

/* Takes all that have not reported to have succeeded. */
void weir_silence_settle(struct weir_thread *thread, struct weir_silence *silence, uint64_t queue);

#pragma GCC visibility pop
