/* Keeps outstanding requests in buckets of reusable slots. Slots are claimed and never unlinked, so
 * any thread or signal handler may complete what another submitted, with no lock. */
#include "layers/async/request.h"

#include "base/syscall.h"
#include "runtime/paths.h"
#include "runtime/table.h"

enum { BUCKETS = 512, MOST_IN_A_BUCKET = 4096 };
enum { FREE, CLAIMED, OUTSTANDING };

struct slot {
    struct weir_block block;
    struct slot *next;
    int state;
    uint64_t key;
    struct weir_request request;
};

static uint64_t key_of(uint64_t queue, uint64_t tag)
{
    return weir_hash_word(weir_hash_word(queue) + tag);
}

static bool is_for_file(const struct weir_request *request)
{
    return request->action == WEIR_ACTION_OPEN ||
           (request->name && !weir_name_is(request->name, WEIR_NAME_NOT_A_FILE)) ||
           (request->source && !weir_name_is(request->source, WEIR_NAME_NOT_A_FILE));
}

struct weir_name *weir_request_aim(struct weir_thread *thread, int fd, enum weir_action action,
                                   int64_t *offset)
{
    struct weir_name *name;
    struct weir_descriptor *descriptor =
        action < WEIR_ACTION_OPEN ? weir_descriptor_get(thread, fd, &name) : NULL;
    if (!descriptor || weir_name_is(name, WEIR_NAME_NOT_A_FILE))
        return descriptor ? name : NULL;
    if (*offset < 0)
        weir_descriptor_share(descriptor);
    if (action == WEIR_ACTION_WRITE && descriptor->append)
        *offset = weir_posix_appended_at(fd, 0);
    else if (*offset < 0)
        *offset = weir_syscall(SYS_lseek, fd, 0, SEEK_CUR);
    return name;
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
                         const struct weir_request *request)
{
    uint64_t key = key_of(queue, tag);
    struct slot **bucket = weir_handle_get(WEIR_HANDLE_REQUESTS, key % BUCKETS, sizeof(void *));
    struct slot *slot = bucket ? claim(bucket) : NULL;
    if (slot) {
        slot->key = key;
        slot->request = *request;
        __atomic_store_n(&slot->state, OUTSTANDING, __ATOMIC_RELEASE);
    }
    thread->open_requests += is_for_file(request);
    return is_for_file(request);
}

static void count_side(struct weir_thread *thread, const struct weir_request *request,
                       struct weir_name *name, const struct weir_call *call,
                       struct weir_access access)
{
    if (!name)
        return;
    access.offset = access.offset > 0 ? access.offset : 0;
    weir_posix_count_background(thread, name, call, &access);
    thread->kernel_excess[access.direction] -= request->metered ? 0 : access.size;
}

static void count_open(struct weir_thread *thread, int fd, const struct weir_call *call)
{
    struct weir_name *name = weir_descriptor_name(thread, fd);
    if (name && !weir_name_is(name, WEIR_NAME_NOT_A_FILE))
        weir_posix_count_open(thread, name, CELL_POSIX_OPENS, call);
}

void weir_request_count(struct weir_thread *thread, const struct weir_request *request,
                        int64_t result, uint64_t now)
{
    struct weir_call call = {.start = request->start < now ? request->start : now, .end = now};
    if (result < 0)
        return;
    if (request->action == WEIR_ACTION_OPEN) {
        count_open(thread, (int)result, &call);
    } else if (request->action < WEIR_ACTION_FSYNC) {
        count_side(thread, request, request->source, &call,
                   (struct weir_access){WEIR_READ, request->source_offset, result, 0});
        count_side(
            thread, request, request->name, &call,
            (struct weir_access){request->action, request->offset, result, request->addresses});
    } else if (is_for_file(request)) {
        int slot = request->action == WEIR_ACTION_FSYNC ? CELL_POSIX_FSYNCS : CELL_POSIX_FDSYNCS;
        weir_posix_count_sync(thread, request->name, slot, &call);
    }
}

/* Among requests with one tag, a result belongs to one that asked for just so much, or failing
 * that for more; and then to the oldest. */
static bool fits_better(const struct weir_request *a, const struct weir_request *b, uint64_t result)
{
    int a_fit = (a->most == result) + (a->most >= result);
    int b_fit = (b->most == result) + (b->most >= result);
    return a_fit != b_fit ? a_fit > b_fit : a->start < b->start;
}

bool weir_request_complete(struct weir_thread *thread, uint64_t queue, uint64_t tag, int64_t result,
                           uint64_t now)
{
    uint64_t key = key_of(queue, tag);
    struct slot **bucket = weir_handle_find(WEIR_HANDLE_REQUESTS, key % BUCKETS), *best;
    do {
        best = NULL;
        for (struct slot *slot = bucket ? __atomic_load_n(bucket, __ATOMIC_ACQUIRE) : NULL; slot;
             slot = slot->next)
            if (__atomic_load_n(&slot->state, __ATOMIC_ACQUIRE) == OUTSTANDING &&
                slot->key == key &&
                (!best || fits_better(&slot->request, &best->request, (uint64_t)result)))
                best = slot;
        if (!best)
            return false;
    } while (!__sync_bool_compare_and_swap(&best->state, OUTSTANDING, CLAIMED));
    struct weir_request request = best->request;
    __atomic_store_n(&best->state, FREE, __ATOMIC_RELEASE);
    thread->open_requests -= is_for_file(&request);
    weir_request_count(thread, &request, result, now);
    return is_for_file(&request);
}
