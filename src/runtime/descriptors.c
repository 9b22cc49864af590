/* Keeps the descriptor table in step with the kernel's. */
#include "runtime/descriptors.h"

#include "base/syscall.h"
#include "runtime/identify.h"
#include "runtime/striping.h"
#include "runtime/table.h"
#include "runtime/workspace.h"

#include <fcntl.h>

enum {
    TRUSTED_AFTER = 32, /* agreements */
    TRUSTED_FOR = 64,   /* calls */
    BURSTS_PER_SECOND = 250000,
};

/* The highest descriptor that was ever given an entry. */
static unsigned highest;

struct weir_descriptor *weir_descriptor_peek_high(const struct weir_thread *thread, int fd)
{
    unsigned number = (unsigned)fd / WEIR_DESCRIPTORS_PER_PAGE;
    struct weir_descriptor_page **page =
        fd < 0 || thread->borrowed ? NULL : weir_handle_find(WEIR_HANDLE_DESCRIPTOR_PAGE, number);
    return page && *page ? &(*page)->entries[fd % WEIR_DESCRIPTORS_PER_PAGE] : NULL;
}

static void add_page(struct weir_thread *thread, int fd)
{
    unsigned number = (unsigned)fd / WEIR_DESCRIPTORS_PER_PAGE;
    struct weir_descriptor_page **place =
        number < WEIR_DIRECT_PAGES
            ? &thread->pages[number]
            : weir_handle_get(WEIR_HANDLE_DESCRIPTOR_PAGE, number, sizeof(void *));
    char *block = weir_spool_take_lines(WEIR_CACHE_LINE + sizeof **place, WEIR_NEED_TOTALS);
    if (!place || !block)
        return;
    unsigned last = (unsigned)fd | (WEIR_DESCRIPTORS_PER_PAGE - 1);
    for (unsigned known = highest; known < last; known = highest)
        __sync_bool_compare_and_swap(&highest, known, last);
    __sync_bool_compare_and_swap(place, NULL, (void *)(block + WEIR_CACHE_LINE));
}

/* The table's entry for a descriptor, or NULL if it can have none. */
static struct weir_descriptor *entry_for(struct weir_thread *thread, int fd)
{
    struct weir_descriptor *descriptor = weir_descriptor_peek(thread, fd);
    if (weir_likely(descriptor) || fd < 0 || thread->borrowed)
        return descriptor;
    add_page(thread, fd);
    return weir_descriptor_peek(thread, fd);
}

static void reset(struct weir_descriptor *descriptor, struct weir_name *name)
{
    memset(descriptor, 0, offsetof(struct weir_descriptor, stream));
    if (descriptor->stream.file)
        descriptor->stream.former = descriptor->stream.file;
    descriptor->stream.file = NULL;
    descriptor->name = name;
}

void weir_descriptor_open(struct weir_thread *thread, int fd, struct weir_name *name, int flags)
{
    struct weir_descriptor *descriptor = entry_for(thread, fd);
    if (weir_unlikely(!descriptor))
        return;
    reset(descriptor, name);
    descriptor->identified = weir_name_is(name, WEIR_NAME_NOT_A_FILE);
    descriptor->append = flags & O_APPEND;
    descriptor->sharing = flags & O_APPEND ? 0 : weir_process.sharing;
}

struct weir_descriptor *weir_descriptor_get(struct weir_thread *thread, int fd,
                                            struct weir_name **name)
{
    struct weir_descriptor *descriptor = entry_for(thread, fd);
    if (!descriptor) {
        if (fd < 0 || !weir_workspace(thread))
            return NULL;
        descriptor = &thread->workspace->spare;
        reset(descriptor, NULL);
    }
    *name = __atomic_load_n(&descriptor->name, __ATOMIC_RELAXED);
    if (*name && descriptor->identified)
        return descriptor;
    if (!*name) {
        long flags = weir_syscall(SYS_fcntl, fd, F_GETFL);
        if (flags < 0)
            return NULL;
        descriptor->append = flags & O_APPEND;
    }
    descriptor->name = *name = weir_identify(thread, fd, *name);
    descriptor->identified = true;
    return descriptor;
}

struct weir_name *weir_descriptor_name(struct weir_thread *thread, int fd)
{
    struct weir_name *name = weir_descriptor_peek_name(thread, fd);
    return name || weir_descriptor_get(thread, fd, &name) ? name : NULL;
}

struct weir_name *weir_descriptor_directory(struct weir_thread *thread, int fd)
{
    struct weir_descriptor *descriptor = entry_for(thread, fd);
    struct weir_name *directory =
        descriptor ? weir_memo_recall(thread, &descriptor->directory) : NULL;
    if (directory)
        return directory;
    directory = weir_path_of_descriptor(thread, fd, true);
    if (!directory)
        return descriptor && descriptor->name ? descriptor->name : weir_names.everything;
    if (descriptor)
        weir_memo_keep(thread, &descriptor->directory, directory);
    return directory;
}

void weir_descriptor_duplicate(struct weir_thread *thread, int fd, int copy)
{
    struct weir_descriptor *original = weir_descriptor_peek(thread, fd);
    struct weir_descriptor *twin = entry_for(thread, copy);
    if (!twin || fd == copy)
        return;
    reset(twin, NULL);
    if (!original)
        return;
    weir_descriptor_share(original);
    original->agreements = 0;
    memcpy(twin, original, offsetof(struct weir_descriptor, stream));
}

void weir_descriptor_forget(const struct weir_thread *thread, int fd)
{
    struct weir_descriptor *descriptor = weir_descriptor_peek(thread, fd);
    if (!descriptor)
        return;
    struct weir_name *name = descriptor->name;
    if (weir_unlikely(name && weir_name_is(name, WEIR_NAME_PROGRESSIVE)))
        weir_striping_read(name, fd);
    reset(descriptor, NULL);
}

void weir_descriptors_forget(const struct weir_thread *thread, unsigned first, unsigned last)
{
    for (unsigned fd = first; fd <= last && fd <= highest; fd++)
        weir_descriptor_forget(thread, (int)fd);
}

void weir_descriptors_recheck_append(const struct weir_thread *thread)
{
    for (int fd = 0; fd <= (int)highest; fd++) {
        struct weir_descriptor *descriptor = weir_descriptor_peek(thread, fd);
        struct weir_name *name = weir_descriptor_peek_name(thread, fd);
        if (!name || weir_name_is(name, WEIR_NAME_NOT_A_FILE) ||
            descriptor->sharing == weir_process.sharing)
            continue;
        long flags = weir_syscall(SYS_fcntl, fd, F_GETFL);
        if (flags >= 0 && descriptor->append != !!(flags & O_APPEND))
            descriptor->append = flags & O_APPEND;
    }
}

/* Asking costs a system call, which matters only between tiny transfers. So in a tight burst
 * through one descriptor, where the tracked position has long been right, it is mostly trusted. */
int64_t weir_descriptor_ask_position(struct weir_descriptor *descriptor, struct weir_name *name,
                                     int fd, int64_t moved, uint64_t now)
{
    uint64_t pause = now - descriptor->last_moved;
    bool burst = name->mover == descriptor &&
                 pause < weir_process.clock.ticks_per_second / BURSTS_PER_SECOND;
    if (descriptor->sharing != weir_process.sharing)
        weir_descriptor_share(descriptor);
    name->mover = descriptor;
    descriptor->last_moved = now;
    unsigned agreements = descriptor->agreements;
    if (burst && agreements >= TRUSTED_AFTER && agreements < TRUSTED_AFTER + TRUSTED_FOR) {
        descriptor->agreements++;
        return descriptor->position;
    }
    long end = weir_syscall(SYS_lseek, fd, 0, SEEK_CUR);
    int64_t offset = end >= moved ? end - moved : descriptor->position;
    agreements = agreements < TRUSTED_AFTER ? agreements + 1 : TRUSTED_AFTER;
    descriptor->agreements = offset == descriptor->position ? (uint16_t)agreements : 0;
    return offset;
}
