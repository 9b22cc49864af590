/* Reads the trailer: its index, and the rows of its tables. */
#pragma once

#include "base/vector.h"
#include "log/source.h"
#include "log/trailer.h"
#include "log/wire.h"
#include "weir/log.h"

/* A table's entry in the index. */
struct weir_stored_table {
    const char *name;
    int known_as; /* one of WEIR_TABLES, or -1 */
    struct weir_scan columns, groups;
    uint64_t size, raw_size, rows; /* of all its groups */
};

/* Start from zeros and a source. Until it is opened, it has no tables. */
struct weir_trailer {
    const struct weir_source *source;
    struct weir_footer footer;
    struct weir_bytes index;
    WEIR_VECTOR(struct weir_stored_table) tables;
    const struct weir_stored_table *known[WEIR_TABLES]; /* NULL where the log has none */
    _Atomic(struct ZSTD_DCtx_s *) spare_zstd;
};

/* Checks the footer, the index and the Darshan part against their checksums. */
bool weir_trailer_open(struct weir_trailer *trailer, uint64_t darshan_length,
                       struct weir_error *error);
void weir_trailer_close(struct weir_trailer *trailer);

/* Checks every row group against its checksum. */
bool weir_trailer_verify(const struct weir_trailer *trailer, struct weir_error *error);

/* Takes the next entry off a table's list of groups. */
struct weir_block weir_trailer_next_group(struct weir_scan *groups);

/* Replaces the content of `raw` with the block's. */
bool weir_trailer_load(const struct weir_trailer *trailer, const struct weir_block *block,
                       struct weir_bytes *raw, struct weir_error *error);

/* Returns false. */
bool weir_trailer_damaged(const struct weir_trailer *trailer, const char *cause,
                          struct weir_error *error);
