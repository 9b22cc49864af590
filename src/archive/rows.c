/* Packs the wanted values of rows into bytes, and binds them to inserts. */
#include "archive/rows.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_GATHERED = 1 << 20 };

/* A row is its head, and then for each wanted column one of SQLite's type codes and the value. */
struct head {
    const struct weir_sql_table *table;
    int64_t rowid;
};

struct weir_summary *weir_rows_summary(struct weir_rows_out *out, struct weir_error *error)
{
    if (!out->summary)
        out->summary = weir_summary_new(out->log, error);
    return out->summary;
}

bool weir_rows_want(const struct weir_rows_out *out, size_t count)
{
    for (size_t i = out->column; i < out->table->columns.count && i - out->column < count; i++)
        if (out->table->columns.items[i].is_wanted)
            return true;
    return false;
}

/* Gives whether the value is to follow. */
static bool begin_value(struct weir_rows_out *out, uint8_t type)
{
    if (out->column == 0) {
        /* Rows lie in order of job, whichever thread inserts first. */
        struct head head = {out->table, (out->job << WEIR_ROW_BITS) + out->count++};
        weir_bytes_put(&out->gathered, &head, sizeof head);
    }
    if (!out->table->columns.items[out->column++].is_wanted)
        return false;
    weir_bytes_put(&out->gathered, &type, 1);
    return true;
}

void weir_rows_null(struct weir_rows_out *out)
{
    begin_value(out, SQLITE_NULL);
}

void weir_rows_integer(struct weir_rows_out *out, int64_t value)
{
    if (begin_value(out, SQLITE_INTEGER))
        weir_bytes_put(&out->gathered, &value, sizeof value);
}

void weir_rows_real(struct weir_rows_out *out, double value)
{
    if (!isfinite(value))
        weir_rows_null(out);
    else if (begin_value(out, SQLITE_FLOAT))
        weir_bytes_put(&out->gathered, &value, sizeof value);
}

void weir_rows_count(struct weir_rows_out *out, int64_t value)
{
    if (value < 0)
        weir_rows_null(out);
    else
        weir_rows_integer(out, value);
}

void weir_rows_amount(struct weir_rows_out *out, double value)
{
    weir_rows_real(out, value < 0 ? NAN : value);
}

void weir_rows_text(struct weir_rows_out *out, const char *text)
{
    if (!text || !*text)
        weir_rows_null(out);
    else if (begin_value(out, SQLITE_TEXT))
        weir_bytes_put(&out->gathered, text, strlen(text) + 1);
}

void weir_rows_id(struct weir_rows_out *out, uint64_t id)
{
    char text[24];
    if (begin_value(out, SQLITE_TEXT))
        weir_bytes_put(&out->gathered, text, (size_t)sprintf(text, "%" PRIu64, id) + 1);
}

void weir_rows_list(struct weir_rows_out *out, const int64_t *items, size_t count)
{
    if (!begin_value(out, SQLITE_TEXT))
        return;
    weir_bytes_put(&out->gathered, "[", 1);
    for (size_t i = 0; i < count; i++) {
        char text[24];
        int length = sprintf(text, "%s%" PRId64, i ? "," : "", items[i]);
        weir_bytes_put(&out->gathered, text, (size_t)length);
    }
    weir_bytes_put(&out->gathered, "]", sizeof "]");
}

bool weir_rows_end(struct weir_rows_out *out, struct weir_error *error)
{
    while (out->column < out->table->columns.count)
        weir_rows_null(out);
    out->column = 0;
    if (out->gathered.failed)
        return weir_fail_memory(error);
    return out->gathered.count < MOST_GATHERED || out->spill(out, error);
}

static const uint8_t *bind_value(sqlite3_stmt *insert, int parameter, const uint8_t *at)
{
    uint8_t type = *at++;
    if (type == SQLITE_NULL) {
        sqlite3_bind_null(insert, parameter);
        return at;
    }
    if (type == SQLITE_TEXT) {
        weir_sql_bind_text(insert, parameter, (const char *)at);
        return at + strlen((const char *)at) + 1;
    }
    union weir_value value;
    memcpy(&value, at, sizeof value);
    if (type == SQLITE_INTEGER)
        sqlite3_bind_int64(insert, parameter, value.integer);
    else
        sqlite3_bind_double(insert, parameter, value.real);
    return at + sizeof value;
}

bool weir_rows_insert(struct weir_rows_out *out, struct weir_error *error)
{
    for (size_t done = 0; done < out->gathered.count;) {
        struct head head;
        const uint8_t *at = out->gathered.items + done;
        memcpy(&head, at, sizeof head);
        at += sizeof head;
        sqlite3_stmt *insert = head.table->insert;
        sqlite3_bind_int64(insert, 1, head.rowid);
        sqlite3_bind_int64(insert, 2, out->job);
        for (int i = 3, last = sqlite3_bind_parameter_count(insert); i <= last; i++)
            at = bind_value(insert, i, at);
        if (!weir_sql_finish(insert, error))
            return false;
        done = (size_t)(at - out->gathered.items);
    }
    out->gathered.count = 0;
    return true;
}
