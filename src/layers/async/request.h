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
    WEIR_ACTION_OPEN,  /* its result is a descriptor */
    WEIR_ACTION_OTHER, /* noted only so that its result is not taken for another's */
};

struct weir_request {
    struct weir_name *name;
    struct weir_name *source; /* of a splice, which is otherwise a write */
    int64_t offset, source_offset;
    uint64_t most; /* the greatest result that it can have */
    uintptr_t addresses;
    uint64_t start;
    uint8_t action;
    bool metered; /* the kernel counts it in /proc/PID/io */
};

/* The name that a request on a descriptor goes to, or NULL. Replaces an offset that means "at the
 * position", or that append mode overrides. */
struct weir_name *weir_request_aim(struct weir_thread *thread, int fd, enum weir_action action,
                                   int64_t *offset);

/* A queue is whatever gives results back, and the tag what it tells them apart by. Tags need not
 * differ. Both return whether the request is a file's. */
bool weir_request_submit(struct weir_thread *thread, uint64_t queue, uint64_t tag,
                         const struct weir_request *request);
bool weir_request_complete(struct weir_thread *thread, uint64_t queue, uint64_t tag, int64_t result,
                           uint64_t now);

/* Counts a request that will give no result back. */
void weir_request_count(struct weir_thread *thread, const struct weir_request *request,
                        int64_t result, uint64_t now);

/* Begins a call that submits or waits. Gives the thread, which the caller must leave, or NULL. */
static inline struct weir_thread *weir_exchange_begin(struct weir_call *call)
{
    struct weir_thread *thread = weir_thread_enter(call);
    if (thread)
        weir_call_begin(call, &thread->system, NULL);
    return thread;
}

/* The call's time is I/O time if it dealt with a file's request. */
static inline void weir_exchange_leave(struct weir_thread *thread, const struct weir_call *call,
                                       bool for_files)
{
    if (for_files)
        weir_call_occupy(thread, call, WEIR_WORK_DATA);
    weir_thread_leave(thread);
}

/* The kernel would refuse such an address with EFAULT. */
static inline bool weir_is_wild(const void *pointer)
{
    return (uintptr_t)pointer < 4096 || (intptr_t)pointer < 0;
}

#pragma GCC visibility pop
