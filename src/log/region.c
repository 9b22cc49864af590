/* Inflates a region: any number of zlib streams, end to end. This takes zlib, since libdeflate
 * would need room for a whole stream, whose raw size a log does not state. */
#include "log/region.h"

#include "weir/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct weir_region {
    const struct weir_source *source;
    struct weir_extent unread;
    char part[64];
    z_stream zlib;
    bool within_stream;
    size_t taken, filled; /* of `raw` */
    uint8_t stored[32 << 10], raw[128 << 10];
};

struct weir_region *weir_region_open(const struct weir_source *source, struct weir_extent extent,
                                     const char *part, struct weir_error *error)
{
    /* The buffers are left untouched, so that a small log costs few pages. */
    struct weir_region *region = malloc(sizeof *region);
    if (region)
        memset(region, 0, offsetof(struct weir_region, stored));
    if (!region || inflateInit(&region->zlib) != Z_OK) {
        free(region);
        weir_source_no_memory(source, error);
        return NULL;
    }
    region->source = source;
    region->unread = extent;
    snprintf(region->part, sizeof region->part, "%s", part);
    return region;
}

void weir_region_close(struct weir_region *region)
{
    if (region)
        inflateEnd(&region->zlib);
    free(region);
}

static bool damaged(const struct weir_region *region, const char *cause, struct weir_error *error)
{
    return weir_source_damaged(region->source, region->part, cause, error);
}

static bool feed(struct weir_region *region, struct weir_error *error)
{
    struct weir_extent *unread = &region->unread;
    size_t size = unread->length < sizeof region->stored ? unread->length : sizeof region->stored;
    region->zlib.next_in = region->stored;
    region->zlib.avail_in = (uInt)size;
    *unread = (struct weir_extent){unread->offset + size, unread->length - size};
    return weir_source_read(region->source, unread->offset - size, size, region->stored, error);
}

/* Leaves `raw` empty only at the end of the region. */
static bool fill(struct weir_region *region, struct weir_error *error)
{
    z_stream *zlib = &region->zlib;
    while (region->taken == region->filled) {
        if (zlib->avail_in == 0 && !feed(region, error))
            return false;
        if (zlib->avail_in == 0)
            return !region->within_stream || damaged(region, "its stream is cut short", error);
        zlib->next_out = region->raw;
        zlib->avail_out = sizeof region->raw;
        int status = inflate(zlib, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR)
            return weir_source_no_memory(region->source, error);
        if (status != Z_OK && status != Z_STREAM_END)
            return damaged(region, zlib->msg ? zlib->msg : "not a zlib stream", error);
        region->taken = 0;
        region->filled = sizeof region->raw - zlib->avail_out;
        region->within_stream = status == Z_OK;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
    }
    return true;
}

bool weir_region_read(struct weir_region *region, size_t size, void *out, struct weir_error *error)
{
    for (size_t done = 0; done < size;) {
        if (!fill(region, error))
            return false;
        size_t ready = region->filled - region->taken;
        if (ready == 0)
            return damaged(region, "its last record is cut short", error);
        size_t length = ready < size - done ? ready : size - done;
        memcpy((char *)out + done, region->raw + region->taken, length);
        region->taken += length;
        done += length;
    }
    return true;
}

enum weir_step weir_region_next(struct weir_region *region, size_t size, void *out,
                                struct weir_error *error)
{
    if (!fill(region, error))
        return WEIR_STEP_FAILED;
    if (region->taken == region->filled)
        return WEIR_STEP_END;
    return weir_region_read(region, size, out, error) ? WEIR_STEP_ROW : WEIR_STEP_FAILED;
}

static bool drain(struct weir_region *region, size_t limit, struct weir_bytes *out,
                  struct weir_error *error)
{
    for (size_t total = 0; fill(region, error); region->taken = region->filled) {
        size_t ready = region->filled - region->taken;
        if (ready == 0)
            return true;
        if ((total += ready) > limit)
            return weir_fail(error, "%s: %s is larger than the limit of %s", region->source->path,
                             region->part, weir_format_bytes((double)limit).text);
        weir_bytes_put(out, region->raw, ready);
        if (out->failed)
            return weir_source_no_memory(region->source, error);
    }
    return false;
}

bool weir_region_load(const struct weir_source *source, struct weir_extent extent, const char *part,
                      size_t limit, struct weir_bytes *out, struct weir_error *error)
{
    struct weir_region *region = weir_region_open(source, extent, part, error);
    bool loaded = region && drain(region, limit, out, error);
    weir_region_close(region);
    return loaded;
}
