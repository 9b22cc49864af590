/* Keeps a cursor in each of a ring's queues. A completion stays in memory after the program has
 * taken it, until the queue wraps round, which takes more submissions and so another call. */
#include "layers/async/uring.h"

#include "layers/async/readable.h"
#include "runtime/lock.h"
#include "runtime/table.h"

#include <stdlib.h>

/* It holds no pointer to the program's own structure, which may be gone at exit. */
struct watch {
    struct watch *next;
    bool listed, open;
    const uint32_t *tail, *shared_mask;
    const struct weir_uring_completion *entries;
    uint32_t mask, stride;
    uint32_t submitted, completed;
    uint64_t queue; /* unlike that of any earlier ring at this address */
    struct weir_silence silence;
};

struct watches {
    struct watch *first;
    bool sweeping;
};

static struct watches *watches(void)
{
    return weir_handle_get(WEIR_HANDLE_RING, 0, sizeof(struct watches));
}

/* Touches none of the ring's shared memory. */
static struct watch *open_watch(const struct weir_uring *ring)
{
    struct watch *watch = weir_handle_find(WEIR_HANDLE_RING, weir_ring_key(ring));
    return watch && watch->open ? watch : NULL;
}

/* Only for calls that would themselves fault if the ring were gone. */
static struct watch *watch_of(const struct weir_uring *ring)
{
    const uint32_t *tail = ring->completions.tail;
    struct watch *watch = weir_handle_get(WEIR_HANDLE_RING, (uintptr_t)tail, sizeof *watch);
    struct watches *list;
    if (!watch || watch->open)
        return watch;
    watch->tail = tail;
    watch->entries = ring->completions.entries;
    watch->queue = weir_hash_word(watch->queue + (uintptr_t)watch);
    watch->shared_mask = ring->completions.mask;
    watch->mask = *ring->completions.mask;
    watch->stride = ring->flags & WEIR_URING_WIDE_COMPLETIONS ? 2 : 1;
    watch->submitted = ring->submissions.flushed;
    watch->completed = *tail;
    __atomic_store_n(&watch->open, true, __ATOMIC_RELEASE);
    if (!__atomic_exchange_n(&watch->listed, true, __ATOMIC_RELAXED) && (list = watches())) {
        do
            watch->next = __atomic_load_n(&list->first, __ATOMIC_RELAXED);
        while (!__sync_bool_compare_and_swap(&list->first, watch->next, watch));
    }
    return watch;
}

static bool complete(struct weir_thread *thread, const struct watch *watch,
                     const struct weir_uring_completion *entry, uint64_t now)
{
    struct weir_request request;
    if (!weir_request_take(thread, watch->queue, entry->tag, entry->result, &request))
        return false;
    if (request.silent)
        weir_silence_break(thread, &watch->silence, watch->queue, request.start);
    if (request.slot)
        weir_slots_confirm((uintptr_t)watch->tail, &request, entry->result);
    weir_request_count(thread, &request, entry->result, now);
    return weir_request_is_for_file(&request);
}

/* One thread may submit while another waits, and both come here. */
static bool read_completions(struct weir_thread *thread, struct watch *watch, uint64_t now)
{
    bool for_files = false;
    for (;;) {
        uint32_t next = __atomic_load_n(&watch->completed, __ATOMIC_ACQUIRE);
        uint32_t waiting = __atomic_load_n(watch->tail, __ATOMIC_ACQUIRE) - next;
        if (waiting == 0)
            return for_files;
        struct weir_uring_completion entry = watch->entries[(next & watch->mask) * watch->stride];
        uint32_t overwritten = waiting > watch->mask + 1 ? waiting - watch->mask - 1 : 0;
        if (__sync_bool_compare_and_swap(&watch->completed, next, next + (overwritten ?: 1)) &&
            !overwritten && !(entry.flags & WEIR_URING_MORE_TO_COME))
            for_files |= complete(thread, watch, &entry, now);
    }
}

/* A program may unmap a ring by hand, and the address may hold something else by now. */
static bool is_mapped(const struct watch *watch)
{
    uintptr_t known = 0;
    size_t size = ((size_t)watch->mask + 1) * watch->stride * sizeof *watch->entries;
    return weir_is_readable(watch->tail, sizeof *watch->tail, &known) &&
           weir_is_readable(watch->shared_mask, sizeof watch->mask, &known) &&
           *watch->shared_mask == watch->mask && weir_is_readable(watch->entries, size, &known);
}

static void read_last(struct weir_thread *thread, struct watch *watch)
{
    if (is_mapped(watch)) {
        read_completions(thread, watch, thread->now = weir_now());
        weir_silence_settle(thread, &watch->silence, watch->queue);
    }
}

static bool read_submissions(struct weir_thread *thread, struct watch *watch,
                             const struct weir_uring *ring, uint64_t now)
{
    bool for_files = false;
    uint32_t mask = *ring->submissions.mask, end = ring->submissions.prepared;
    size_t stride = ring->flags & WEIR_URING_WIDE_SUBMISSIONS ? 2 : 1;
    if (end - watch->submitted > mask + 1)
        watch->submitted = ring->submissions.flushed;
    for (; watch->submitted != end; watch->submitted++) {
        const struct weir_uring_submission *entry =
            &ring->submissions.entries[(watch->submitted & mask) * stride];
        struct weir_request request = weir_ring_describe(thread, ring, entry);
        request.start = now++;
        request.call = thread->system.call;
        for_files |= weir_request_submit(thread, watch->queue, entry->tag, &request);
        weir_silence_add(thread, &watch->silence, watch->queue, entry->tag, request.start,
                         entry->flags);
    }
    return for_files;
}

/* The ring must not be unmapped while a thread that is ending the process reads it. */
void weir_watch_close(struct weir_thread *thread, const struct weir_uring *ring)
{
    struct watch *watch = open_watch(ring);
    if (watch && __atomic_exchange_n(&watch->open, false, __ATOMIC_SEQ_CST))
        read_last(thread, watch);
    for (struct watches *list = watches();
         list && __atomic_load_n(&list->sweeping, __ATOMIC_SEQ_CST);)
        weir_syscall(SYS_sched_yield);
}

bool weir_watch_before(struct weir_thread *thread, const struct weir_ring *event)
{
    struct watch *watch = event->registers ? open_watch(event->ring) : watch_of(event->ring);
    if (!watch || (event->registers && !is_mapped(watch)))
        return false;
    read_completions(thread, watch, event->call.start);
    return event->submits && read_submissions(thread, watch, event->ring, event->call.start);
}

bool weir_watch_after(struct weir_thread *thread, const struct weir_ring *event)
{
    struct watch *watch = open_watch(event->ring);
    return watch && read_completions(thread, watch, event->call.end);
}

void weir_watch_forget(const struct weir_uring *ring)
{
    struct watch *watch = open_watch(ring);
    if (watch)
        watch->open = false;
}

static void sweep_at_exit(int status, void *unused)
{
    (void)unused;
    struct watches *list = weir_life.stamp ? weir_handle_find(WEIR_HANDLE_RING, 0) : NULL;
    struct weir_thread *thread = list ? weir_thread_enter(&status) : NULL;
    if (!thread)
        return;
    uint64_t signals = weir_signals_block();
    __atomic_store_n(&list->sweeping, true, __ATOMIC_SEQ_CST);
    for (struct watch *watch = list->first; watch; watch = watch->next)
        if (__atomic_load_n(&watch->open, __ATOMIC_SEQ_CST))
            read_last(thread, watch);
    __atomic_store_n(&list->sweeping, false, __ATOMIC_SEQ_CST);
    weir_signals_restore(signals);
    weir_thread_leave(thread);
}

__attribute__((constructor)) static void on_load(void)
{
    on_exit(sweep_at_exit, NULL);
}
