/* The rows of one log on their way to the store. A thread gathers them without the lock, and
 * inserts them whenever they grow large. */
#pragma once

#include "archive/tables.h"
#include "log/wire.h"

/* A rowid is a job and the number of a row within its log. */
enum { WEIR_ROW_BITS = 32 };

struct weir_rows_out {
    const struct weir_log *log;
    const char *path, *stamp;
    int64_t job;
    const struct weir_sql_table *table;
    /* Inserts what has gathered, by weir_rows_insert under the lock. */
    bool (*spill)(struct weir_rows_out *out, struct weir_error *error);

    struct weir_summary *summary;
    size_t column; /* the next to be put */
    int64_t count; /* of rows begun */
    struct weir_bytes gathered;
};

/* Made on first use, and freed by whoever closes the log. */
struct weir_summary *weir_rows_summary(struct weir_rows_out *out, struct weir_error *error);

/* Whether any of the row's next `count` columns is wanted. */
bool weir_rows_want(const struct weir_rows_out *out, size_t count);

/* Each puts the next column of the current row, and begins a row if there is none. */
void weir_rows_null(struct weir_rows_out *out);
void weir_rows_integer(struct weir_rows_out *out, int64_t value);
void weir_rows_real(struct weir_rows_out *out, double value);     /* NULL unless finite */
void weir_rows_count(struct weir_rows_out *out, int64_t value);   /* NULL if negative */
void weir_rows_amount(struct weir_rows_out *out, double value);   /* the same */
void weir_rows_text(struct weir_rows_out *out, const char *text); /* NULL if empty */
/* As decimal text, since SQLite has no unsigned integers. */
void weir_rows_id(struct weir_rows_out *out, uint64_t id);
/* As a JSON array. */
void weir_rows_list(struct weir_rows_out *out, const int64_t *items, size_t count);

/* Ends the row. Columns that were not put are NULL. */
bool weir_rows_end(struct weir_rows_out *out, struct weir_error *error);

bool weir_rows_insert(struct weir_rows_out *out, struct weir_error *error);
