/* Quantities and names as text for people. Nothing here allocates or depends on the locale. */
#pragma once

#include "types.h"

/* Returned by value, so `weir_format_bytes(n).text` lasts until the end of its statement. */
struct weir_quantity {
    char text[32];
};

/* Each gives "unknown" for a value that is negative or not finite. */
WEIR_API struct weir_quantity weir_format_bytes(double bytes);      /* 512 B, 1.50 GiB */
WEIR_API struct weir_quantity weir_format_rate(double per_second);  /* 98.6 MiB/s */
WEIR_API struct weir_quantity weir_format_duration(double seconds); /* 12.0 ms, 2 h 05 min */
WEIR_API struct weir_quantity weir_format_share(double fraction);   /* 4.2%, 63% */
WEIR_API struct weir_quantity weir_format_count(int64_t count);     /* 20,590 */

/* A rate or a share: WEIR_UNKNOWN if the amount is unknown or there is nothing to divide by. */
WEIR_API double weir_ratio(double amount, double over);

enum weir_escape_mode {
    WEIR_ESCAPE_INVALID, /* only bytes that are not UTF-8 */
    WEIR_ESCAPE_LINE,    /* also control characters and line separators */
    WEIR_ESCAPE_WORD,    /* also spaces */
};

/* Text grows by at most this factor. */
enum { WEIR_ESCAPE_GROWTH = 4 };

/* Copies text with unwanted bytes as \t, \n, \r or \xNN. As snprintf does, it writes at most `size`
 * bytes, NUL included, and returns the whole length. It never cuts a character or an escape. */
WEIR_API size_t weir_escape(const char *text, enum weir_escape_mode mode, char *out, size_t size);
