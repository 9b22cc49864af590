/* Finds the trailer, checks it and reads its index and blocks. */
#include "log/trailer_reader.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#define PART "the trailer"

enum { MOST_TABLES = 4096 };

/* Past the free amounts, these many raw bytes or rows for each byte of the file make a bomb. */
enum { FREE_SIZE = 32 << 20, MOST_RATIO = 2000, FREE_ROWS = 1 << 17 };

bool weir_trailer_damaged(const struct weir_trailer *trailer, const char *cause,
                          struct weir_error *error)
{
    return weir_source_damaged(trailer->source, PART, cause, error);
}

static bool is_sound(const struct weir_block *block, uint64_t end)
{
    return block->offset <= end && block->size <= end - block->offset &&
           block->raw_size <= WEIR_TRAILER_LARGEST_BLOCK && block->rows <= block->raw_size &&
           block->size <= ZSTD_compressBound(block->raw_size);
}

static bool unpack(const struct weir_trailer *trailer, const struct weir_block *block,
                   const uint8_t *stored, uint8_t *raw, struct weir_error *error)
{
    if (libdeflate_crc32(0, stored, block->size) != block->crc)
        return weir_trailer_damaged(trailer, "wrong checksum", error);
    /* A new context costs more than a small block does. Threads that share the log take turns. */
    struct weir_trailer *lender = (struct weir_trailer *)trailer;
    ZSTD_DCtx *zstd = atomic_exchange(&lender->spare_zstd, NULL);
    if (!zstd && !(zstd = ZSTD_createDCtx()))
        return weir_source_no_memory(trailer->source, error);
    size_t size = ZSTD_decompressDCtx(zstd, raw, block->raw_size, stored, block->size);
    ZSTD_freeDCtx(atomic_exchange(&lender->spare_zstd, zstd));
    if (ZSTD_isError(size))
        return weir_trailer_damaged(trailer, ZSTD_getErrorName(size), error);
    return size == block->raw_size || weir_trailer_damaged(trailer, "a block is short", error);
}

bool weir_trailer_load(const struct weir_trailer *trailer, const struct weir_block *block,
                       struct weir_bytes *raw, struct weir_error *error)
{
    /* The stored bytes borrow the room behind the raw ones. */
    raw->count = 0;
    uint8_t *room = weir_bytes_extend(raw, block->raw_size + block->size);
    if (!room)
        return weir_source_no_memory(trailer->source, error);
    raw->count = block->raw_size;
    return weir_source_read(trailer->source, trailer->footer.darshan_length + block->offset,
                            block->size, room + block->raw_size, error) &&
           unpack(trailer, block, room + block->raw_size, room, error);
}

struct weir_block weir_trailer_next_group(struct weir_scan *groups)
{
    struct weir_scan entry = weir_scan_part(groups);
    struct weir_block block;
    block.offset = weir_scan_varint(&entry);
    block.size = weir_scan_varint(&entry);
    block.raw_size = weir_scan_varint(&entry);
    block.crc = weir_scan_varint(&entry);
    block.rows = weir_scan_varint(&entry);
    groups->failed |= entry.failed;
    return block;
}

/* Groups must fit in `room` together, so that no log can have one block read over and over. */
static bool parse_table(struct weir_scan entry, uint64_t end, uint64_t *room,
                        struct weir_stored_table *table)
{
    table->name = weir_scan_text(&entry);
    table->known_as = weir_table_find(table->name);
    table->columns = weir_scan_part(&entry);
    table->groups = weir_scan_part(&entry);
    for (struct weir_scan groups = table->groups; groups.left;) {
        struct weir_block block = weir_trailer_next_group(&groups);
        if (groups.failed || !is_sound(&block, end) || block.size > *room)
            return false;
        *room -= block.size;
        table->size += block.size;
        table->raw_size += block.raw_size;
        table->rows += block.rows;
    }
    return !entry.failed;
}

static bool parse_index(struct weir_trailer *trailer, struct weir_error *error)
{
    uint64_t end = trailer->footer.index_offset, room = end;
    for (struct weir_scan index = {trailer->index.items, trailer->index.count, false};
         index.left;) {
        struct weir_stored_table *table = weir_vector_add(&trailer->tables, 1);
        if (!table)
            return weir_source_no_memory(trailer->source, error);
        if (trailer->tables.count > MOST_TABLES ||
            !parse_table(weir_scan_part(&index), end, &room, table))
            return weir_trailer_damaged(trailer, "its index makes no sense", error);
    }
    for (size_t i = 0; i < trailer->tables.count; i++) {
        const struct weir_stored_table *table = &trailer->tables.items[i];
        if (table->known_as < 0)
            continue;
        if (trailer->known[table->known_as])
            return weir_trailer_damaged(trailer, "a table is listed twice", error);
        trailer->known[table->known_as] = table;
    }
    return true;
}

static bool check_growth(const struct weir_trailer *trailer, struct weir_error *error)
{
    const struct weir_source *source = trailer->source;
    uint64_t size = trailer->footer.index_raw_size, rows = 0;
    for (size_t i = 0; i < trailer->tables.count; i++) {
        size += trailer->tables.items[i].raw_size;
        rows += trailer->tables.items[i].rows;
    }
    if (size > FREE_SIZE && size / MOST_RATIO > source->size)
        return weir_fail(error, "%s: " PART " expands beyond the limit of %d times the file's size",
                         source->path, MOST_RATIO);
    return rows <= FREE_ROWS || rows / WEIR_TRAILER_ROW_RATIO <= source->size ||
           weir_fail(error, "%s: " PART " has more than the limit of %d rows for each stored byte",
                     source->path, WEIR_TRAILER_ROW_RATIO);
}

static bool read_footer(struct weir_trailer *trailer, uint64_t darshan_length,
                        struct weir_error *error)
{
    const struct weir_source *source = trailer->source;
    struct weir_footer *footer = &trailer->footer;
    if (source->size - darshan_length >= sizeof *footer &&
        !weir_source_read(source, source->size - sizeof *footer, sizeof *footer, footer, error))
        return false;
    if (memcmp(footer->magic, WEIR_TRAILER_MAGIC, sizeof footer->magic) != 0)
        return weir_trailer_damaged(trailer, "its end is missing, as if the log was cut short",
                                    error);
    if (footer->crc != libdeflate_crc32(0, footer, offsetof(struct weir_footer, crc)))
        return weir_trailer_damaged(trailer, "wrong checksum", error);
    if (footer->version != WEIR_TRAILER_VERSION)
        return weir_fail(error, "%s: trailer version %u needs a newer release of Weir",
                         source->path, footer->version);
    return footer->darshan_length == darshan_length ||
           weir_source_damaged(source, "the header", "it disagrees with the trailer", error);
}

bool weir_trailer_open(struct weir_trailer *trailer, uint64_t darshan_length,
                       struct weir_error *error)
{
    const struct weir_footer *footer = &trailer->footer;
    const struct weir_source *source = trailer->source;
    if (!read_footer(trailer, darshan_length, error))
        return false;
    uint64_t end = source->size - darshan_length - sizeof *footer;
    struct weir_block index = {footer->index_offset, footer->index_size, footer->index_raw_size,
                               footer->index_crc, 0};
    if (!is_sound(&index, end) || index.offset + index.size != end)
        return weir_trailer_damaged(trailer, "its length is wrong", error);
    /* Growth is checked before the index is loaded, and again with what that lists. */
    return check_growth(trailer, error) &&
           weir_source_check(source, 0, darshan_length, footer->darshan_crc, "the Darshan part",
                             error) &&
           weir_trailer_load(trailer, &index, &trailer->index, error) &&
           parse_index(trailer, error) && check_growth(trailer, error);
}

bool weir_trailer_verify(const struct weir_trailer *trailer, struct weir_error *error)
{
    for (size_t i = 0; i < trailer->tables.count; i++) {
        for (struct weir_scan groups = trailer->tables.items[i].groups; groups.left;) {
            struct weir_block block = weir_trailer_next_group(&groups);
            if (!weir_source_check(trailer->source, trailer->footer.darshan_length + block.offset,
                                   block.size, block.crc, PART, error))
                return false;
        }
    }
    return true;
}

void weir_trailer_close(struct weir_trailer *trailer)
{
    ZSTD_freeDCtx(trailer->spare_zstd);
    free(trailer->index.items);
    free(trailer->tables.items);
}
