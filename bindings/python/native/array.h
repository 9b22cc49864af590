/* Columns in Arrow's layout. Nothing here needs Python, so all of it runs without the GIL. */
#pragma once

#include "base/error.h"
#include "base/index.h"
#include "base/vector.h"

#include <stdatomic.h>

/* With what `values` holds, and what stands there for unknown. */
enum weir_array_kind {
    WEIR_ARRAY_KEY,     /* int64_t, always known */
    WEIR_ARRAY_INTEGER, /* int64_t; -1 */
    WEIR_ARRAY_ID,      /* uint64_t; 0 */
    WEIR_ARRAY_REAL,    /* double; NaN */
    WEIR_ARRAY_TEXT,    /* int32_t, the number of a label in its child; -1 */
    WEIR_ARRAY_LABELS,  /* int64_t, where each begins in `bytes`, and where the last ends */
    WEIR_ARRAY_LIST,    /* int64_t, the same for the items in its child */
    WEIR_ARRAY_TABLE,   /* nothing: its children are the columns */
};

/* Its shape is fixed once it is shared, so any thread may hold and drop it. */
struct weir_array {
    atomic_size_t holders;
    enum weir_array_kind kind;
    const char *name, *description; /* static */
    size_t length;
    void *values;
    size_t room; /* the bytes at `values` */
    bool is_mapped;
    WEIR_VECTOR(struct weir_array *) children;
    WEIR_VECTOR(char) bytes;
    struct weir_index labels; /* by a hash of their text */
};

struct weir_array *weir_array_new_table(void);
struct weir_array *weir_array_hold(struct weir_array *array);
void weir_array_drop(struct weir_array *array);

size_t weir_array_width(const struct weir_array *array);
/* How many items `values` has. */
size_t weir_array_value_count(const struct weir_array *array);

/* For array.c. */
bool weir_array_lengthen(struct weir_array *array, size_t count);
void weir_array_free_values(struct weir_array *array);

/* A guess at a table's final length, which only makes it quicker to fill. */
void weir_array_expect_rows(struct weir_array *table, size_t count);
/* Gives up the rows that were added and not needed. */
void weir_array_keep_rows(struct weir_array *table, size_t count);

struct weir_array_column {
    enum weir_array_kind kind;
    const char *name, *description;
};

/* These fail only if memory ran out, after which the table is only fit to drop. */
bool weir_array_add_column(struct weir_array *table, struct weir_array_column column);
/* Lengthens a table and all its columns by rows that the caller then fills, in order. */
bool weir_array_add_rows(struct weir_array *table, size_t count);
/* The value that stands for some text in a text column. NULL and empty text are unknown. */
bool weir_array_encode(struct weir_array *column, const char *text, int32_t *code);
bool weir_array_set_list(struct weir_array *column, size_t row, const int64_t *items, size_t count);
