/* What the files of the topic `types` share. */
#pragma once

#include "analysis/scan.h"
#include "analysis/topic.h"
#include "base/amount.h"

#include <stdio.h>

/* The columns that a Darshan 2.x log fills. */
enum { WEIR_TYPES_SHARE, WEIR_TYPES_ACCESSES, WEIR_TYPES_NAME = 5 };

/* The key and the family of the types that memory had no room for. */
enum { WEIR_TYPES_OTHER = 1 };

struct weir_constructor {
    const char *combiner;
    int counter;
    int64_t accesses;
};

/* One rank's record of one type. */
struct weir_datatype {
    int64_t rank, key, family, omitted, cut;
    int64_t size, lower_bound, extent, pieces, shortest, longest, uses, bytes;
    const char *combiner, *arguments, *place, *children;
    int64_t views;
};

/* A type's part in the views of a file. */
struct weir_type_role {
    int64_t family, sets;
    uint64_t file;
    bool is_etype;
};

/* A row: the used types that differ only in their place. */
struct weir_type_family {
    const struct weir_datatype **members; /* in order of rank */
    const struct weir_type_role *roles;
    size_t count, role_count;
    int64_t uses, bytes, views, ranks;
};

struct weir_types {
    WEIR_VECTOR(struct weir_constructor) constructors;
    int64_t accesses;
    WEIR_VECTOR(struct weir_datatype) records; /* by rank and key */
    WEIR_VECTOR(const struct weir_datatype *) used;
    WEIR_VECTOR(struct weir_type_role) roles;
    WEIR_VECTOR(struct weir_type_family) families;
    int64_t unplaced_views;
};

bool weir_types_load_v2(struct weir_table *table, struct weir_error *error);
void weir_types_fill_v2(struct weir_table *table, size_t index, struct weir_cell *cells);

bool weir_types_load(struct weir_table *table, struct weir_error *error);
struct weir_datatype *weir_types_find(const struct weir_types *types, int64_t rank, int64_t key);

/* Adds the tree to the row's lines, and writes it as JSON. */
void weir_types_put_tree(struct weir_table *table, const struct weir_type_family *family,
                         FILE *json);
void weir_types_put_string(const char *text, size_t length, FILE *json);

static inline bool weir_datatype_has_pieces(const struct weir_datatype *type)
{
    return type->pieces > 0 || type->size == 0;
}
