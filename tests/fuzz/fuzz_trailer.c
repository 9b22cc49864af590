/* Fuzzes the trailer's reader. The mutator changes a row group, the index or the footer beneath
 * the compression, and seals the log again, so that every input is a log that `weir dump` takes. */
#include "walk.h"

#include "log/trailer_reader.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { GROWTH = 32, LARGEST_BLOCK = 1 << 20 };

struct mutation {
    const uint8_t *old; /* the trailer */
    size_t old_size;
    unsigned seed;
    struct weir_bytes log;
    size_t darshan_length;
};

static bool one_in(struct mutation *mutation, int odds)
{
    return rand_r(&mutation->seed) % odds == 0;
}

static void put_mutated(struct weir_bytes *out, struct weir_scan old)
{
    size_t start = out->count;
    weir_bytes_put(out, old.at, old.left);
    weir_bytes_extend(out, GROWTH);
    out->count = start + LLVMFuzzerMutate(out->items + start, old.left, old.left + GROWTH);
}

/* A block is a list of parts. Changing one within its frame keeps the others readable. */
static void mutate_block(struct mutation *mutation, struct weir_bytes *raw)
{
    struct weir_scan all = {raw->items, raw->count, false};
    struct weir_bytes out = {0}, part = {0};
    int count = 0;
    for (struct weir_scan parts = all; parts.left; count++)
        weir_scan_part(&parts);
    if (!count || one_in(mutation, 8)) {
        put_mutated(&out, all);
    } else {
        for (int chosen = rand_r(&mutation->seed) % count; all.left; chosen--) {
            struct weir_scan old = weir_scan_part(&all);
            if (chosen == 0)
                put_mutated(&part, old);
            else
                weir_bytes_put(&part, old.at, old.left);
            weir_bytes_put_part(&out, &part);
        }
    }
    free(part.items);
    free(raw->items);
    *raw = out;
}

/* Gives no bytes for a block that an earlier mutation broke. */
static struct weir_bytes unpack(const struct mutation *mutation, struct weir_block block)
{
    struct weir_bytes raw = {0};
    if (block.offset > mutation->old_size || block.size > mutation->old_size - block.offset ||
        block.raw_size > LARGEST_BLOCK)
        return raw;
    uint8_t *room = weir_bytes_extend(&raw, block.raw_size);
    size_t size = ZSTD_decompress(room, raw.count, mutation->old + block.offset, block.size);
    raw.count = ZSTD_isError(size) ? 0 : size;
    return raw;
}

/* Appends a block to the new log, perhaps changed, and frees it. */
static struct weir_block pack(struct mutation *mutation, struct weir_bytes raw, int odds)
{
    if (one_in(mutation, odds))
        mutate_block(mutation, &raw);
    size_t bound = ZSTD_compressBound(raw.count), start = mutation->log.count;
    uint8_t *room = weir_bytes_extend(&mutation->log, bound);
    size_t size = ZSTD_compress(room, bound, raw.items, raw.count, 1);
    mutation->log.count = start + size;
    free(raw.items);
    return (struct weir_block){start - mutation->darshan_length, size, raw.count,
                               libdeflate_crc32(0, room, size), 0};
}

static void copy_table(struct mutation *mutation, struct weir_scan old, struct weir_bytes *index)
{
    struct weir_bytes table = {0}, part = {0}, entry = {0};
    weir_bytes_put_text(&table, weir_scan_text(&old));
    struct weir_scan columns = weir_scan_part(&old);
    weir_bytes_put(&part, columns.at, columns.left);
    weir_bytes_put_part(&table, &part);
    for (struct weir_scan groups = weir_scan_part(&old); groups.left;) {
        struct weir_block was = weir_trailer_next_group(&groups);
        struct weir_block is = pack(mutation, unpack(mutation, was), 4);
        const uint64_t fields[] = {is.offset, is.size, is.raw_size, is.crc, was.rows};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            weir_bytes_put_varint(&entry, fields[i]);
        weir_bytes_put_part(&part, &entry);
    }
    weir_bytes_put_part(&table, &part);
    weir_bytes_put_part(index, &table);
    free(table.items);
    free(part.items);
    free(entry.items);
}

static void seal(struct mutation *mutation, struct weir_footer footer, struct weir_block index)
{
    footer.index_offset = index.offset;
    footer.index_size = (uint32_t)index.size;
    footer.index_raw_size = (uint32_t)index.raw_size;
    footer.index_crc = (uint32_t)index.crc;
    size_t checked = offsetof(struct weir_footer, crc);
    if (one_in(mutation, 32))
        LLVMFuzzerMutate((uint8_t *)&footer, checked, checked);
    footer.crc = libdeflate_crc32(0, &footer, checked);
    weir_bytes_put(&mutation->log, &footer, sizeof footer);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct weir_footer footer = {.darshan_length = UINT64_MAX};
    if (size >= sizeof footer)
        memcpy(&footer, data + size - sizeof footer, sizeof footer);
    if (footer.darshan_length > size)
        return LLVMFuzzerMutate(data, size, room);
    struct mutation mutation = {data + footer.darshan_length, size - footer.darshan_length, seed,
                                .darshan_length = footer.darshan_length};
    weir_bytes_put(&mutation.log, data, footer.darshan_length);
    struct weir_block place = {footer.index_offset, footer.index_size, footer.index_raw_size, 0, 0};
    struct weir_bytes old = unpack(&mutation, place), index = {0};
    for (struct weir_scan tables = {old.items, old.count, false}; tables.left;)
        copy_table(&mutation, weir_scan_part(&tables), &index);
    seal(&mutation, footer, pack(&mutation, index, 3));
    if (mutation.log.count <= room)
        memcpy(data, mutation.log.items, size = mutation.log.count);
    free(old.items);
    free(mutation.log.items);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    walk_bytes(data, size);
    return 0;
}
