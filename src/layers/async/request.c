/* Works out which file and offset a request goes to, and counts it. */
#include "layers/async/request.h"

#include "layers/async/readable.h"
#include "runtime/table.h"

#include <limits.h>

/* The kernel moves less than this in one request. */
#define LARGEST_TRANSFER ((uint64_t)INT_MAX)

static bool is_file(const struct weir_name *name)
{
    return name && !weir_name_is(name, WEIR_NAME_NOT_A_FILE);
}

bool weir_request_is_for_file(const struct weir_request *request)
{
    return is_file(request->target.name) || is_file(request->source.name) ||
           (request->action == WEIR_ACTION_OPEN && !request->slot);
}

void weir_side_aim(struct weir_thread *thread, enum weir_action action, unsigned flags,
                   struct weir_side *side)
{
    struct weir_name *name;
    struct weir_descriptor *descriptor =
        action < WEIR_ACTION_OPEN ? weir_descriptor_get(thread, side->fd, &name) : NULL;
    side->name = descriptor ? name : NULL;
    if (!is_file(side->name) || action >= WEIR_ACTION_FSYNC)
        return;
    if (weir_is_tracing() && thread->shared.file)
        weir_shared_note_access(&thread->shared, name, side->offset);
    bool appends = action == WEIR_ACTION_WRITE && (descriptor->append || flags & RWF_APPEND);
    if (side->offset < 0)
        weir_descriptor_share(descriptor);
    else if (!appends)
        return;
    side->offset = appends ? weir_posix_appended_at(side->fd, 0)
                           : weir_syscall(SYS_lseek, side->fd, 0, SEEK_CUR);
    /* A folded name stands for many files, so only the descriptor tells their ends apart. */
    bool by_name = appends && !weir_name_is(name, WEIR_NAME_FOLDED);
    uint64_t key = weir_hash_word((uintptr_t)name) + (by_name ? 0 : (uint64_t)side->fd + 1);
    side->cursor = weir_handle_get(WEIR_HANDLE_REQUESTS, key, sizeof *side->cursor);
}

void weir_side_reserve(struct weir_side *side, enum weir_action action, uint64_t size)
{
    struct weir_cursor *cursor = side->cursor;
    if (!cursor)
        return;
    int64_t end = __atomic_load_n(&cursor->end, __ATOMIC_RELAXED);
    if (__atomic_fetch_add(&cursor->outstanding, 1, __ATOMIC_RELAXED) && end > side->offset) {
        int64_t limit = action == WEIR_ACTION_READ ? weir_posix_appended_at(side->fd, 0) : end;
        side->offset = end < limit ? end : limit;
    }
    uint64_t moved = size <= LARGEST_TRANSFER ? size : 0;
    __atomic_store_n(&cursor->end, (int64_t)((uint64_t)side->offset + moved), __ATOMIC_RELAXED);
}

void weir_side_release(const struct weir_side *side)
{
    if (side->cursor)
        __atomic_sub_fetch(&side->cursor->outstanding, 1, __ATOMIC_RELAXED);
}

uint64_t weir_request_vector_size(uint64_t address, uint64_t count)
{
    const struct iovec *vector = (void *)address;
    uintptr_t known = 0;
    uint64_t size = 0;
    if (count > IOV_MAX || !weir_is_readable(vector, count * sizeof *vector, &known))
        return UINT64_MAX;
    for (uint64_t i = 0; i < count; i++)
        if (__builtin_add_overflow(size, vector[i].iov_len, &size))
            return UINT64_MAX;
    return size;
}

bool weir_request_is_doomed(const struct weir_thread *thread, const struct weir_request *request)
{
    const struct weir_side *side = &request->target;
    if (request->action >= WEIR_ACTION_OPEN || side->fd < 0)
        return false;
    if (!side->name)
        return true;
    /* The descriptor may have been closed since, which tells nothing. */
    long flags = weir_descriptor_peek_name(thread, side->fd) == side->name
                     ? weir_syscall(SYS_fcntl, side->fd, F_GETFL)
                     : -1;
    return flags >= 0 && request->action < WEIR_ACTION_FSYNC &&
           (flags & O_ACCMODE) == (request->action == WEIR_ACTION_READ ? O_WRONLY : O_RDONLY);
}

static void count_side(struct weir_thread *thread, const struct weir_request *request,
                       const struct weir_side *side, const struct weir_call *call,
                       struct weir_access access)
{
    if (!side->name)
        return;
    access.offset = side->offset > 0 ? side->offset : 0;
    weir_posix_count_background(thread, side->name, call, &access);
    thread->kernel_excess[access.direction] -= request->metered ? 0 : access.size;
}

static void count(struct weir_thread *thread, const struct weir_request *request, int64_t result,
                  uint64_t now)
{
    if (request->until && request->until < now)
        now = request->until > request->start ? request->until : request->start;
    struct weir_call call = {
        .id = request->call, .start = request->start < now ? request->start : now, .end = now};
    struct weir_name *name = request->target.name;
    if (request->action == WEIR_ACTION_OPEN) {
        name = request->slot ? name : weir_descriptor_name(thread, (int)result);
        if (is_file(name))
            weir_posix_count_open(thread, name, CELL_POSIX_OPENS, &call);
    } else if (request->action < WEIR_ACTION_FSYNC) {
        count_side(thread, request, &request->source, &call,
                   (struct weir_access){WEIR_READ, 0, result, 0});
        count_side(thread, request, &request->target, &call,
                   (struct weir_access){request->action, 0, result, request->addresses});
    } else if (is_file(name)) {
        int slot = request->action == WEIR_ACTION_FSYNC ? CELL_POSIX_FSYNCS : CELL_POSIX_FDSYNCS;
        weir_posix_count_sync(thread, name, slot, &call);
    }
}

struct weir_enclosure weir_enclosure_of(const struct weir_thread *thread)
{
    struct weir_enclosure enclosure = {.mpi_call = thread->mpi.call,
                                       .in_library = thread->in_library};
    memcpy(enclosure.links, thread->links, sizeof enclosure.links);
    return enclosure;
}

/* The links may be those of another thread, whose cells only it may update. */
static void enclose(struct weir_thread *thread, const struct weir_enclosure *enclosure)
{
    for (int level = 0; level < WEIR_LEVELS; level++) {
        struct weir_cell *link = enclosure->links[level];
        thread->links[level] = link && link->owner != thread
                                   ? weir_cell_of(thread, link->name, link->block.module)
                                   : link;
    }
    thread->mpi.call = enclosure->mpi_call;
    thread->in_library = enclosure->in_library;
}

/* A request belongs to the calls that submitted it, not to those that happen to see its result. */
void weir_request_count(struct weir_thread *thread, const struct weir_request *request,
                        int64_t result, uint64_t now)
{
    if (result < 0)
        return;
    struct weir_enclosure present = weir_enclosure_of(thread);
    enclose(thread, &request->enclosure);
    count(thread, request, result, now);
    enclose(thread, &present);
}
