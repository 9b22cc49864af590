/* Each thread's own state, and the guard around updates to it. */
#pragma once

#include "runtime/process.h"

#pragma GCC visibility push(hidden)

/* A stamp that no process has, so a thread that holds it takes the slow way in. */
#define WEIR_STAMP_NEVER 1

struct weir_local {
    uint64_t stamp; /* equal to the process's while `thread` may be used without more ado */
    struct weir_thread *thread;
    uint64_t owner_stamp; /* of the process that `thread` belongs to */
    bool vforked;
};

extern __thread struct weir_local weir_local __attribute__((tls_model("initial-exec")));

/* The descriptors of every thread but a borrowed one. */
extern struct weir_descriptor_page *weir_pages[WEIR_DIRECT_PAGES];

void weir_threads_start(void);
struct weir_thread *weir_thread_find(void);
struct weir_thread *weir_thread_stand_in(struct weir_thread *thread, uintptr_t frame);

/* Called just before a call that may run a child on this thread's memory. */
void weir_thread_expect_vfork(void);

/* Notes a call that no counter could take. */
void weir_thread_lose_call(void);

/* The calling thread's state, or NULL if the process is not counting. */
WEIR_INLINE struct weir_thread *weir_thread_self(void)
{
    return weir_likely(weir_local.stamp == weir_life.stamp) ? weir_local.thread
                                                            : weir_thread_find();
}

WEIR_INLINE void weir_thread_mark(struct weir_thread *thread, const void *frame)
{
    thread->busy = (uintptr_t)frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Begins an update, which never spans a call of the program's. `frame` is an address in the
 * caller's stack frame. A signal handler that interrupts an update gets a state of its own. */
WEIR_INLINE struct weir_thread *weir_thread_enter(const void *frame)
{
    struct weir_thread *thread = weir_thread_self();
    if (weir_likely(thread) && weir_unlikely(thread->busy))
        thread = weir_thread_stand_in(thread, (uintptr_t)frame);
    if (weir_likely(thread))
        weir_thread_mark(thread, frame);
    return thread;
}

WEIR_INLINE void weir_thread_leave(struct weir_thread *thread)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    thread->busy = 0;
}

#pragma GCC visibility pop
