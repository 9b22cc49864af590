/* Counts puts, gets and atomic operations at their origin, in the direction that the data moves. */
#include "layers/shmem/shmem.h"
#include "runtime/peers.h"
#include "runtime/table.h"

/* PEs come in small pages, so that a site that goes round its neighbours seldom searches, and
 * memory still grows with the peers that are used. */
enum { PAGE_PES = 16 };

struct weir_pe_page {
    unsigned number;
    struct weir_name *names[PAGE_PES][2];
};

/* Returns the name of the pair, or NULL. */
WEIR_INLINE struct weir_name *count_peer(struct weir_thread *thread,
                                         const struct weir_access *event,
                                         enum weir_direction direction, int64_t bytes)
{
    unsigned pe = (unsigned)event->pe, number = pe / PAGE_PES;
    struct weir_pe_page *page = event->call.site->pes;
    if (weir_unlikely(!page || page->number != number)) {
        if (!(page = weir_handle_get(WEIR_HANDLE_SHMEM_PES, number, sizeof *page))) {
            weir_thread_lose_call();
            return NULL;
        }
        page->number = number;
        event->call.site->pes = page;
    }
    /* Threads that race here store the same values. */
    struct weir_name **place = &page->names[pe % PAGE_PES][direction];
    struct weir_name *name = __atomic_load_n(place, __ATOMIC_ACQUIRE);
    if (weir_unlikely(!name)) {
        int self = weir_process.image->rank;
        name = direction == WEIR_WRITE ? weir_peer_name(thread, self, event->pe)
                                       : weir_peer_name(thread, event->pe, self);
        __atomic_store_n(place, name, __ATOMIC_RELEASE);
    }
    weir_peer_count(thread, name, bytes);
    return name;
}

bool weir_access_begin(struct weir_access *event)
{
    return weir_guard_begin(&event->call);
}

void weir_shmem_accessed(struct weir_access *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_guard_end(&event->call);
    if (weir_unlikely(!thread))
        return;
    struct weir_moved moved = {0};
    if (weir_likely(!weir_process.paused)) {
        int64_t bytes = (int64_t)(event->count * event->width);
        moved = (struct weir_moved){NULL, bytes * event->gives, bytes * event->takes};
        weir_site_count_bytes(event->call.site->cell, moved.sent, moved.received);
        if (event->takes)
            moved.with = count_peer(thread, event, WEIR_READ, bytes);
        if (event->gives)
            moved.with = count_peer(thread, event, WEIR_WRITE, moved.sent);
    }
    weir_guard_leave_having(thread, &event->call, WEIR_WORK_MESSAGES, moved);
}
