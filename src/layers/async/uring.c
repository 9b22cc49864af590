/* Keeps a cursor in each of a ring's queues. A completion stays in memory after the program has
 * taken it, until the queue wraps round, which takes more submissions and so another call. */
#include "layers/async/uring.h"

#include "runtime/symbols.h"
#include "runtime/table.h"

#include <stdlib.h>

/* It holds no pointer to the program's own structure, which may be gone at exit. */
struct watch {
    struct watch *next;
    bool listed, open;
    const uint32_t *tail;
    const struct weir_uring_completion *entries;
    uint32_t mask, stride;
    uint32_t submitted, completed;
};

static __thread bool setting_up __attribute__((tls_model("initial-exec")));

static struct watch **watches(void)
{
    return weir_handle_get(WEIR_HANDLE_RING, 0, sizeof(void *));
}

static bool is_known_library(void)
{
    static int known;
    if (!known)
        known = weir_symbol_next("io_uring_submit", "LIBURING_2.0") ||
                        weir_symbol_next("io_uring_submit", "LIBURING_2.4")
                    ? 1
                    : -1;
    return known > 0;
}

static struct watch *watch_of(const struct weir_uring *ring)
{
    const uint32_t *tail = ring->completions.tail;
    struct watch *watch = weir_handle_get(WEIR_HANDLE_RING, (uintptr_t)tail, sizeof *watch), **list;
    if (!watch || watch->open)
        return watch;
    watch->tail = tail;
    watch->entries = ring->completions.entries;
    watch->mask = *ring->completions.mask;
    watch->stride = ring->flags & WEIR_URING_WIDE_COMPLETIONS ? 2 : 1;
    watch->submitted = ring->submissions.flushed;
    watch->completed = *tail;
    __atomic_store_n(&watch->open, true, __ATOMIC_RELEASE);
    if (!__atomic_exchange_n(&watch->listed, true, __ATOMIC_RELAXED) && (list = watches())) {
        do
            watch->next = __atomic_load_n(list, __ATOMIC_RELAXED);
        while (!__sync_bool_compare_and_swap(list, watch->next, watch));
    }
    return watch;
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
        if (__sync_bool_compare_and_swap(&watch->completed, next, next + 1) &&
            waiting <= watch->mask + 1 && !(entry.flags & WEIR_URING_MORE_TO_COME))
            for_files |=
                weir_request_complete(thread, (uintptr_t)watch, entry.tag, entry.result, now);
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
        bool silent = entry->flags & WEIR_URING_SILENT_SUCCESS;
        /* A request that reports only failure is taken to succeed in full, if its size is known. */
        if (silent && request.most != UINT64_MAX)
            weir_request_count(thread, &request, (int64_t)request.most, now);
        else
            for_files |= weir_request_submit(thread, (uintptr_t)watch, entry->tag, &request);
    }
    return for_files;
}

bool weir_ring_begin(struct weir_ring *event)
{
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return false;
    struct watch *watch = NULL;
    if (!is_known_library())
        weir_process.image->bypasses |= WEIR_BYPASS_URING;
    else if (event->ring && event->ring->completions.tail)
        watch = watch_of(event->ring);
    if (watch) {
        weir_call_begin(&event->call, &thread->system, NULL);
        read_completions(thread, watch, event->call.start);
        event->for_files =
            event->submits && read_submissions(thread, watch, event->ring, event->call.start);
        watch->open = !event->leaves;
    }
    weir_thread_leave(thread);
    return watch;
}

void weir_ring_entered(struct weir_ring *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    struct watch *watch = event->leaves ? NULL : watch_of(event->ring);
    event->for_files |= watch && read_completions(thread, watch, event->call.end);
    weir_exchange_leave(thread, &event->call, event->for_files);
}

bool weir_ring_setup_begin(struct weir_ring_setup *event)
{
    (void)event;
    return !setting_up && (setting_up = true);
}

void weir_ring_made(struct weir_ring_setup *event, intptr_t result)
{
    (void)event, (void)result;
    setting_up = false;
}

void weir_ring_note_raw(void)
{
    if (!setting_up)
        weir_process.image->bypasses |= WEIR_BYPASS_URING;
}

static void sweep_at_exit(int status, void *unused)
{
    (void)unused;
    struct watch **list = weir_life.stamp ? weir_handle_find(WEIR_HANDLE_RING, 0) : NULL;
    struct weir_thread *thread = list ? weir_thread_enter(&status) : NULL;
    if (!thread)
        return;
    for (struct watch *watch = *list; watch; watch = watch->next)
        if (watch->open)
            read_completions(thread, watch, weir_now());
    weir_thread_leave(thread);
}

__attribute__((constructor)) static void on_load(void)
{
    on_exit(sweep_at_exit, NULL);
}
