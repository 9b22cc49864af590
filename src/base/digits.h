/* Decimal numbers without libc, whose own routines may allocate, lock or set errno. */
#pragma once

#include <stdint.h>

enum { WEIR_DIGITS_LONGEST = 21 };

/* Both return the place after the last digit. */
static inline const char *weir_digits_read(const char *text, uint64_t *number)
{
    for (*number = 0; *text >= '0' && *text <= '9'; text++)
        *number = *number * 10 + (uint64_t)(*text - '0');
    return text;
}

static inline char *weir_digits_write(uint64_t number, char *text)
{
    char *end = text + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    *end = '\0';
    for (char *place = end; place > text; number /= 10)
        *--place = (char)('0' + number % 10);
    return end;
}
