/* What a liburing wrapper does where the program found it by probing, and no library defines it.
 * liburing returns its errors negated, so the usual -1 would read as EPERM. Only the wrappers of
 * async.calls include this. */
#pragma once

#include "runtime/symbols.h"

#include <errno.h>

static long weir_ring_unsupported(void)
{
    return -ENOSYS;
}

static long weir_ring_nothing(void)
{
    return 0;
}

WEIR_INLINE void *weir_async_real(enum weir_call_id id)
{
    void *real = weir_real(id);
    if (weir_likely(__atomic_load_n(&weir_reals[id], __ATOMIC_RELAXED)) ||
        !strstr(weir_call_names[id].name, "io_uring"))
        return real;
    /* Its result is a count that cannot hold an error. */
    return id == CALL_io_uring_peek_batch_cqe ? weir_ring_nothing : weir_ring_unsupported;
}

#define weir_real weir_async_real
