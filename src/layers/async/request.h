/* Requests that run in the background. Each is noted when it is submitted and counted when its
 * result is seen, with the bytes that really moved. */
#pragma once

#include "layers/posix/named.h"

#pragma GCC visibility push(hidden)

enum weir_action {
    WEIR_ACTION_READ = WEIR_READ,
    WEIR_ACTION_WRITE = WEIR_WRITE,
    WEIR_ACTION_FSYNC,
    WEIR_ACTION_FDSYNC,
    WEIR_ACTION_OPEN,  /* its result is a descriptor, unless it opens into a slot */
    WEIR_ACTION_OTHER, /* noted only so that its result is not taken for another's */
};

/* Where the outstanding requests that append to a file, or use one position, will leave off. */
struct weir_cursor {
    int64_t end;
    int outstanding;
};

/* A file that a request reads or writes. */
struct weir_side {
    struct weir_name *name;
    struct weir_cursor *cursor; /* NULL if the request chose its own offset */
    int64_t offset;
    int fd; /* -1 for a registered file */
};

/* The calls that a thread is in, and their links, as its state has them. */
struct weir_enclosure {
    struct weir_cell *links[WEIR_LEVELS];
    uint32_t mpi_call, in_library;
};

struct weir_request {
    struct weir_side target;
    struct weir_side source; /* of a splice, which is otherwise a write */
    uint64_t most;           /* the greatest result that it can have */
    uintptr_t addresses;
    uint64_t start;
    uint64_t until; /* when it was last known to be running; 0 to time it until it is seen */
    struct weir_enclosure enclosure; /* of its submission */
    uint32_t call;                   /* that submitted it */
    uint32_t slot; /* one more than the first of a ring's registered files that it replaces */
    uint8_t action;
    bool metered; /* the kernel counts it in /proc/PID/io */
    bool silent;  /* it gives no result if it succeeds in full */
};

/* Names a side by its descriptor. Replaces an offset that means "at the position", or that append
 * mode or the request's own RWF_ `flags` override. */
void weir_side_aim(struct weir_thread *thread, enum weir_action action, unsigned flags,
                   struct weir_side *side);

/* Moves a side past the requests that are ahead of it, and holds its place until the release. */
void weir_side_reserve(struct weir_side *side, enum weir_action action, uint64_t size);
void weir_side_release(const struct weir_side *side);

/* The bytes in an array of iovec; UINT64_MAX if the kernel would refuse it. */
uint64_t weir_request_vector_size(uint64_t address, uint64_t count);

bool weir_request_is_for_file(const struct weir_request *request);

/* Whether the request's descriptor is not open, or not open for what it asks. */
bool weir_request_is_doomed(const struct weir_thread *thread, const struct weir_request *request);

struct weir_enclosure weir_enclosure_of(const struct weir_thread *thread);

/* Counts a request that is no longer outstanding. */
void weir_request_count(struct weir_thread *thread, const struct weir_request *request,
                        int64_t result, uint64_t now);

/* A queue is whatever gives results back, and the tag what it tells them apart by. Tags need not
 * differ. Both return whether the request is a file's. */
bool weir_request_submit(struct weir_thread *thread, uint64_t queue, uint64_t tag,
                         struct weir_request *request);
bool weir_request_complete(struct weir_thread *thread, uint64_t queue, uint64_t tag, int64_t result,
                           uint64_t now);

/* Sets `until` in the outstanding request with this tag, if there is one. */
void weir_request_time_until(uint64_t queue, uint64_t tag, uint64_t until);

/* Remove, without counting it, the request that a result fits best, or the one with this start.
 * Both return whether there was one. */
bool weir_request_take(struct weir_thread *thread, uint64_t queue, uint64_t tag, int64_t result,
                       struct weir_request *request);
bool weir_request_withdraw(struct weir_thread *thread, uint64_t queue, uint64_t tag, uint64_t start,
                           struct weir_request *request);

/* Begins a call that submits or waits. Gives the thread, which the caller must leave, or NULL. */
static inline struct weir_thread *weir_exchange_begin(struct weir_call *call)
{
    struct weir_thread *thread = weir_thread_enter(call);
    if (thread)
        weir_call_begin(call, &thread->system, NULL);
    return thread;
}

/* The call's time is I/O time if it dealt with a file's request. liburing's functions call each
 * other, so time that an inner call has charged is left out. A count of depth would not survive a
 * longjmp out of a wait. */
static inline void weir_exchange_leave(struct weir_thread *thread, const struct weir_call *call,
                                       bool for_files)
{
    if (for_files && call->end > thread->charged_until) {
        struct weir_call rest = *call;
        rest.start = call->start > thread->charged_until ? call->start : thread->charged_until;
        weir_call_occupy(thread, &rest, WEIR_WORK_DATA);
        thread->charged_until = call->end;
        weir_trace_plain(thread, call, NULL);
    }
    weir_thread_leave(thread);
}

#pragma GCC visibility pop
