/* The layout of the trailer, which docs/log-format.md specifies. */
#pragma once

#include "model/schema.h"

#define WEIR_TRAILER_KEY "weir_trailer"
#define WEIR_TRAILER_MAGIC "WEIRTAIL"

enum {
    WEIR_TRAILER_VERSION = 1,
    WEIR_TRAILER_LARGEST_BLOCK = 64 << 20, /* raw bytes of a row group or of the index */
    WEIR_TRAILER_ROW_RATIO = 16,           /* more rows for each byte of the file make a bomb */
};

/* The last bytes of the file. */
struct weir_footer {
    uint64_t darshan_length;
    uint64_t index_offset; /* from the end of the Darshan part, as are the offsets of groups */
    uint32_t index_size, index_raw_size, index_crc;
    uint32_t darshan_crc;
    uint32_t version;
    uint32_t crc; /* of the fields above */
    char magic[8];
};

/* One zstd frame: a row group, or the index. */
struct weir_block {
    uint64_t offset, size, raw_size, crc;
    uint64_t rows;
};

/* The values are stored in logs. */
enum weir_encoding { WEIR_AS_VARINT = 1, WEIR_AS_WORD = 2, WEIR_AS_DOUBLE = 3, WEIR_AS_TEXT = 4 };

struct weir_column {
    const char *name;
    enum weir_encoding encoding;
};

/* A module's table has these columns, then its counters. Only detail has the first. */
enum { WEIR_KEY_PROCESS, WEIR_KEY_ID, WEIR_KEY_RANK, WEIR_KEYS };

/* The tables that this release knows. The first three hold text that the Darshan part could not
 * keep as it was; then come the trace, the records of each module, and the detail of each. */
enum {
    WEIR_TABLE_JOB,   /* command, metadata */
    WEIR_TABLE_MOUNT, /* path, type */
    WEIR_TABLE_NAME,  /* id, name */
    WEIR_TABLE_CALLS,
    WEIR_TABLE_GROUPS,
    WEIR_TABLE_STREAMS,
    WEIR_TABLE_FUNCTIONS, /* name, layer */
    WEIR_TABLE_RECORDS,
    WEIR_TABLE_DETAIL = WEIR_TABLE_RECORDS + WEIR_MODULES,
    WEIR_TABLES = WEIR_TABLE_DETAIL + WEIR_MODULES,
};

enum { WEIR_MOST_COLUMNS = WEIR_KEYS + WEIR_MOST_COUNTERS, WEIR_LONGEST_TABLE_NAME = 64 };

struct weir_layout {
    int column_count;
    int key_count; /* the first columns, without which a row means nothing */
    struct weir_column columns[WEIR_MOST_COLUMNS];
};

void weir_table_name(int table, char name[WEIR_LONGEST_TABLE_NAME]);
int weir_table_find(const char *name); /* or -1 */
void weir_table_layout(int table, struct weir_layout *layout);

/* The module of a table of records or of detail. */
const struct weir_module *weir_table_module(int table);
