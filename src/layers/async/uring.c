/* The hooks of liburing's wrappers. */
#include "layers/async/uring.h"

#include "runtime/symbols.h"

static __thread bool setting_up __attribute__((tls_model("initial-exec")));

/* Notes a liburing whose structures may differ. One that is absent may yet be loaded. */
static bool is_known_library(void)
{
    static int known;
    if (!known && weir_symbol_next("io_uring_submit", NULL))
        known = weir_symbol_next("io_uring_submit", "LIBURING_2.0") ||
                        weir_symbol_next("io_uring_submit", "LIBURING_2.4")
                    ? 1
                    : -1;
    if (known < 0)
        weir_process.image->bypasses |= WEIR_BYPASS_URING;
    return known > 0;
}

bool weir_ring_begin(struct weir_ring *event)
{
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return false;
    bool followed = is_known_library() && event->ring && event->ring->completions.tail;
    if (followed && event->leaves) {
        weir_watch_close(thread, event->ring);
        followed = false;
    } else if (followed) {
        weir_call_begin(&event->call, &thread->system, NULL);
        event->for_files = weir_watch_before(thread, event);
    }
    weir_thread_leave(thread);
    return followed;
}

void weir_ring_entered(struct weir_ring *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    event->for_files |= weir_watch_after(thread, event);
    weir_exchange_leave(thread, &event->call, event->for_files);
}

bool weir_ring_setup_begin(struct weir_ring_setup *event)
{
    (void)event;
    return !setting_up && (setting_up = true);
}

/* An earlier ring at this address may have gone without a word. */
void weir_ring_made(struct weir_ring_setup *event, intptr_t result)
{
    setting_up = false;
    struct weir_thread *thread = result < 0 ? NULL : weir_thread_enter(event);
    if (!thread)
        return;
    if (is_known_library()) {
        weir_watch_forget(event->ring);
        weir_slots_clear(weir_ring_key(event->ring));
    }
    weir_thread_leave(thread);
}

void weir_ring_note_raw(void)
{
    if (!setting_up)
        weir_process.image->bypasses |= WEIR_BYPASS_URING;
}
