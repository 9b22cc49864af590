/* The layouts of files on Lustre, for the table of files. */
#pragma once

#include "analysis/topic.h"

struct weir_component {
    uint64_t id;
    int64_t number, size, start, end;
    size_t first_target, target_count;
};

/* Start from zeros. */
struct weir_stripes {
    WEIR_VECTOR(struct weir_component) components; /* in order of id, and then of number */
    WEIR_VECTOR(int64_t) targets;
};

bool weir_stripes_read(const struct weir_log *log, struct weir_stripes *stripes,
                       struct weir_error *error);

/* Adds a line to the table's row for each component of the file, and gives them all as JSON. */
struct weir_cell weir_stripes_describe(const struct weir_stripes *stripes, uint64_t id,
                                       struct weir_table *table);

void weir_stripes_free(struct weir_stripes *stripes);
