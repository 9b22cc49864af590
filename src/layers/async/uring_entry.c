/* Reads the meaning of io_uring's submission entries. */
#include "layers/async/uring.h"

static enum weir_action action_of(const struct weir_uring_submission *entry)
{
    switch (entry->operation) {
    case WEIR_URING_READ:
    case WEIR_URING_READV:
    case WEIR_URING_READ_FIXED:
    case WEIR_URING_READV_FIXED:
        return WEIR_ACTION_READ;
    case WEIR_URING_WRITE:
    case WEIR_URING_WRITEV:
    case WEIR_URING_WRITE_FIXED:
    case WEIR_URING_WRITEV_FIXED:
    case WEIR_URING_SPLICE:
        return WEIR_ACTION_WRITE;
    case WEIR_URING_FSYNC:
        return entry->operation_flags & WEIR_URING_DATA_ONLY ? WEIR_ACTION_FDSYNC
                                                             : WEIR_ACTION_FSYNC;
    case WEIR_URING_SYNC_FILE_RANGE:
        return WEIR_ACTION_FDSYNC;
    case WEIR_URING_OPENAT:
    case WEIR_URING_OPENAT2:
        return WEIR_ACTION_OPEN;
    default:
        return WEIR_ACTION_OTHER;
    }
}

static void aim(struct weir_thread *thread, const struct weir_uring *ring, bool fixed,
                enum weir_action action, unsigned flags, struct weir_side *side)
{
    if (!fixed || action >= WEIR_ACTION_OPEN) {
        weir_side_aim(thread, action, flags, side);
        return;
    }
    side->name = weir_slot_name(weir_ring_key(ring), (uint32_t)side->fd);
    side->fd = -1;
    if (!side->name)
        weir_process.image->bypasses |= WEIR_BYPASS_URING;
}

struct weir_request weir_ring_describe(struct weir_thread *thread, const struct weir_uring *ring,
                                       const struct weir_uring_submission *entry)
{
    int operation = entry->operation;
    bool splice = operation == WEIR_URING_SPLICE;
    bool vector = operation == WEIR_URING_READV || operation == WEIR_URING_WRITEV ||
                  operation == WEIR_URING_READV_FIXED || operation == WEIR_URING_WRITEV_FIXED;
    struct weir_request request = {.target = {.offset = entry->offset, .fd = entry->fd},
                                   .action = action_of(entry),
                                   .silent = entry->flags & WEIR_URING_SILENT_SUCCESS};
    aim(thread, ring, entry->flags & WEIR_URING_FIXED_FILE, request.action,
        splice ? 0 : entry->operation_flags, &request.target);
    if (vector && (request.silent || request.target.cursor)) {
        request.most = weir_request_vector_size(entry->address, entry->length);
    } else if (vector || request.action == WEIR_ACTION_OPEN) {
        request.most = UINT64_MAX;
    } else if (request.action < WEIR_ACTION_FSYNC) {
        request.most = entry->length;
        request.addresses = splice ? 0 : entry->address;
    }
    if (splice) {
        request.source =
            (struct weir_side){.offset = (int64_t)entry->address, .fd = entry->other_file};
        aim(thread, ring, entry->operation_flags & WEIR_URING_FIXED_SOURCE, WEIR_ACTION_READ, 0,
            &request.source);
    } else if (operation == WEIR_URING_CLOSE && !entry->other_file) {
        weir_descriptor_forget(thread, entry->fd);
    } else if (request.action >= WEIR_ACTION_OPEN) {
        weir_slots_expect(thread, weir_ring_key(ring), entry, &request);
    }
    return request;
}
