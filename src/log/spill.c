/* Keeps bytes in memory, and past a limit in a temporary file. */
#include "log/spill.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 256 << 10 };

static const char *folder_of(const struct weir_spill *spill)
{
    const char *folder = spill->folder ? spill->folder : getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

/* Not O_TMPFILE, which network file systems lack. */
static bool open_file(struct weir_spill *spill)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.weir-XXXXXX", folder_of(spill));
    spill->fd = mkostemp(path, O_CLOEXEC);
    spill->has_file = spill->fd >= 0;
    return spill->has_file && unlink(path) == 0;
}

static bool empty_tail(struct weir_spill *spill)
{
    struct weir_bytes *tail = &spill->tail;
    if (!spill->has_file && !open_file(spill))
        return false;
    for (size_t done = 0; done < tail->count;) {
        size_t left = tail->count - done;
        ssize_t written = pwrite(spill->fd, tail->items + done, left, (off_t)(spill->size - left));
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    tail->count = 0;
    return true;
}

bool weir_spill_put(struct weir_spill *spill, const void *data, size_t size,
                    struct weir_error *error)
{
    if (spill->tail.count >= MOST_IN_MEMORY && !empty_tail(spill))
        return weir_fail_errno(error, "cannot write a temporary file in %s", folder_of(spill));
    weir_bytes_put(&spill->tail, data, size);
    if (spill->tail.failed)
        return weir_fail_memory(error);
    spill->size += size;
    return true;
}

bool weir_spill_read(const struct weir_spill *spill, uint64_t offset, size_t size, void *out,
                     struct weir_error *error)
{
    uint64_t in_file = spill->size - spill->tail.count;
    while (size && offset < in_file) {
        ssize_t got =
            pread(spill->fd, out, size < in_file - offset ? size : in_file - offset, (off_t)offset);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return weir_fail_errno(error, "cannot read a temporary file in %s", folder_of(spill));
        out = (char *)out + got;
        offset += (size_t)got;
        size -= (size_t)got;
    }
    if (size)
        memcpy(out, spill->tail.items + (offset - in_file), size);
    return true;
}

bool weir_spill_write(const struct weir_spill *spill, int fd, uint32_t *crc,
                      struct weir_error *error)
{
    uint8_t room[64 << 10];
    struct weir_bytes chunk = {.items = room};
    for (uint64_t at = 0; at < spill->size; at += chunk.count) {
        chunk.count = spill->size - at < sizeof room ? spill->size - at : sizeof room;
        if (!weir_spill_read(spill, at, chunk.count, room, error) ||
            !weir_bytes_write(&chunk, fd, error))
            return false;
        if (crc)
            *crc = libdeflate_crc32(*crc, room, chunk.count);
    }
    return true;
}

void weir_spill_free(struct weir_spill *spill)
{
    if (spill->has_file)
        close(spill->fd);
    free(spill->tail.items);
}
