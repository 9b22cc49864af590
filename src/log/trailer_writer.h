/* Builds a trailer in memory, compressing each row group as it fills. */
#pragma once

#include "log/spill.h"
#include "log/trailer.h"

struct weir_trailer_writer;

/* NULL if memory ran out. */
struct weir_trailer_writer *weir_trailer_writer_new(void);

/* Adds a table, or gives NULL if memory ran out. */
struct weir_table_writer *weir_trailer_writer_table(struct weir_trailer_writer *trailer,
                                                    const char *name,
                                                    const struct weir_layout *layout);

/* `row` has a value for each column. A failure is reported when the trailer is finished. */
void weir_table_writer_add(struct weir_table_writer *table, const union weir_value *row);

/* The same for one of WEIR_TABLES, which its first row adds. */
void weir_trailer_writer_add(struct weir_trailer_writer *trailer, int table,
                             const union weir_value *row);

/* Adds one of WEIR_TABLES whose groups are already stored, at these offsets of a spill. Only one
 * table may come so, and the spill must last until the trailer is written. */
void weir_trailer_writer_adopt(struct weir_trailer_writer *trailer, int table,
                               const struct weir_spill *spill, const struct weir_block *groups,
                               size_t count);

/* Finishes the trailer and writes it, with what it adopted. */
bool weir_trailer_writer_write(struct weir_trailer_writer *trailer, uint64_t darshan_length,
                               uint32_t darshan_crc, int fd, struct weir_error *error);

/* The whole trailer but what it adopted, to follow a Darshan part of this length and checksum, or
 * NULL. */
const struct weir_bytes *weir_trailer_writer_finish(struct weir_trailer_writer *trailer,
                                                    uint64_t darshan_length, uint32_t darshan_crc,
                                                    struct weir_error *error);

void weir_trailer_writer_free(struct weir_trailer_writer *trailer);
