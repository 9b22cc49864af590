/* Reads a region: any number of compressed streams, end to end. */
#include "log/region.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Past this size, a region that expands more than real records do is refused as a bomb. */
enum { FREE_SIZE = 32 << 20, MOST_ZLIB_RATIO = 600, MOST_BZIP2_RATIO = 20000 };

struct weir_region {
    const struct weir_source *source;
    struct weir_extent unread;
    uint64_t stored_size, raw_size, streams; /* so far */
    char part[64];
    struct weir_codec codec;
    size_t taken, filled; /* of `raw` */
    uint8_t stored[32 << 10], raw[128 << 10];
};

struct weir_region *weir_region_open(const struct weir_source *source, struct weir_extent extent,
                                     enum weir_compression compression, const char *part,
                                     struct weir_error *error)
{
    /* The buffers are left untouched, so that a small log costs few pages. */
    struct weir_region *region = malloc(sizeof *region);
    if (!region) {
        weir_source_no_memory(source, error);
        return NULL;
    }
    memset(region, 0, offsetof(struct weir_region, stored));
    region->source = source;
    region->unread = extent;
    region->codec.kind = compression;
    snprintf(region->part, sizeof region->part, "%s", part);
    return region;
}

void weir_region_close(struct weir_region *region)
{
    if (region)
        weir_codec_end(&region->codec);
    free(region);
}

bool weir_region_damaged(const struct weir_region *region, const char *cause,
                         struct weir_error *error)
{
    return weir_source_damaged(region->source, region->part, cause, error);
}

uint64_t weir_region_streams(const struct weir_region *region)
{
    return region->streams;
}

double weir_region_progress(const struct weir_region *region)
{
    if (!region->raw_size)
        return 0;
    double decoded = (double)(region->stored_size - region->codec.left) /
                     (double)(region->stored_size + region->unread.length);
    return decoded * (1 - (double)(region->filled - region->taken) / (double)region->raw_size);
}

static bool feed(struct weir_region *region, struct weir_error *error)
{
    struct weir_extent *unread = &region->unread;
    size_t size = unread->length < sizeof region->stored ? unread->length : sizeof region->stored;
    region->codec.next = region->stored;
    region->codec.left = size;
    region->stored_size += size;
    *unread = (struct weir_extent){unread->offset + size, unread->length - size};
    return weir_source_read(region->source, unread->offset - size, size, region->stored, error);
}

static bool check_growth(const struct weir_region *region, struct weir_error *error)
{
    int ratio = region->codec.kind == WEIR_BZIP2 ? MOST_BZIP2_RATIO : MOST_ZLIB_RATIO;
    return region->raw_size <= FREE_SIZE ||
           region->raw_size / (uint64_t)ratio <= region->stored_size - region->codec.left ||
           weir_fail(error, "%s: %s expands beyond the limit of %d times its stored size",
                     region->source->path, region->part, ratio);
}

/* Leaves `raw` empty only at the end of the region. */
static bool fill(struct weir_region *region, struct weir_error *error)
{
    struct weir_codec *codec = &region->codec;
    while (region->taken == region->filled) {
        if (codec->left == 0 && !feed(region, error))
            return false;
        bool is_last = codec->left == 0;
        if (is_last && !codec->within_stream)
            return true;
        size_t size = sizeof region->raw;
        region->streams += codec->kind != WEIR_UNCOMPRESSED && !codec->within_stream;
        const char *cause = weir_codec_step(codec, region->raw, &size);
        if (!cause && is_last && size == 0 && codec->within_stream)
            cause = "its stream is cut short";
        if (cause)
            return weir_region_damaged(region, cause, error);
        region->taken = 0;
        region->filled = size;
        region->raw_size += size;
        if (!check_growth(region, error))
            return false;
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
            return weir_region_damaged(region, "its last record is cut short", error);
        size_t length = ready < size - done ? ready : size - done;
        if (out)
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

bool weir_region_take(struct weir_region *region, size_t most, bool to_nul, struct weir_bytes *out,
                      struct weir_error *error)
{
    while (most) {
        if (!fill(region, error))
            return false;
        const uint8_t *start = region->raw + region->taken;
        size_t ready = region->filled - region->taken, length = ready < most ? ready : most;
        const uint8_t *nul = to_nul ? memchr(start, '\0', length) : NULL;
        length = nul ? (size_t)(nul - start) + 1 : length;
        most = nul || !length ? 0 : most - length;
        weir_bytes_put(out, start, length);
        region->taken += length;
    }
    return !out->failed || weir_source_no_memory(region->source, error);
}

bool weir_region_finish(struct weir_region *region, struct weir_error *error)
{
    do {
        region->taken = region->filled;
        if (!fill(region, error))
            return false;
    } while (region->taken != region->filled);
    return true;
}
