/* Appends names and numbers to text. */
#include "cli/dump_text.h"

#include "base/digits.h"
#include "base/vector.h"
#include "weir/format.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MILLION = 1000000, DECIMALS = 6, MANTISSA_BITS = 53 };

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
    if (weir_text_reserve(text, room))
        text->count += weir_escape(string, WEIR_ESCAPE_LINE, text->items + text->count, room);
}

void weir_text_put_unsigned(struct weir_text *text, uint64_t number)
{
    if (weir_text_reserve(text, WEIR_DIGITS_LONGEST))
        text->count = (size_t)(weir_digits_write(number, text->items + text->count) - text->items);
}

void weir_text_put_signed(struct weir_text *text, int64_t number)
{
    if (number < 0)
        weir_text_put(text, "-", 1);
    weir_text_put_unsigned(text, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

/* Rounds a fraction to millionths, ties to even. A product of doubles would round twice, so this
 * multiplies the mantissa as an integer. */
static uint64_t millionths(double fraction)
{
    if (fraction < 0x1p-22)
        return 0;
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(fraction, &exponent) * 0x1p53);
    int shift = MANTISSA_BITS - exponent;
    unsigned __int128 scaled = (unsigned __int128)mantissa * MILLION;
    unsigned __int128 under_half = ((unsigned __int128)1 << (shift - 1)) - 1;
    return (uint64_t)((scaled + under_half + (scaled >> shift & 1)) >> shift);
}

void weir_text_put_real(struct weir_text *text, double number)
{
    double size = fabs(number);
    if (!(size < 0x1p63)) {
        weir_text_print(text, "%f", number);
        return;
    }
    uint64_t whole = (uint64_t)size, part = millionths(size - (double)whole);
    if (signbit(number))
        weir_text_put(text, "-", 1);
    weir_text_put_unsigned(text, whole + part / MILLION);
    /* A leading 1 keeps the zeros after it, and then gives its place to the point. */
    char decimals[WEIR_DIGITS_LONGEST];
    weir_digits_write(MILLION + part % MILLION, decimals);
    decimals[0] = '.';
    weir_text_put(text, decimals, 1 + DECIMALS);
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
