/* Requests with IOSQE_CQE_SKIP_SUCCESS. Nothing tells when one has succeeded, so it stays
 * outstanding, open to a report of failure, until many more have followed or its ring ends. */
#include "layers/async/uring.h"

#include "runtime/spool.h"

enum { KEPT = 1024 };

struct weir_silent {
    struct weir_block block;
    struct note {
        uint64_t tag, start;
        uint8_t flags;
    } notes[KEPT];
};

static void settle_oldest(struct weir_thread *thread, struct weir_silence *silence, uint64_t queue)
{
    const struct note *note = &silence->latest->notes[silence->settled++ % KEPT];
    struct weir_request request;
    /* One on a pipe may be waiting still, and an open's descriptor is never told. */
    if (note->flags & WEIR_URING_SILENT_SUCCESS &&
        weir_request_withdraw(thread, queue, note->tag, note->start, &request) &&
        weir_request_is_for_file(&request) && request.most <= INT32_MAX)
        weir_request_count(thread, &request, (int64_t)request.most, request.start);
}

void weir_silence_add(struct weir_thread *thread, struct weir_silence *silence, uint64_t queue,
                      uint64_t tag, uint64_t start, unsigned flags)
{
    if (!(flags & WEIR_URING_SILENT_SUCCESS) && !silence->in_chain)
        return;
    silence->in_chain = flags & (WEIR_URING_LINK | WEIR_URING_HARD_LINK);
    if (!silence->latest &&
        !(silence->latest = weir_spool_take(sizeof *silence->latest, WEIR_NEED_TOTALS)))
        return;
    if (silence->count - silence->settled == KEPT)
        settle_oldest(thread, silence, queue);
    silence->latest->notes[silence->count % KEPT] = (struct note){tag, start, (uint8_t)flags};
    __atomic_add_fetch(&silence->count, 1, __ATOMIC_RELEASE);
}

/* When a silent request fails, the kernel cancels the rest of its chain and reports none of it. */
void weir_silence_break(struct weir_thread *thread, const struct weir_silence *silence,
                        uint64_t queue, uint64_t start)
{
    uint32_t at = silence->settled, end = __atomic_load_n(&silence->count, __ATOMIC_ACQUIRE);
    while (at != end && silence->latest->notes[at % KEPT].start != start)
        at++;
    if (at == end || silence->latest->notes[at % KEPT].flags & WEIR_URING_HARD_LINK)
        return;
    while (silence->latest->notes[at % KEPT].flags & (WEIR_URING_LINK | WEIR_URING_HARD_LINK) &&
           ++at != end) {
        const struct note *note = &silence->latest->notes[at % KEPT];
        struct weir_request request;
        /* A chain ends with its batch, within which starts are a tick apart. */
        if (note->start != ++start)
            return;
        weir_request_withdraw(thread, queue, note->tag, note->start, &request);
    }
}

void weir_silence_settle(struct weir_thread *thread, struct weir_silence *silence, uint64_t queue)
{
    for (uint32_t left = silence->count - silence->settled; left > 0 && left <= KEPT; left--)
        settle_oldest(thread, silence, queue);
}
