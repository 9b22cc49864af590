/* Compresses the regions of the Darshan part and lays them out behind its header. */
#include "log/darshan_writer.h"

#include "base/error.h"
#include "model/schema.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* A batch is eight times deflate's window, so little is lost by starting a stream for each. */
enum { BATCH = 256 << 10 };

struct weir_deflater {
    struct isal_zstream stream;
    uint8_t work[ISAL_DEF_LVL1_DEFAULT];
};

static void store_batch(struct weir_darshan_writer *darshan, int region)
{
    struct weir_bytes *pending = &darshan->pending[region], *stored = &darshan->stored[region];
    size_t size = pending->count;
    pending->count = 0;
    /* What does not shrink is stored, at five bytes a block and six a stream. */
    size_t bound = size + size / 1024 + 64;
    if (!darshan->deflater)
        darshan->deflater = malloc(sizeof *darshan->deflater);
    if (!darshan->deflater) {
        stored->failed = true;
        return;
    }
    uint8_t *room = weir_bytes_extend(stored, bound);
    if (!room)
        return;
    struct isal_zstream *stream = &darshan->deflater->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = darshan->deflater->work;
    stream->level_buf_size = sizeof darshan->deflater->work;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = pending->items;
    stream->avail_in = (uint32_t)size;
    stream->next_out = room;
    stream->avail_out = (uint32_t)bound;
    stored->failed |= isal_deflate_stateless(stream) != COMP_OK;
    stored->count -= stream->avail_out;
    if (!darshan->spills[region].folder)
        return;
    if (!*darshan->spill_failure.message)
        weir_spill_put(&darshan->spills[region], stored->items, stored->count,
                       &darshan->spill_failure);
    stored->count = 0;
}

void weir_darshan_writer_put(struct weir_darshan_writer *darshan, int region, const void *data,
                             size_t size)
{
    if (darshan->pending[region].count >= BATCH)
        store_batch(darshan, region);
    weir_bytes_put(&darshan->pending[region], data, size);
}

static void store_header(struct weir_darshan_writer *darshan)
{
    struct weir_darshan_header header = {
        .version = WEIR_DARSHAN_VERSION,
        .magic = WEIR_DARSHAN_MAGIC,
        .compression = WEIR_DARSHAN_ZLIB,
        .partial = darshan->partial,
        .names = {sizeof header + darshan->stored[WEIR_REGION_JOB].count,
                  darshan->stored[WEIR_REGION_NAMES].count},
    };
    uint64_t offset = header.names.offset + header.names.length;
    for (int slot = 0; slot < WEIR_DARSHAN_SLOTS; slot++) {
        uint64_t length = darshan->stored[WEIR_REGION_SLOTS + slot].count +
                          darshan->spills[WEIR_REGION_SLOTS + slot].size;
        header.modules[slot] = (struct weir_extent){length ? offset : 0, length};
        offset += length;
    }
    for (const struct weir_module *each = weir_modules; each < weir_modules + WEIR_MODULES; each++)
        if (each->slot >= 0 &&
            (header.modules[each->slot].length || header.partial >> each->slot & 1))
            header.module_versions[each->slot] = (uint32_t)each->version;
    weir_bytes_put(&darshan->stored[WEIR_REGION_HEADER], &header, sizeof header);
}

bool weir_darshan_writer_finish(struct weir_darshan_writer *darshan,
                                const struct weir_darshan_job *job)
{
    weir_darshan_writer_put(darshan, WEIR_REGION_JOB, job,
                            offsetof(struct weir_darshan_job, text) + strlen(job->text) + 1);
    for (int region = 0; region < WEIR_REGIONS; region++)
        if (darshan->pending[region].count)
            store_batch(darshan, region);
    store_header(darshan);
    for (int region = 0; region < WEIR_REGIONS; region++)
        if (darshan->pending[region].failed || darshan->stored[region].failed)
            return false;
    return true;
}

bool weir_darshan_writer_write(const struct weir_darshan_writer *darshan, int fd, uint64_t *length,
                               uint32_t *crc, struct weir_error *error)
{
    *length = *crc = 0;
    if (*darshan->spill_failure.message)
        return weir_fail(error, "%s", darshan->spill_failure.message);
    for (int i = 0; i < WEIR_REGIONS; i++) {
        const struct weir_bytes *region = &darshan->stored[i];
        if (!weir_spill_write(&darshan->spills[i], fd, crc, error))
            return false;
        *length += darshan->spills[i].size;
        if (region->count == 0)
            continue;
        if (!weir_bytes_write(region, fd, error))
            return false;
        *crc = libdeflate_crc32(*crc, region->items, region->count);
        *length += region->count;
    }
    return true;
}

void weir_darshan_writer_free(struct weir_darshan_writer *darshan)
{
    for (int region = 0; region < WEIR_REGIONS; region++) {
        free(darshan->pending[region].items);
        free(darshan->stored[region].items);
        weir_spill_free(&darshan->spills[region]);
    }
    free(darshan->deflater);
}
