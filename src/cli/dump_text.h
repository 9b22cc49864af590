/* Text that grows at its end. Hot loops ask once for room, write through the pointer, and say where
 * they ended. */
#pragma once

#include "cli/dump_digits.h"
#include "weir/types.h"

/* Start from zeros, and free `items` when done. There is no closing NUL. */
struct weir_text {
    char *items;
    size_t count, capacity;
    bool failed; /* memory ran out, so something is missing */
};

/* Every text has this much room past its end, so that it can be copied in whole chunks. */
enum { WEIR_TEXT_CHUNK = 64 };

bool weir_text_grow(struct weir_text *text, size_t size);

/* The text's end, with room for `size` more bytes, or NULL. */
static inline char *weir_text_room(struct weir_text *text, size_t size)
{
    size += WEIR_TEXT_CHUNK;
    return size < text->capacity - text->count || weir_text_grow(text, size)
               ? text->items + text->count
               : NULL;
}

static inline void weir_text_end_at(struct weir_text *text, const char *end)
{
    text->count = (size_t)(end - text->items);
}

/* Copies from within one text into the room of another. */
static inline char *weir_put_chunks(char *at, const char *piece, size_t size)
{
    memcpy(at, piece, WEIR_TEXT_CHUNK);
    for (size_t done = WEIR_TEXT_CHUNK; done < size; done += WEIR_TEXT_CHUNK)
        memcpy(at + done, piece + done, WEIR_TEXT_CHUNK);
    return at + size;
}

static inline char *weir_put_string(char *at, const char *string)
{
    return mempcpy(at, string, strlen(string));
}

static inline void weir_text_put(struct weir_text *text, const char *bytes, size_t size)
{
    char *at = weir_text_room(text, size);
    if (at)
        weir_text_end_at(text, mempcpy(at, bytes, size));
}

static inline void weir_text_put_string(struct weir_text *text, const char *string)
{
    weir_text_put(text, string, strlen(string));
}

/* For anything that comes from a log: it stays within its line and its column. */
void weir_text_put_escaped(struct weir_text *text, const char *string);
/* The same for what begins a column, which a spreadsheet must not take for a formula. */
void weir_text_put_column(struct weir_text *text, const char *string);

void weir_text_put_unsigned(struct weir_text *text, uint64_t number);
void weir_text_put_signed(struct weir_text *text, int64_t number);
/* The same characters as printf's %f. */
void weir_text_put_real(struct weir_text *text, double number);

/* For lines that are few. */
__attribute__((format(printf, 2, 3))) void weir_text_print(struct weir_text *text,
                                                           const char *format, ...);
