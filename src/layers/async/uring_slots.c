/* Follows a ring's registered files. A slot that is in doubt is emptied: I/O through it is then
 * reported as unseen, and never charged to the wrong file. */
#include "layers/async/uring.h"

#include "layers/async/readable.h"
#include "runtime/paths.h"
#include "runtime/table.h"

/* The kernel's limit on a ring's registered files. */
enum { MOST_SLOTS = 1 << 20 };

struct slot {
    struct weir_name *name;
    uint64_t era; /* the name holds only while this is the ring's */
};

static uint64_t *era_of(uint64_t ring)
{
    return weir_handle_get(WEIR_HANDLE_RING_FILE, weir_hash_word(ring) - 1, sizeof(uint64_t));
}

static void set_slot(uint64_t ring, uint32_t number, struct weir_name *name)
{
    uint64_t key = weir_hash_word(ring) + number, *era = era_of(ring);
    struct slot *slot = name ? weir_handle_get(WEIR_HANDLE_RING_FILE, key, sizeof *slot)
                             : weir_handle_find(WEIR_HANDLE_RING_FILE, key);
    if (slot && era)
        *slot = (struct slot){name, *era};
}

struct weir_name *weir_slot_name(uint64_t ring, uint32_t number)
{
    struct slot *slot = weir_handle_find(WEIR_HANDLE_RING_FILE, weir_hash_word(ring) + number);
    uint64_t *era = slot ? era_of(ring) : NULL;
    return era && slot->era == *era ? slot->name : NULL;
}

void weir_slots_clear(uint64_t ring)
{
    uint64_t *era = era_of(ring);
    if (era)
        ++*era;
}

static void set_slots(struct weir_thread *thread, uint64_t ring, uint32_t first, const int *files,
                      uint32_t count)
{
    struct weir_name *name;
    for (uint32_t i = 0; i < count; i++)
        if (files[i] != WEIR_URING_FILE_KEPT)
            set_slot(ring, first + i, weir_descriptor_get(thread, files[i], &name) ? name : NULL);
}

void weir_ring_registered(struct weir_ring *event, intptr_t result)
{
    struct weir_thread *thread = weir_call_end(&event->call);
    if (!thread)
        return;
    uint64_t ring = weir_ring_key(event->ring);
    if (result >= 0 && event->replaces)
        weir_slots_clear(ring);
    /* An update gives the number of slots that it changed. With no array, all are left empty. */
    if (result >= 0 && event->files)
        set_slots(thread, ring, event->first, event->files,
                  event->replaces ? event->count : (uint32_t)result);
    weir_thread_leave(thread);
}

/* Such a file never has a descriptor, so its path must tell what it is. The stat also shows that
 * the path can be read. */
static struct weir_name *name_to_open(struct weir_thread *thread, int at, const char *path)
{
    struct stat info = {.st_mode = S_IFREG};
    long error = path ? weir_syscall(SYS_newfstatat, at, path, &info, 0) : -EFAULT;
    if ((error && error != -ENOENT) || !*path || S_ISDIR(info.st_mode))
        return NULL;
    if (S_ISREG(info.st_mode) || S_ISBLK(info.st_mode))
        return weir_path_name(thread, at, path);
    return S_ISCHR(info.st_mode) ? weir_names.devices : weir_names.pipes;
}

void weir_slots_expect(struct weir_thread *thread, uint64_t ring,
                       const struct weir_uring_submission *entry, struct weir_request *request)
{
    uint32_t slot = (uint32_t)entry->other_file;
    if (entry->operation == WEIR_URING_CLOSE && slot) {
        set_slot(ring, slot - 1, NULL);
    } else if (request->action == WEIR_ACTION_OPEN && slot) {
        request->slot = slot;
        request->target.name = name_to_open(thread, entry->fd, (const char *)entry->address);
        if (slot != WEIR_URING_ANY_SLOT) {
            request->most = 0;
            set_slot(ring, slot - 1, request->target.name);
        }
    } else if (entry->operation == WEIR_URING_FILES_UPDATE) {
        const int *files = (const int *)entry->address;
        uint32_t first = (uint32_t)entry->offset;
        uintptr_t known = 0;
        request->most = entry->length;
        /* Slots that the kernel chooses were empty, and stay so here. */
        if (first >= MOST_SLOTS || entry->length > MOST_SLOTS ||
            !weir_is_readable(files, entry->length * sizeof *files, &known))
            return;
        request->slot = first + 1;
        set_slots(thread, ring, first, files, entry->length);
    }
}

void weir_slots_confirm(uint64_t ring, const struct weir_request *request, int32_t result)
{
    if (request->slot == WEIR_URING_ANY_SLOT) {
        if (result >= 0)
            set_slot(ring, (uint32_t)result, request->target.name);
    } else if (request->action == WEIR_ACTION_OPEN) {
        if (result < 0 && weir_slot_name(ring, request->slot - 1) == request->target.name)
            set_slot(ring, request->slot - 1, NULL);
    } else {
        for (uint32_t i = result > 0 ? (uint32_t)result : 0; i < request->most; i++)
            set_slot(ring, request->slot - 1 + i, NULL);
    }
}
