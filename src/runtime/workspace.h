/* A thread's buffers, which are too large for the small stacks that wrappers may run on. */
#pragma once

#include "runtime/descriptors.h"
#include "runtime/spool.h"

#include <limits.h>

struct weir_workspace {
    struct weir_block block;
    struct weir_descriptor spare; /* stands in for one that the table cannot hold */
    char path[PATH_MAX];
    char pending[PATH_MAX]; /* the rest of a path, once a link has been spliced into it */
};

/* NULL if memory has run out. */
static inline struct weir_workspace *weir_workspace(struct weir_thread *thread)
{
    if (!thread->workspace)
        thread->workspace = weir_spool_take_lines(sizeof *thread->workspace, WEIR_NEED_TOTALS);
    return thread->workspace;
}
