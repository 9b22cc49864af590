/* Keeps outstanding requests in buckets of reusable slots. Slots are claimed and never unlinked, so
 * any thread or signal handler may complete what another submitted, with no lock. */
#include "layers/async/request.h"

#include "runtime/table.h"

#include <errno.h>

enum { BUCKETS = 512, MOST_IN_A_BUCKET = 4096 };
enum { FREE, CLAIMED, OUTSTANDING };
enum { UNASKED, VIABLE, DOOMED };

struct slot {
    struct weir_block block;
    struct slot *next;
    int state, prospect;
    uint64_t key;
    struct weir_request request;
};

static uint64_t key_of(uint64_t queue, uint64_t tag)
{
    return weir_hash_word(weir_hash_word(queue) + tag);
}

static struct slot *claim(struct slot **bucket)
{
    int length = 0;
    struct slot *slot = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    for (; slot; slot = slot->next, length++)
        if (slot->state == FREE && __sync_bool_compare_and_swap(&slot->state, FREE, CLAIMED))
            return slot;
    if (length >= MOST_IN_A_BUCKET || !(slot = weir_spool_take(sizeof *slot, WEIR_NEED_TOTALS)))
        return NULL;
    slot->state = CLAIMED;
    do
        slot->next = __atomic_load_n(bucket, __ATOMIC_RELAXED);
    while (!__sync_bool_compare_and_swap(bucket, slot->next, slot));
    return slot;
}

bool weir_request_submit(struct weir_thread *thread, uint64_t queue, uint64_t tag,
                         struct weir_request *request)
{
    uint64_t key = key_of(queue, tag);
    struct slot **bucket = weir_handle_get(WEIR_HANDLE_REQUESTS, key % BUCKETS, sizeof(void *));
    struct slot *slot = bucket ? claim(bucket) : NULL;
    if (slot) {
        weir_side_reserve(&request->target, request->action, request->most);
        weir_side_reserve(&request->source, WEIR_ACTION_READ, request->most);
        slot->key = key;
        slot->prospect = UNASKED;
        slot->request = *request;
        slot->request.enclosure = weir_enclosure_of(thread);
        __atomic_store_n(&slot->state, OUTSTANDING, __ATOMIC_RELEASE);
    }
    thread->open_requests += weir_request_is_for_file(request);
    return weir_request_is_for_file(request);
}

/* The next outstanding request with this key; the first, if `after` is NULL. */
static struct slot *next_with(uint64_t key, const struct slot *after)
{
    struct slot *const *link =
        after ? &after->next : weir_handle_find(WEIR_HANDLE_REQUESTS, key % BUCKETS);
    struct slot *slot = link ? __atomic_load_n(link, __ATOMIC_ACQUIRE) : NULL;
    while (slot &&
           (__atomic_load_n(&slot->state, __ATOMIC_ACQUIRE) != OUTSTANDING || slot->key != key))
        slot = slot->next;
    return slot;
}

void weir_request_time_until(uint64_t queue, uint64_t tag, uint64_t until)
{
    struct slot *slot = next_with(key_of(queue, tag), NULL);
    if (slot)
        __atomic_store_n(&slot->request.until, until, __ATOMIC_RELAXED);
}

/* Fails if another thread was first, even if the slot has been filled again since. */
static bool vacate(struct weir_thread *thread, struct slot *slot, uint64_t key,
                   struct weir_request *request)
{
    if (!__sync_bool_compare_and_swap(&slot->state, OUTSTANDING, CLAIMED))
        return false;
    bool same = slot->key == key;
    *request = slot->request;
    __atomic_store_n(&slot->state, same ? FREE : OUTSTANDING, __ATOMIC_RELEASE);
    if (same) {
        weir_side_release(&request->target);
        weir_side_release(&request->source);
        thread->open_requests -= weir_request_is_for_file(request);
    }
    return same;
}

/* How well a result suits a request. Only equal tags bring us here, so others never pay for the
 * question to the kernel. */
static int fit(const struct weir_thread *thread, struct slot *slot, int64_t result)
{
    const struct weir_request *request = &slot->request;
    if (slot->prospect == UNASKED)
        slot->prospect = weir_request_is_doomed(thread, request) ? DOOMED : VIABLE;
    if (result == -ETIME)
        return request->action == WEIR_ACTION_OTHER;
    if (result == -ENOENT || result == -EEXIST || result == -EACCES || result == -ENOTDIR)
        return request->action >= WEIR_ACTION_OPEN;
    if (result < 0)
        return slot->prospect == DOOMED;
    if (slot->prospect == DOOMED || (request->silent && request->most == (uint64_t)result))
        return -1;
    /* A short transfer is likelier to be one that always reports. */
    return 2 * ((request->most == (uint64_t)result) + (request->most >= (uint64_t)result)) +
           !request->silent;
}

bool weir_request_take(struct weir_thread *thread, uint64_t queue, uint64_t tag, int64_t result,
                       struct weir_request *request)
{
    uint64_t key = key_of(queue, tag);
    for (struct slot *best; (best = next_with(key, NULL));) {
        for (struct slot *slot = best; (slot = next_with(key, slot));) {
            int lead = fit(thread, slot, result) - fit(thread, best, result);
            if (lead ? lead > 0 : slot->request.start < best->request.start)
                best = slot;
        }
        if (vacate(thread, best, key, request))
            return true;
    }
    return false;
}

bool weir_request_withdraw(struct weir_thread *thread, uint64_t queue, uint64_t tag, uint64_t start,
                           struct weir_request *request)
{
    uint64_t key = key_of(queue, tag);
    for (struct slot *slot = NULL; (slot = next_with(key, slot));)
        if (slot->request.start == start)
            return vacate(thread, slot, key, request);
    return false;
}

bool weir_request_complete(struct weir_thread *thread, uint64_t queue, uint64_t tag, int64_t result,
                           uint64_t now)
{
    struct weir_request request;
    if (!weir_request_take(thread, queue, tag, result, &request))
        return false;
    weir_request_count(thread, &request, result, now);
    return weir_request_is_for_file(&request);
}
