/* What a topic gives to a table, and what it has to work with. */
#pragma once

#include "analysis/prose.h"
#include "weir/table.h"

enum { WEIR_MOST_COLUMNS = 32, WEIR_MOST_PARTS = 16 };

struct weir_topic {
    const char *name, *description;
    const char *absence;               /* the sentence for a log that has nothing on it */
    const char *parts;                 /* or NULL */
    const struct weir_column *columns; /* NULL key at the end. A tree indents the last one shown. */
    size_t state_size;
    /* Reads the log into a compact state, and sets the row count and any notes. */
    bool (*load)(struct weir_table *table, struct weir_error *error);
    /* Sets the cells of one row. */
    void (*fill)(struct weir_table *table, size_t index, struct weir_cell *cells);
    /* Frees what the state points to, even after a failed load. May be NULL. */
    void (*release)(void *state);
};

struct weir_table {
    const struct weir_topic *topic;
    const struct weir_log *log;
    void *state; /* the topic's own; it starts from zeros */
    size_t row_count;
    struct weir_prose prose;   /* lasts as long as the table */
    struct weir_prose scratch; /* lasts as long as the row */
    struct weir_row row, parts[WEIR_MOST_PARTS];
    struct weir_cell cells[1 + WEIR_MOST_PARTS][WEIR_MOST_COLUMNS];
    WEIR_VECTOR(const char *) lines;
};

#define WEIR_TOPIC(name) extern const struct weir_topic weir_topic_##name;
#include "analysis/topics.def"
#undef WEIR_TOPIC

/* The number of the column with this key, which the topic must have. */
size_t weir_topic_column_number(const struct weir_topic *topic, const char *key);

/* These add to the row being filled. The first gives the part's cells. */
struct weir_cell *weir_table_add_part(struct weir_table *table);
void weir_table_add_line(struct weir_table *table, const char *line);

static inline struct weir_cell weir_integer_cell(int64_t integer)
{
    return (struct weir_cell){true, .integer = integer < 0 ? WEIR_UNKNOWN : integer};
}

static inline struct weir_cell weir_real_cell(double real)
{
    return (struct weir_cell){true, .real = real >= 0 ? real : WEIR_UNKNOWN};
}

/* Empty text leaves the cell unset. */
static inline struct weir_cell weir_text_cell(const char *text)
{
    return (struct weir_cell){text && *text, .text = text};
}

static inline struct weir_cell weir_integers_cell(const int64_t *integers, size_t length)
{
    return (struct weir_cell){true, .integers = integers, .length = length};
}
