/* The hook through which every layer records its calls under --trace. */
#pragma once

#include "runtime/call.h"

#pragma GCC visibility push(hidden)

void weir_trace_start(const char *job_folder);

/* `what` is the call's id and direction, as weir_trace packs them. */
void weir_trace_record(struct weir_thread *thread, uint64_t start, uint64_t end,
                       const struct weir_name *object, int64_t offset, int64_t size, uint32_t what);

WEIR_INLINE bool weir_is_tracing(void)
{
    return weir_unlikely(weir_process.tracing);
}

/* Records a call that has ended. `object` may be NULL, `direction` is WEIR_DIRECTIONS if no data
 * moved, and -1 is no offset or no size. The thread's state need not have been entered. The call is
 * passed on by value, which lets its event stay in registers. */
WEIR_INLINE void weir_trace(struct weir_thread *thread, const struct weir_call *call,
                            const struct weir_name *object, enum weir_direction direction,
                            int64_t offset, int64_t size)
{
    if (weir_is_tracing())
        weir_trace_record(thread, call->start, call->end, object, offset, size,
                          call->id << 2 | direction);
}

/* The same for a call that moved no data. */
WEIR_INLINE void weir_trace_plain(struct weir_thread *thread, const struct weir_call *call,
                                  const struct weir_name *object)
{
    weir_trace(thread, call, object, WEIR_DIRECTIONS, -1, -1);
}

#pragma GCC visibility pop
