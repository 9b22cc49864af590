/* Streams the rows of one table of the trailer, in the columns that this release knows. */
#pragma once

#include "log/trailer_reader.h"

struct weir_table_reader;

/* `table` is one of WEIR_TABLES. If the log has no such table, there are no rows. */
struct weir_table_reader *weir_table_reader_open(const struct weir_trailer *trailer, int table,
                                                 struct weir_error *error);

/* Fills a value for each column of the table's layout. Text lasts until the next call. */
enum weir_step weir_table_reader_next(struct weir_table_reader *reader, union weir_value *row,
                                      struct weir_error *error);

/* Between row groups: whether there is another, and its rows; and passing over it unread. */
bool weir_table_reader_peek(const struct weir_table_reader *reader, uint64_t *rows);
void weir_table_reader_skip(struct weir_table_reader *reader);

/* Moves along a stored table's `columns` to the next that this release does not know, or NULL. */
const char *weir_table_next_unknown(int table, struct weir_scan *columns);

void weir_table_reader_close(struct weir_table_reader *reader);
