/* Counts requests made with io_submit. The kernel copies a control block, so one may serve several
 * requests at once, and may be gone by the time that its result comes. */
#include "layers/async/aio.h"

#include "base/hash.h"
#include "layers/async/readable.h"
#include "layers/posix/raw.h"

#include <linux/aio_abi.h>
#include <sys/syscall.h>

/* More than the kernel lets a context hold by default. */
enum { MOST_AT_ONCE = 1 << 16 };

static uint64_t tag_of(uint64_t block, uint64_t data)
{
    return weir_hash_word(block) + data;
}

static enum weir_action action_of(const struct iocb *block)
{
    static const uint8_t actions[] = {
        [IOCB_CMD_PREAD] = WEIR_ACTION_READ,   [IOCB_CMD_PWRITE] = WEIR_ACTION_WRITE,
        [IOCB_CMD_FSYNC] = WEIR_ACTION_FSYNC,  [IOCB_CMD_FDSYNC] = WEIR_ACTION_FDSYNC,
        [4 ... 6] = WEIR_ACTION_OTHER,         [IOCB_CMD_PREADV] = WEIR_ACTION_READ,
        [IOCB_CMD_PWRITEV] = WEIR_ACTION_WRITE};
    return block->aio_lio_opcode < sizeof actions ? actions[block->aio_lio_opcode]
                                                  : WEIR_ACTION_OTHER;
}

/* The blocks of an io_submit call, as far as they can be read. */
static long count_blocks(const struct weir_raw *event)
{
    struct iocb *const *blocks = (void *)event->third;
    long count = 0;
    uintptr_t list_page = 0;
    for (uintptr_t block_page = 0; count < event->second && count < MOST_AT_ONCE; count++) {
        if (!weir_is_readable((void *)(event->third + count * sizeof(void *)), sizeof(void *),
                              &list_page))
            break;
        block_page = block_page ? block_page : list_page;
        if (!weir_is_readable(blocks[count], sizeof **blocks, &block_page))
            break;
    }
    return count;
}

static bool submit(struct weir_thread *thread, const struct weir_raw *event, long index)
{
    const struct iocb *block = ((struct iocb *const *)event->third)[index];
    bool vector = block->aio_lio_opcode >= IOCB_CMD_PREADV;
    struct weir_request request = {.target.offset = block->aio_offset > 0 ? block->aio_offset : 0,
                                   .target.fd = (int)block->aio_fildes,
                                   .most = vector ? UINT64_MAX : block->aio_nbytes,
                                   .addresses = vector ? 0 : block->aio_buf,
                                   .start = event->call.start + (uint64_t)index,
                                   .call = event->call.id,
                                   .action = action_of(block)};
    weir_side_aim(thread, request.action, (unsigned)block->aio_rw_flags, &request.target);
    if (vector && request.target.cursor)
        request.most = weir_request_vector_size(block->aio_buf, block->aio_nbytes);
    return weir_request_submit(thread, (uint64_t)event->first,
                               tag_of((uintptr_t)block, block->aio_data), &request);
}

bool weir_kernel_aio_begin(struct weir_raw *event)
{
    struct weir_thread *thread = weir_exchange_begin(&event->call);
    if (!thread)
        return false;
    event->noted = event->number == SYS_io_submit ? count_blocks(event) : 0;
    for (long i = 0; i < event->noted; i++)
        event->for_files |= submit(thread, event, i);
    weir_thread_leave(thread);
    return true;
}

void weir_kernel_aio_end(struct weir_raw *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    uint64_t queue = (uint64_t)event->first, now = event->call.end;
    for (long refused = result > 0 ? result : 0; refused < event->noted; refused++) {
        const struct iocb *block = ((struct iocb *const *)event->third)[refused];
        struct weir_request request;
        weir_request_withdraw(thread, queue, tag_of((uintptr_t)block, block->aio_data),
                              event->call.start + (uint64_t)refused, &request);
    }
    const struct io_event *ends = (void *)event->fourth;
    for (long i = 0; event->number != SYS_io_submit && i < result; i++)
        event->for_files |= weir_request_complete(thread, queue, tag_of(ends[i].obj, ends[i].data),
                                                  ends[i].res, now);
    weir_exchange_leave(thread, &event->call, event->for_files);
}
