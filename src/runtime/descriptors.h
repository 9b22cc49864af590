/* What each descriptor leads to. One that no wrapper saw opened is looked up on first use.
 *
 * A position is tracked here only while nothing else can move it. Once the open file is shared, by
 * a duplicate, a stream or a process, or is in append mode, the kernel is asked. */
#pragma once

#include "runtime/cell.h"
#include "runtime/paths.h"

#include <stdio.h>

#pragma GCC visibility push(hidden)

/* The stdio layer's view of the stream on a descriptor. */
struct weir_stream {
    FILE *file;
    struct weir_thread *owner; /* NULL once a second thread has used it */
    struct weir_cell *cell;
    struct weir_name *name;
    char *marks[WEIR_DIRECTIONS]; /* where the buffer's cursors were left; NULL if not known */
    int64_t position;
    uint16_t margin;               /* room that a call of unknown size is likely to fit in */
    bool guessed[WEIR_DIRECTIONS]; /* some call's bytes could only be estimated */
    uint32_t sharing;              /* as in the descriptor, for `position` */
    FILE *former; /* the stream that `marks` are of, once the descriptor was replaced under it */
};

struct weir_descriptor {
    struct weir_name *name;   /* NULL if nothing is known */
    struct weir_cell *cell;   /* the POSIX cell of the thread that may take the hot path */
    struct weir_cell *holder; /* that of the last thread to move the position */
    int64_t position;
    uint32_t sharing;    /* equal to the process's while the position is ours alone */
    uint16_t agreements; /* how many times in a row the tracked position was right */
    uint8_t streak;      /* how many times in a row the holder has moved it */
    bool identified : 1; /* `name` accounts for the kind of file it is */
    bool append : 1;
    uint64_t last_moved;
    struct weir_memo directory; /* where the kernel says it is, if used as one */
    struct weir_stream stream __attribute__((aligned(WEIR_CACHE_LINE)));
};

struct weir_descriptor_page {
    struct weir_descriptor entries[WEIR_DESCRIPTORS_PER_PAGE];
};

struct weir_descriptor *weir_descriptor_peek_high(const struct weir_thread *thread, int fd);

WEIR_INLINE struct weir_descriptor *weir_descriptor_in(struct weir_descriptor_page **pages,
                                                       const struct weir_thread *thread, int fd)
{
    unsigned number = (unsigned)fd / WEIR_DESCRIPTORS_PER_PAGE;
    if (weir_unlikely(number >= WEIR_DIRECT_PAGES))
        return weir_descriptor_peek_high(thread, fd);
    struct weir_descriptor_page *page = __atomic_load_n(&pages[number], __ATOMIC_ACQUIRE);
    return weir_likely(page) ? &page->entries[(unsigned)fd % WEIR_DESCRIPTORS_PER_PAGE] : NULL;
}

/* The table's entry, which may be blank, or NULL. */
WEIR_INLINE struct weir_descriptor *weir_descriptor_peek(const struct weir_thread *thread, int fd)
{
    return weir_descriptor_in(thread->pages, thread, fd);
}

WEIR_INLINE struct weir_name *weir_descriptor_peek_name(const struct weir_thread *thread, int fd)
{
    struct weir_descriptor *descriptor = weir_descriptor_peek(thread, fd);
    return weir_likely(descriptor) ? __atomic_load_n(&descriptor->name, __ATOMIC_RELAXED) : NULL;
}

/* The entry for an open descriptor, identified, with `name` set to what it leads to. NULL if it is
 * not open, or if memory has run out. */
struct weir_descriptor *weir_descriptor_get(struct weir_thread *thread, int fd,
                                            struct weir_name **name);

/* The name alone, or NULL, for calls that move no data and so need not know the kind of file. */
struct weir_name *weir_descriptor_name(struct weir_thread *thread, int fd);

/* The directory that an *at call starts from. */
struct weir_name *weir_descriptor_directory(struct weir_thread *thread, int fd);

/* Notes a new descriptor. `flags` are those of open. */
void weir_descriptor_open(struct weir_thread *thread, int fd, struct weir_name *name, int flags);
void weir_descriptor_duplicate(struct weir_thread *thread, int fd, int copy);

/* Forgets descriptors. Do so before they are closed, or another thread may reuse them first. */
void weir_descriptor_forget(const struct weir_thread *thread, int fd);
void weir_descriptors_forget(const struct weir_thread *thread, unsigned first, unsigned last);

/* Asks the kernel which of the shared descriptors are in append mode. */
void weir_descriptors_recheck_append(const struct weir_thread *thread);

/* From now on something else may move the descriptor's position. */
WEIR_INLINE void weir_descriptor_share(struct weir_descriptor *descriptor)
{
    descriptor->sharing = descriptor->stream.sharing = 0;
}

int64_t weir_descriptor_ask_position(struct weir_descriptor *descriptor, struct weir_name *name,
                                     int fd, int64_t moved, uint64_t now);

/* Moves the position on after a transfer, and returns the offset that the transfer began at.
 * `alone` says that no other thread has been moving it. */
WEIR_INLINE int64_t weir_descriptor_advance(struct weir_descriptor *descriptor,
                                            struct weir_name *name, int fd, int64_t moved,
                                            uint64_t now, bool alone)
{
    int64_t offset = weir_likely(alone && descriptor->sharing == weir_process.sharing)
                         ? descriptor->position
                         : weir_descriptor_ask_position(descriptor, name, fd, moved, now);
    descriptor->position = offset + moved;
    return offset;
}

#pragma GCC visibility pop
