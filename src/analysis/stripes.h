/* The layouts of files on Lustre, for the table of files. */
#pragma once

#include "analysis/topic.h"
#include "weir/stripes.h"

/* Adds a line to the table's row for each component of the file, and gives them all as JSON. */
struct weir_cell weir_stripes_describe(const struct weir_stripes *stripes, uint64_t id,
                                       struct weir_table *table);
