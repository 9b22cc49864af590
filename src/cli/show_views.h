/* The ways to write out a table. Errors in writing are left in `out` for the caller. */
#pragma once

#include "weir/table.h"

#include <stdio.h>

/* Writes the first `rows` rows, of which the table has at least as many. */
typedef bool weir_table_view(struct weir_table *table, size_t rows, FILE *out,
                             struct weir_error *error);

weir_table_view weir_table_as_text, weir_table_as_json;
