/* A log's detail on one topic, as a table. docs/show.md defines the topics and their columns.
 *
 * Text may hold any bytes but NUL, in notes too: see weir_escape. A table borrows from its log, so
 * free it before closing that. Only one thread may use a table at a time. */
#pragma once

#include "log.h"

struct weir_topic;
struct weir_table;

/* Lists are read by counting from 0 until the result is NULL. */
WEIR_API const struct weir_topic *weir_topic_at(size_t index);
WEIR_API const struct weir_topic *weir_topic_find(const char *name); /* or NULL */
WEIR_API const char *weir_topic_name(const struct weir_topic *topic);
WEIR_API const char *weir_topic_description(const struct weir_topic *topic);
/* What the parts of its rows are, such as "layers"; NULL if they have none. */
WEIR_API const char *weir_topic_parts(const struct weir_topic *topic);

/* A column's type and unit, with the member of its cells that holds the value. */
enum weir_column_kind {
    WEIR_COLUMN_COUNT,    /* integer */
    WEIR_COLUMN_BYTES,    /* integer */
    WEIR_COLUMN_NUMBER,   /* integer: a rank, a process id or a code, which is not for adding up */
    WEIR_COLUMN_SECONDS,  /* real */
    WEIR_COLUMN_SHARE,    /* real: a fraction of 1 */
    WEIR_COLUMN_TEXT,     /* text */
    WEIR_COLUMN_INTEGERS, /* integers and length */
    WEIR_COLUMN_JSON,     /* text: one valid JSON value */
};

struct weir_column {
    const char *key;     /* a stable word for programs */
    const char *heading; /* for people; NULL if the column is only for programs */
    enum weir_column_kind kind;
};

WEIR_API const struct weir_column *weir_topic_column(const struct weir_topic *topic, size_t index);

/* A cell that does not apply to its row is not set. A set number is WEIR_UNKNOWN if the log does
 * not tell it. */
struct weir_cell {
    bool is_set;
    union {
        int64_t integer;
        double real;
        const char *text;
        const int64_t *integers;
    };
    size_t length;
};

struct weir_row {
    const struct weir_cell *cells; /* one for each column */
    size_t depth;                  /* in a tree, where a row follows its parent; otherwise 0 */
    const struct weir_row *parts;  /* a breakdown of the row in the same columns */
    size_t part_count;
    const char *const *lines; /* for people, to show beneath the row */
    size_t line_count;
};

/* If the log has nothing on the topic, the table has no rows and a first note of kind "no-data". */
WEIR_API struct weir_table *weir_table_new(const struct weir_log *log,
                                           const struct weir_topic *topic,
                                           struct weir_error *error);
WEIR_API void weir_table_free(struct weir_table *table);

WEIR_API const struct weir_topic *weir_table_topic(const struct weir_table *table);
WEIR_API const struct weir_note *weir_table_note(const struct weir_table *table, size_t index);
WEIR_API size_t weir_table_row_count(const struct weir_table *table);

/* Rows come costliest first. Each is made on demand, and lasts until the next call. */
WEIR_API const struct weir_row *weir_table_row(struct weir_table *table, size_t index,
                                               struct weir_error *error);
