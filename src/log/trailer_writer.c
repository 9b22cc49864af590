/* Writes the trailer's row groups, index and footer. */
#include "log/trailer_writer.h"

#include "base/error.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <zstd.h>

enum { GROUP_ROWS = 2048, GROUP_TEXT = 1 << 20, ZSTD_LEVEL = 1 };

struct weir_table_writer {
    struct weir_trailer_writer *trailer;
    struct weir_table_writer *next;
    struct weir_bytes heading, groups; /* the two halves of its entry in the index */
    size_t rows, text_size;            /* of the group being filled */
    int column_count;
    struct column {
        enum weir_encoding encoding;
        struct weir_bytes values;
    } columns[];
};

struct weir_trailer_writer {
    ZSTD_CCtx *zstd;
    struct weir_table_writer *tables, **last, *known[WEIR_TABLES];
    const struct weir_spill *adopted;
    size_t adopted_at;        /* its place among the stored bytes */
    struct weir_bytes stored; /* the trailer so far */
    struct weir_bytes raw;    /* the block about to be compressed */
    struct weir_bytes entry;  /* a part on its way into the index */
    const char *problem;
};

struct weir_trailer_writer *weir_trailer_writer_new(void)
{
    struct weir_trailer_writer *trailer = calloc(1, sizeof *trailer);
    if (!trailer || !(trailer->zstd = ZSTD_createCCtx())) {
        free(trailer);
        return NULL;
    }
    trailer->last = &trailer->tables;
    return trailer;
}

struct weir_table_writer *weir_trailer_writer_table(struct weir_trailer_writer *trailer,
                                                    const char *name,
                                                    const struct weir_layout *layout)
{
    struct weir_table_writer *table =
        calloc(1, sizeof *table + (size_t)layout->column_count * sizeof *table->columns);
    if (!table)
        return NULL;
    table->trailer = trailer;
    table->column_count = layout->column_count;
    weir_bytes_put_text(&table->heading, name);
    for (int i = 0; i < layout->column_count; i++) {
        table->columns[i].encoding = layout->columns[i].encoding;
        weir_bytes_put_text(&trailer->entry, layout->columns[i].name);
        weir_bytes_put_varint(&trailer->entry, layout->columns[i].encoding);
        weir_bytes_put_part(&trailer->raw, &trailer->entry);
    }
    weir_bytes_put_part(&table->heading, &trailer->raw);
    *trailer->last = table;
    trailer->last = &table->next;
    return table;
}

/* Compresses the raw block onto the end of the trailer, and empties it. */
static struct weir_block store_block(struct weir_trailer_writer *trailer)
{
    struct weir_block block = {.offset = trailer->stored.count, .raw_size = trailer->raw.count};
    trailer->raw.count = 0;
    if (block.raw_size > WEIR_TRAILER_LARGEST_BLOCK)
        trailer->problem = "a block is larger than 64 MiB";
    size_t bound = ZSTD_compressBound(block.raw_size);
    uint8_t *room = weir_bytes_extend(&trailer->stored, bound);
    if (!room)
        return block;
    block.size = ZSTD_compressCCtx(trailer->zstd, room, bound, trailer->raw.items, block.raw_size,
                                   ZSTD_LEVEL);
    if (ZSTD_isError(block.size)) {
        trailer->problem = ZSTD_getErrorName(block.size);
        block.size = 0;
    }
    trailer->stored.count = block.offset + block.size;
    block.crc = libdeflate_crc32(0, room, block.size);
    block.offset += trailer->adopted ? trailer->adopted->size : 0;
    return block;
}

static void list_group(struct weir_table_writer *table, struct weir_block block)
{
    const uint64_t fields[] = {block.offset, block.size, block.raw_size, block.crc, block.rows};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        weir_bytes_put_varint(&table->trailer->entry, fields[i]);
    weir_bytes_put_part(&table->groups, &table->trailer->entry);
}

static void store_group(struct weir_table_writer *table)
{
    for (int i = 0; i < table->column_count; i++)
        weir_bytes_put_part(&table->trailer->raw, &table->columns[i].values);
    struct weir_block block = store_block(table->trailer);
    block.rows = table->rows;
    list_group(table, block);
    table->rows = table->text_size = 0;
}

static uint64_t zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

void weir_table_writer_add(struct weir_table_writer *table, const union weir_value *row)
{
    for (int i = 0; i < table->column_count; i++) {
        struct weir_bytes *values = &table->columns[i].values;
        size_t before = values->count;
        switch (table->columns[i].encoding) {
        case WEIR_AS_VARINT:
            weir_bytes_put_varint(values, zigzag(row[i].integer));
            break;
        case WEIR_AS_WORD:
        case WEIR_AS_DOUBLE:
            weir_bytes_put(values, &row[i], sizeof row[i].integer);
            break;
        case WEIR_AS_TEXT:
            weir_bytes_put_text(values, row[i].text);
            table->text_size += values->count - before;
            break;
        }
    }
    if (++table->rows == GROUP_ROWS || table->text_size >= GROUP_TEXT)
        store_group(table);
}

static struct weir_table_writer *known_table(struct weir_trailer_writer *trailer, int table)
{
    if (!trailer->known[table]) {
        char name[WEIR_LONGEST_TABLE_NAME];
        struct weir_layout layout;
        weir_table_name(table, name);
        weir_table_layout(table, &layout);
        trailer->known[table] = weir_trailer_writer_table(trailer, name, &layout);
        trailer->stored.failed |= !trailer->known[table];
    }
    return trailer->known[table];
}

void weir_trailer_writer_add(struct weir_trailer_writer *trailer, int table,
                             const union weir_value *row)
{
    if (known_table(trailer, table))
        weir_table_writer_add(trailer->known[table], row);
}

void weir_trailer_writer_adopt(struct weir_trailer_writer *trailer, int table,
                               const struct weir_spill *spill, const struct weir_block *groups,
                               size_t count)
{
    trailer->adopted = spill;
    trailer->adopted_at = trailer->stored.count;
    for (size_t i = 0; i < count && known_table(trailer, table); i++) {
        struct weir_block block = groups[i];
        block.offset += trailer->adopted_at;
        list_group(trailer->known[table], block);
    }
}

static struct weir_block store_index(struct weir_trailer_writer *trailer)
{
    for (struct weir_table_writer *table = trailer->tables; table; table = table->next)
        if (table->rows)
            store_group(table);
    for (struct weir_table_writer *table = trailer->tables; table; table = table->next) {
        weir_bytes_put_part(&table->heading, &table->groups);
        weir_bytes_put_part(&trailer->raw, &table->heading);
    }
    return store_block(trailer);
}

const struct weir_bytes *weir_trailer_writer_finish(struct weir_trailer_writer *trailer,
                                                    uint64_t darshan_length, uint32_t darshan_crc,
                                                    struct weir_error *error)
{
    struct weir_block index = store_index(trailer);
    struct weir_footer footer = {
        .darshan_length = darshan_length,
        .index_offset = index.offset,
        .index_size = (uint32_t)index.size,
        .index_raw_size = (uint32_t)index.raw_size,
        .index_crc = (uint32_t)index.crc,
        .darshan_crc = darshan_crc,
        .version = WEIR_TRAILER_VERSION,
        .magic = WEIR_TRAILER_MAGIC,
    };
    footer.crc = libdeflate_crc32(0, &footer, offsetof(struct weir_footer, crc));
    weir_bytes_put(&trailer->stored, &footer, sizeof footer);
    if (trailer->stored.failed || trailer->raw.failed)
        trailer->problem = "out of memory";
    if (!trailer->problem)
        return &trailer->stored;
    weir_fail(error, "cannot build the trailer: %s", trailer->problem);
    return NULL;
}

bool weir_trailer_writer_write(struct weir_trailer_writer *trailer, uint64_t darshan_length,
                               uint32_t darshan_crc, int fd, struct weir_error *error)
{
    if (!weir_trailer_writer_finish(trailer, darshan_length, darshan_crc, error))
        return false;
    struct weir_bytes before = trailer->stored, after = trailer->stored;
    before.count = trailer->adopted_at;
    after.items += before.count;
    after.count -= before.count;
    return weir_bytes_write(&before, fd, error) &&
           (!trailer->adopted || weir_spill_write(trailer->adopted, fd, NULL, error)) &&
           weir_bytes_write(&after, fd, error);
}

void weir_trailer_writer_free(struct weir_trailer_writer *trailer)
{
    if (!trailer)
        return;
    for (struct weir_table_writer *table = trailer->tables, *next; table; table = next) {
        next = table->next;
        for (int i = 0; i < table->column_count; i++)
            free(table->columns[i].values.items);
        free(table->heading.items);
        free(table->groups.items);
        free(table);
    }
    free(trailer->stored.items);
    free(trailer->raw.items);
    free(trailer->entry.items);
    ZSTD_freeCCtx(trailer->zstd);
    free(trailer);
}
