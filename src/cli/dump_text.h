/* Text that grows at its end, with number formatting fast enough for millions of lines. */
#pragma once

#include "weir/types.h"

#include <string.h>

/* Start from zeros, and free `items` when done. There is no closing NUL. */
struct weir_text {
    char *items;
    size_t count, capacity;
    bool failed; /* memory ran out, so something is missing */
};

bool weir_text_grow(struct weir_text *text, size_t size);

/* Makes sure of room for `size` more bytes. */
static inline bool weir_text_reserve(struct weir_text *text, size_t size)
{
    return size < text->capacity - text->count || weir_text_grow(text, size);
}

static inline void weir_text_put(struct weir_text *text, const char *bytes, size_t size)
{
    if (!weir_text_reserve(text, size))
        return;
    memcpy(text->items + text->count, bytes, size);
    text->count += size;
}

static inline void weir_text_put_string(struct weir_text *text, const char *string)
{
    weir_text_put(text, string, strlen(string));
}

/* For anything that comes from a log: it stays within its line and its column. */
void weir_text_put_escaped(struct weir_text *text, const char *string);

void weir_text_put_unsigned(struct weir_text *text, uint64_t number);
void weir_text_put_signed(struct weir_text *text, int64_t number);
/* The same characters as printf's %f. */
void weir_text_put_real(struct weir_text *text, double number);

/* For lines that come once for a log or a module. */
__attribute__((format(printf, 2, 3))) void weir_text_print(struct weir_text *text,
                                                           const char *format, ...);
