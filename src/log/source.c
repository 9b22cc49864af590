/* Reads and checksums stretches of a log file. */
#include "log/source.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool weir_source_open(struct weir_source *source, const char *path, struct weir_error *error)
{
    struct stat status;
    /* Without O_NONBLOCK, a FIFO would hang here before it could be refused. */
    *source = (struct weir_source){.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (source->fd < 0 || fstat(source->fd, &status) != 0 || !(source->path = strdup(path)))
        return weir_fail_errno(error, "%s", path);
    if (!S_ISREG(status.st_mode))
        return weir_fail(error, "%s: %s", path,
                         S_ISDIR(status.st_mode) ? "is a directory" : "not a regular file");
    source->size = (uint64_t)status.st_size;
    return true;
}

void weir_source_close(struct weir_source *source)
{
    if (source->fd >= 0)
        close(source->fd);
    free(source->path);
}

bool weir_source_read(const struct weir_source *source, uint64_t offset, size_t size, void *out,
                      struct weir_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(source->fd, (char *)out + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return weir_fail(error, "%s: the log is cut short", source->path);
        else if (errno != EINTR)
            return weir_fail_errno(error, "%s", source->path);
    }
    return true;
}

bool weir_source_check(const struct weir_source *source, uint64_t offset, uint64_t size,
                       uint64_t crc, const char *part, struct weir_error *error)
{
    uint32_t found = 0;
    uint8_t piece[32 << 10];
    for (uint64_t done = 0; done < size; done += sizeof piece) {
        size_t length = size - done < sizeof piece ? size - done : sizeof piece;
        if (!weir_source_read(source, offset + done, length, piece, error))
            return false;
        found = libdeflate_crc32(found, piece, length);
    }
    return found == crc || weir_source_damaged(source, part, "wrong checksum", error);
}

bool weir_source_damaged(const struct weir_source *source, const char *part, const char *cause,
                         struct weir_error *error)
{
    return weir_fail(error, "%s: %s is damaged: %s", source->path, part, cause);
}

bool weir_source_no_memory(const struct weir_source *source, struct weir_error *error)
{
    return weir_fail(error, "%s: out of memory", source->path);
}
