/* Reads the meaning of io_uring's submission entries, and follows registered files. */
#include "layers/async/uring.h"

#include "runtime/table.h"

static uint64_t slot_key(const struct weir_uring *ring, uint32_t slot)
{
    return weir_hash_word((uintptr_t)ring->completions.tail) + slot;
}

static void set_slot(const struct weir_uring *ring, uint32_t slot, struct weir_name *name)
{
    uint64_t key = slot_key(ring, slot);
    struct weir_name **held = name ? weir_handle_get(WEIR_HANDLE_RING_FILE, key, sizeof(void *))
                                   : weir_handle_find(WEIR_HANDLE_RING_FILE, key);
    if (held)
        *held = name;
}

void weir_ring_registered(struct weir_ring *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    /* A registration gives 0, and an update the number of slots that it changed. */
    unsigned count = result > 0 ? (unsigned)result : result == 0 ? event->count : 0;
    for (unsigned i = 0; i < count; i++) {
        struct weir_name *name;
        if (event->files[i] != WEIR_URING_FILE_KEPT)
            set_slot(event->ring, event->first + i,
                     weir_descriptor_get(thread, event->files[i], &name) ? name : NULL);
    }
    weir_thread_leave(thread);
}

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
        return entry->other_file ? WEIR_ACTION_OTHER : WEIR_ACTION_OPEN;
    default:
        return WEIR_ACTION_OTHER;
    }
}

/* A file that was opened straight into a slot never had a descriptor to learn its name from. */
static struct weir_name *aim(struct weir_thread *thread, const struct weir_uring *ring, bool fixed,
                             int fd, enum weir_action action, int64_t *offset)
{
    if (!fixed || action >= WEIR_ACTION_OPEN)
        return weir_request_aim(thread, fd, action, offset);
    struct weir_name **held = weir_handle_find(WEIR_HANDLE_RING_FILE, slot_key(ring, (uint32_t)fd));
    if (held && *held)
        return *held;
    weir_process.image->bypasses |= WEIR_BYPASS_URING;
    return NULL;
}

struct weir_request weir_ring_describe(struct weir_thread *thread, const struct weir_uring *ring,
                                       const struct weir_uring_submission *entry)
{
    int operation = entry->operation;
    bool vector = operation == WEIR_URING_READV || operation == WEIR_URING_WRITEV ||
                  operation == WEIR_URING_READV_FIXED || operation == WEIR_URING_WRITEV_FIXED;
    struct weir_request request = {.offset = entry->offset, .action = action_of(entry)};
    request.name = aim(thread, ring, entry->flags & WEIR_URING_FIXED_FILE, entry->fd,
                       request.action, &request.offset);
    if (request.action < WEIR_ACTION_FSYNC && !vector) {
        request.most = entry->length;
        request.addresses = operation == WEIR_URING_SPLICE ? 0 : entry->address;
    } else if (vector || request.action == WEIR_ACTION_OPEN) {
        request.most = UINT64_MAX;
    }
    if (operation == WEIR_URING_SPLICE) {
        request.source_offset = (int64_t)entry->address;
        request.source = aim(thread, ring, entry->operation_flags & WEIR_URING_FIXED_SOURCE,
                             entry->other_file, WEIR_ACTION_READ, &request.source_offset);
    } else if (operation == WEIR_URING_CLOSE && !entry->other_file) {
        weir_descriptor_forget(thread, entry->fd);
    } else if (operation == WEIR_URING_CLOSE || operation == WEIR_URING_OPENAT ||
               operation == WEIR_URING_OPENAT2) {
        set_slot(ring, (uint32_t)entry->other_file - 1, NULL);
    }
    return request;
}
