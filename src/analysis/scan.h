/* Streams a module's rows into a struct, by a table of counter names. */
#pragma once

#include "analysis/prose.h"
#include "weir/log.h"

/* Counters that name the same member are added up. One that a log lacks is unknown, or empty. */
struct weir_field {
    const char *counter; /* without its prefix; NULL ends the table */
    size_t offset;
    enum weir_type type;
};

#define WEIR_TYPE_OF(value)                                                                        \
    _Generic(value, int64_t : WEIR_TYPE_INTEGER, double : WEIR_TYPE_REAL, default : WEIR_TYPE_TEXT)
#define WEIR_FIELD(counter, row, member)                                                           \
    {                                                                                              \
        counter, offsetof(struct row, member), WEIR_TYPE_OF(((struct row *)0)->member)             \
    }

struct weir_scan {
    const char *module, *prefix;
    enum weir_rows rows;
    const struct weir_field *fields;
    void *row;           /* filled before each visit */
    weir_visitor *visit; /* NULL if only the last row is wanted */
    void *context;
};

/* NULL if the log has no such section that can be read. */
const struct weir_module *weir_scan_module(const struct weir_log *log, const char *name);

/* The counter whose name has these two parts, or -1. */
int weir_scan_counter(const struct weir_module *module, const char *start, const char *end);

/* The same for an integer counter of the module of that name, such as one that may be negative,
 * which a scan takes for unknown. */
int weir_scan_integer(const struct weir_log *log, const char *name, const char *end);

/* A section that cannot be read has no rows here: a note names it. */
bool weir_scan_run(const struct weir_log *log, const struct weir_scan *scan,
                   struct weir_error *error);

/* A row's text lasts only until the next row. This points a copy of the row at text that lasts. */
void weir_scan_keep_texts(const struct weir_field *fields, void *row, struct weir_prose *prose);
