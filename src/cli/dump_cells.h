/* The values of CSV and JSON. The two have the same keys and the same numbers. */
#pragma once

#include "cli/dump.h"

/* The keys that every row begins with. */
#define WEIR_ROW_KEYS "module,rank,id,name,mount,file_system,incomplete"

/* Begins a row with the values of those keys. */
void weir_cells_begin(const struct weir_dump *dump, const char *module, int64_t rank, uint64_t id,
                      bool is_incomplete, struct weir_text *text);
void weir_cells_begin_row(const struct weir_dump *dump, const struct weir_section *section,
                          const struct weir_cursor *row, struct weir_text *text);

/* Text from a log. NULL or empty is unknown. */
void weir_cells_put_text(struct weir_text *text, bool is_json, const char *value);

/* What comes between a value and the last. */
#define WEIR_KEY(is_json, key) ((is_json) ? ",\"" key "\":" : ",")

static inline char *weir_put_unknown(char *at, bool is_json)
{
    return is_json ? weir_put_string(at, "null") : at;
}

static inline char *weir_put_integer_cell(char *at, bool is_json, int64_t value)
{
    return value == WEIR_UNKNOWN ? weir_put_unknown(at, is_json) : weir_put_signed(at, value);
}

/* A string in JSON, whose readers often keep only 53 bits of a number. */
static inline char *weir_put_id_cell(char *at, bool is_json, uint64_t id)
{
    *at = '"';
    at = weir_put_unsigned(at + is_json, id);
    *at = '"';
    return at + is_json;
}

/* To the nanosecond. One decimal always stays, so that readers give a column one type. */
static inline char *weir_put_real_cell(char *at, bool is_json, double value)
{
    if (value == 0)
        return weir_put_string(at, "0.0");
    if (value == WEIR_UNKNOWN || !isfinite(value))
        return weir_put_unknown(at, is_json);
    at = weir_put_fixed(at, value, 0, 9);
    while (at[-1] == '0' && at[-2] != '.')
        at--;
    return at;
}
