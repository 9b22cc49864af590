/* Counts POSIX aio. glibc leaves each result in the control block, so a request is counted at the
 * first call that finds it there. A program need not call aio_return. */
#include "layers/async/aio.h"

#include <errno.h>

enum { QUEUE = 0, UNTIL_SEEN = 0 };

static struct aiocb *block_at(const struct weir_aio *event, int index)
{
    return event->list ? event->list[index] : event->block;
}

static bool collect(struct weir_thread *thread, const struct aiocb *block, uint64_t now)
{
    int error = block ? __atomic_load_n(&block->__error_code, __ATOMIC_ACQUIRE) : EINPROGRESS;
    return error != EINPROGRESS && weir_request_complete(thread, QUEUE, (uintptr_t)block,
                                                         error ? -1 : block->__return_value, now);
}

/* Nothing tells when a request ended, so its time stops when it was last found running. */
static void time_until(const struct aiocb *block, uint64_t until)
{
    if (block && __atomic_load_n(&block->__error_code, __ATOMIC_RELAXED) == EINPROGRESS)
        weir_request_time_until(QUEUE, (uintptr_t)block, until);
}

static enum weir_action action_of(const struct weir_aio *event, const struct aiocb *block)
{
    int operation = event->list ? block->aio_lio_opcode : event->operation;
    if (event->syncs)
        return operation == O_SYNC ? WEIR_ACTION_FSYNC : WEIR_ACTION_FDSYNC;
    return operation == LIO_READ    ? WEIR_ACTION_READ
           : operation == LIO_WRITE ? WEIR_ACTION_WRITE
                                    : WEIR_ACTION_OTHER;
}

static bool waits_for_list(const struct weir_aio *event)
{
    return event->list && event->operation == LIO_WAIT;
}

/* A request is noted before the call, since a notification may come before the call returns. */
static void submit(struct weir_thread *thread, struct weir_aio *event, const struct aiocb *block)
{
    struct weir_request request = {.target.offset = block->aio_offset > 0 ? block->aio_offset : 0,
                                   .target.fd = block->aio_fildes,
                                   .most = block->aio_nbytes,
                                   .addresses = (uintptr_t)block->aio_buf,
                                   .start = event->call.start,
                                   .until = waits_for_list(event) ? UNTIL_SEEN : event->call.start,
                                   .call = event->call.id,
                                   .action = action_of(event, block),
                                   .metered = true};
    if (request.action == WEIR_ACTION_OTHER)
        return;
    /* The block's last request may have ended unasked. If the program has wiped its result, that
     * one stays among those whose end was not seen. */
    if (block->__return_value > 0)
        collect(thread, block, event->call.start);
    else if (weir_request_complete(thread, QUEUE, (uintptr_t)block, -1, event->call.start))
        thread->open_requests++;
    event->last = (uintptr_t)block;
    weir_side_aim(thread, request.action, 0, &request.target);
    event->for_files |= weir_request_submit(thread, QUEUE, (uintptr_t)block, &request);
}

bool weir_aio_begin(struct weir_aio *event)
{
    struct weir_thread *thread = weir_exchange_begin(&event->call);
    if (!thread)
        return false;
    for (int i = 0; i < event->count; i++) {
        if (!event->submits)
            time_until(block_at(event, i), UNTIL_SEEN);
        else if (block_at(event, i))
            submit(thread, event, block_at(event, i));
    }
    weir_thread_leave(thread);
    return true;
}

/* Once a request is under way its block may be freed by whoever is notified, so it is read again
 * only if the call failed or waited. */
void weir_aio_submitted(struct weir_aio *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    bool refused = result < 0 && (!event->list || errno == EINVAL);
    for (int i = 0; i < event->count; i++) {
        if (refused)
            weir_request_complete(thread, QUEUE, (uintptr_t)block_at(event, i), -1,
                                  event->call.end);
        else if (waits_for_list(event))
            collect(thread, block_at(event, i), event->call.end);
    }
    weir_request_time_until(QUEUE, event->last, event->call.end);
    weir_exchange_leave(thread, &event->call, event->for_files);
}

void weir_aio_waited(struct weir_aio *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    for (int i = 0; i < event->count; i++) {
        time_until(block_at(event, i), event->call.end);
        event->for_files |= collect(thread, block_at(event, i), event->call.end);
    }
    weir_exchange_leave(thread, &event->call, event->for_files);
}

void weir_aio_asked(struct weir_aio *event, intptr_t result)
{
    (void)result;
    struct weir_thread *thread = weir_thread_enter(event);
    if (!thread)
        return;
    time_until(event->block, thread->now = weir_now());
    collect(thread, event->block, thread->now);
    weir_thread_leave(thread);
}
