/* Encoding and decoding of words, variable-length integers, text and length-prefixed parts. */
#include "log/wire.h"

#include "base/error.h"
#include "base/vector.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_VARINT = 10 };

uint8_t *weir_bytes_extend(struct weir_bytes *bytes, size_t size)
{
    uint8_t *room = weir_vector_add(bytes, size);
    bytes->failed |= !room;
    return room;
}

void weir_bytes_put(struct weir_bytes *bytes, const void *data, size_t size)
{
    if (size == 0)
        return;
    if (size <= bytes->capacity - bytes->count)
        bytes->count += size;
    else if (!weir_bytes_extend(bytes, size))
        return;
    memcpy(bytes->items + bytes->count - size, data, size);
}

void weir_bytes_put_varint(struct weir_bytes *bytes, uint64_t number)
{
    if (bytes->capacity - bytes->count < LONGEST_VARINT) {
        if (!weir_bytes_extend(bytes, LONGEST_VARINT))
            return;
        bytes->count -= LONGEST_VARINT;
    }
    for (; number >= 0x80; number >>= 7)
        bytes->items[bytes->count++] = (uint8_t)(number | 0x80);
    bytes->items[bytes->count++] = (uint8_t)number;
}

void weir_bytes_put_text(struct weir_bytes *bytes, const char *text)
{
    text = text ? text : "";
    weir_bytes_put(bytes, text, strlen(text) + 1);
}

void weir_bytes_put_part(struct weir_bytes *bytes, struct weir_bytes *part)
{
    weir_bytes_put_varint(bytes, part->count);
    weir_bytes_put(bytes, part->items, part->count);
    bytes->failed |= part->failed;
    part->count = 0;
}

static const uint8_t *take(struct weir_scan *scan, uint64_t size)
{
    if (size > scan->left || !scan->at) {
        *scan = (struct weir_scan){.failed = true};
        return NULL;
    }
    scan->at += size;
    scan->left -= size;
    return scan->at - size;
}

uint64_t weir_scan_word(struct weir_scan *scan)
{
    uint64_t word = 0;
    const uint8_t *bytes = take(scan, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

uint64_t weir_scan_varint(struct weir_scan *scan)
{
    uint64_t number = 0;
    const uint8_t *byte;
    for (int i = 0; i < LONGEST_VARINT && (byte = take(scan, 1)); i++) {
        number |= (uint64_t)(*byte & 0x7F) << (7 * i);
        if (*byte < 0x80)
            return number;
    }
    *scan = (struct weir_scan){.failed = true};
    return 0;
}

const char *weir_scan_text(struct weir_scan *scan)
{
    size_t length = scan->left ? strnlen((const char *)scan->at, scan->left) : 0;
    const uint8_t *text = take(scan, length + 1);
    return text ? (const char *)text : "";
}

struct weir_scan weir_scan_part(struct weir_scan *scan)
{
    uint64_t size = weir_scan_varint(scan);
    const uint8_t *bytes = take(scan, size);
    return (struct weir_scan){bytes, bytes ? size : 0, !bytes};
}

bool weir_bytes_write(const struct weir_bytes *bytes, int fd, struct weir_error *error)
{
    for (size_t done = 0; done < bytes->count;) {
        ssize_t written = write(fd, bytes->items + done, bytes->count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return weir_fail_errno(error, "cannot write the log");
    }
    return true;
}
