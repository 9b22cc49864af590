/* Appends names and numbers to text. */
#include "cli/dump_text.h"

#include "base/vector.h"
#include "weir/format.h"

#include <stdarg.h>
#include <stdlib.h>

bool weir_text_grow(struct weir_text *text, size_t size)
{
    size_t count = text->count;
    text->failed |= !weir_vector_add(text, size + 1);
    text->count = count;
    return !text->failed;
}

void weir_text_put_escaped(struct weir_text *text, const char *string)
{
    size_t room = strlen(string) * WEIR_ESCAPE_GROWTH + 1;
    char *at = weir_text_room(text, room);
    if (at)
        text->count += weir_escape(string, WEIR_ESCAPE_LINE, at, room);
}

void weir_text_put_column(struct weir_text *text, const char *string)
{
    /* A spreadsheet takes quotes off before it looks for a formula. */
    if (*string && strchr("=+-@\"", *string))
        weir_text_print(text, "\\x%02x", *string++);
    weir_text_put_escaped(text, string);
}

void weir_text_put_unsigned(struct weir_text *text, uint64_t number)
{
    char *at = weir_text_room(text, WEIR_NUMBER_ROOM);
    if (at)
        weir_text_end_at(text, weir_put_unsigned(at, number));
}

void weir_text_put_signed(struct weir_text *text, int64_t number)
{
    char *at = weir_text_room(text, WEIR_NUMBER_ROOM);
    if (at)
        weir_text_end_at(text, weir_put_signed(at, number));
}

void weir_text_put_real(struct weir_text *text, double number)
{
    char *at = weir_text_room(text, WEIR_NUMBER_ROOM);
    if (at)
        weir_text_end_at(text, weir_put_fixed(at, number, 0, 6));
}

void weir_text_print(struct weir_text *text, const char *format, ...)
{
    char *printed;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&printed, format, arguments);
    va_end(arguments);
    if (length < 0) {
        text->failed = true;
        return;
    }
    weir_text_put(text, printed, (size_t)length);
    free(printed);
}
