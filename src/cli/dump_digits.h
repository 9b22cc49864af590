/* Writes numbers fast enough for millions of lines. Each function returns the place after what it
 * wrote, and may scribble on the room that is left. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Enough for any one number: the greatest double has 309 digits before its point. */
enum { WEIR_NUMBER_ROOM = 352, WEIR_WIDEST_FIELD = 16 };

static const uint64_t weir_powers_of_ten[] = {1U,
                                              10U,
                                              100U,
                                              1000U,
                                              10000U,
                                              100000U,
                                              1000000U,
                                              10000000U,
                                              100000000U,
                                              1000000000U,
                                              10000000000U,
                                              100000000000U,
                                              1000000000000U,
                                              10000000000000U,
                                              100000000000000U,
                                              1000000000000000U,
                                              10000000000000000U,
                                              100000000000000000U,
                                              1000000000000000000U,
                                              10000000000000000000U};

static inline int weir_digit_count(uint64_t number)
{
    /* 1233 / 4096 is just under the logarithm of 2. */
    int least = (64 - __builtin_clzll(number | 1)) * 1233 >> 12;
    return least + ((number | 1) >= weir_powers_of_ten[least]);
}

/* `count` is at least the number's own, and zeros make up the rest. */
static inline char *weir_put_digits(char *at, uint64_t number, int count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, number /= 100)
        memcpy(at + left - 2, pairs + number % 100 * 2, 2);
    if (left)
        *at = (char)('0' + number);
    return at + count;
}

static inline char *weir_put_unsigned(char *at, uint64_t number)
{
    return number < 10 ? weir_put_digits(at, number, 1)
                       : weir_put_digits(at, number, weir_digit_count(number));
}

static inline char *weir_put_signed(char *at, int64_t number)
{
    *at = '-';
    return weir_put_unsigned(at + (number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

/* Right-aligns a number of `length` characters, and writes its sign. */
static inline char *weir_put_margin(char *at, int width, int length, int is_negative)
{
    memset(at, ' ', WEIR_WIDEST_FIELD);
    at += width > length + is_negative ? width - length - is_negative : 0;
    *at = '-';
    return at + is_negative;
}

/* As printf's %*ld. */
static inline char *weir_put_aligned(char *at, int64_t number, int width)
{
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    int count = weir_digit_count(size);
    return weir_put_digits(weir_put_margin(at, width, count, number < 0), size, count);
}

/* As printf's %*.*f, with 1 to 9 decimals. */
__attribute__((always_inline)) static inline char *weir_put_fixed(char *at, double number,
                                                                  int width, int decimals)
{
    double size = fabs(number);
    if (size < 0x1p62) {
        int64_t one = (int64_t)weir_powers_of_ten[decimals], whole = (int64_t)size;
        double scaled = (size - (double)whole) * (double)one;
        int64_t part = (int64_t)(scaled + 0.5); // NOLINT(bugprone-incorrect-roundings)
        /* The product is itself rounded, so near a tie only printf can tell. */
        if (fabs(scaled - (double)part) < 0.49999) {
            whole += part == one;
            int count = weir_digit_count((uint64_t)whole);
            at = weir_put_margin(at, width, count + 1 + decimals, signbit(number) != 0);
            at = weir_put_digits(at, (uint64_t)whole, count);
            *at++ = '.';
            return weir_put_digits(at, part == one ? 0 : (uint64_t)part, decimals);
        }
    }
    return at + snprintf(at, WEIR_NUMBER_ROOM, "%*.*f", width, decimals, number);
}
