/* Gives each thread a state. States of dead threads are taken over, so memory follows the threads
 * alive at once and no hook at a thread's end is needed. */
#include "runtime/thread.h"

#include "runtime/attendant.h"
#include "runtime/lock.h"
#include "runtime/spool.h"

#include <errno.h>

enum { PROBES = 8 };

__thread struct weir_local weir_local = {.stamp = WEIR_STAMP_NEVER};

static struct threads {
    struct weir_thread *newest;
    struct weir_thread *next_to_probe;
} threads;

struct weir_descriptor_page *weir_pages[WEIR_DIRECT_PAGES];

void weir_threads_start(void)
{
    threads = (struct threads){0};
    memset(weir_pages, 0, sizeof weir_pages);
}

void weir_thread_lose_call(void)
{
    __atomic_add_fetch(&weir_process.image->lost_calls, 1, __ATOMIC_RELAXED);
}

static struct weir_thread *make_state(int32_t tid)
{
    struct weir_thread *thread = weir_spool_take_lines(sizeof *thread, WEIR_NEED_TOTALS);
    if (!thread)
        return NULL;
    thread->tid = tid;
    thread->pages = weir_pages;
    thread->kernel_excess[WEIR_READ] = weir_attendant_claim(WEIR_READ);
    thread->kernel_excess[WEIR_WRITE] = weir_attendant_claim(WEIR_WRITE);
    weir_spool_publish(&thread->block, WEIR_BLOCK_THREAD);
    return thread;
}

static struct weir_thread *take_over(int32_t tid)
{
    struct weir_thread *first = NULL;
    for (int i = 0; i < PROBES; i++) {
        struct weir_thread *thread = __atomic_load_n(&threads.next_to_probe, __ATOMIC_ACQUIRE);
        thread = thread ? thread : __atomic_load_n(&threads.newest, __ATOMIC_ACQUIRE);
        if (!thread || thread == first)
            break;
        first = first ? first : thread;
        __atomic_store_n(&threads.next_to_probe, thread->next, __ATOMIC_RELEASE);
        int32_t holder = __atomic_load_n(&thread->tid, __ATOMIC_RELAXED);
        if (weir_syscall(SYS_tgkill, weir_process.image->pid, holder, 0) == -ESRCH &&
            __sync_bool_compare_and_swap(&thread->tid, holder, tid)) {
            thread->busy = 0;
            thread->system.call = thread->mpi.call = thread->outer.call = 0;
            thread->in_library = 0;
            memset(thread->links, 0, sizeof thread->links);
            memset(thread->library_frames, 0, sizeof thread->library_frames);
            return thread;
        }
    }
    return NULL;
}

static struct weir_thread *acquire(void)
{
    int32_t tid = (int32_t)weir_syscall(SYS_gettid);
    struct weir_thread *thread = take_over(tid);
    if (!thread && (thread = make_state(tid))) {
        do
            thread->next = __atomic_load_n(&threads.newest, __ATOMIC_RELAXED);
        while (!__sync_bool_compare_and_swap(&threads.newest, thread->next, thread));
    }
    if (thread)
        __atomic_add_fetch(&weir_process.image->threads, 1, __ATOMIC_RELAXED);
    return thread;
}

/* A vfork child shares our memory but not our descriptors, so it sees an empty table. */
static struct weir_thread *lend(struct weir_thread *thread)
{
    static struct weir_descriptor_page *no_pages[WEIR_DIRECT_PAGES];
    if (!thread->borrower && (thread->borrower = make_state(0))) {
        thread->borrower->borrowed = true;
        thread->borrower->pages = no_pages;
    }
    return thread->borrower;
}

struct weir_thread *weir_thread_find(void)
{
    if (!weir_process_start())
        return NULL;
    if (weir_local.owner_stamp != weir_life.stamp) {
        uint64_t signals = weir_signals_block();
        if (weir_local.owner_stamp != weir_life.stamp && (weir_local.thread = acquire()))
            weir_local.owner_stamp = weir_life.stamp;
        weir_signals_restore(signals);
        if (!weir_local.thread) {
            weir_thread_lose_call();
            return NULL;
        }
    }
    if (weir_local.vforked && weir_syscall(SYS_getpid) != weir_process.image->pid)
        return lend(weir_local.thread);
    weir_local.vforked = false;
    weir_local.stamp = weir_life.stamp;
    return weir_local.thread;
}

void weir_thread_expect_vfork(void)
{
    if (!weir_thread_self())
        return;
    weir_process_share();
    weir_local.vforked = true;
    weir_local.stamp = WEIR_STAMP_NEVER;
}

/* A handler runs below the frame it interrupted, or on another stack. A mark that is neither was
 * left behind by a handler that jumped out. */
static bool is_abandoned(uintptr_t mark, uintptr_t frame)
{
    enum { SMALLEST_SIGNAL_FRAME = 1024 };
    stack_t stack = {0};
    if (frame + SMALLEST_SIGNAL_FRAME < mark)
        return false;
    weir_syscall(SYS_sigaltstack, 0, &stack);
    return !(stack.ss_flags & SS_ONSTACK);
}

struct weir_thread *weir_thread_stand_in(struct weir_thread *thread, uintptr_t frame)
{
    while (thread && thread->busy && !is_abandoned(thread->busy, frame)) {
        if (!thread->stand_in && (thread->stand_in = make_state(0))) {
            thread->stand_in->borrowed = thread->borrowed;
            thread->stand_in->pages = thread->pages;
        }
        thread = thread->stand_in;
    }
    if (!thread)
        weir_thread_lose_call();
    return thread;
}
