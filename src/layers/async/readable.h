/* Tests memory that the program meant for the kernel, which would give EFAULT where Weir faults. */
#pragma once

#include "base/syscall.h"

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

/* `known` is the last page that was found readable, or 0; it saves asking twice within one call.
 * rt_sigprocmask reads its set before it rejects a bad `how`, and sandboxes allow it. */
static inline bool weir_is_readable(const void *start, size_t size, uintptr_t *known)
{
    enum { SMALLEST_PAGE = 4096, NO_SUCH_HOW = -1, SET_SIZE = 8 };
    uintptr_t first = (uintptr_t)start, end = first + size;
    if (first < SMALLEST_PAGE || end < first)
        return false;
    for (uintptr_t page = first & -(uintptr_t)SMALLEST_PAGE; page < end; page += SMALLEST_PAGE) {
        if (page != *known &&
            weir_syscall(SYS_rt_sigprocmask, NO_SUCH_HOW, page, 0, SET_SIZE) == -EFAULT)
            return false;
        *known = page;
    }
    return true;
}
