/* The hook through which every layer records its calls under --trace. */
#pragma once

#include "runtime/call.h"

/* Records a call that has ended. `object` may be NULL, `direction` is WEIR_DIRECTIONS if no data
 * moved, and -1 is no offset or no size. The thread's state need not have been entered. */
WEIR_INLINE void weir_trace(struct weir_thread *thread, const struct weir_call *call,
                            const struct weir_name *object, enum weir_direction direction,
                            int64_t offset, int64_t size)
{
    (void)thread, (void)call, (void)object, (void)direction, (void)offset, (void)size;
}
