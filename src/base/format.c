/* Sizes, rates, durations, shares and counts as text. Each value is rounded first and its unit
 * chosen afterwards, so nothing reads "1000 ms" or "1024 KiB". */
#include "weir/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 1, 2))) static struct weir_quantity worded(const char *format, ...)
{
    struct weir_quantity quantity;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(quantity.text, sizeof quantity.text, format, arguments);
    va_end(arguments);
    return quantity;
}

/* The upper bound keeps every rounded value within 64 bits. */
static bool is_known(double value, double bound)
{
    return value >= 0 && value < bound;
}

static int64_t nearest(double value)
{
    return (int64_t)(value + 0.5);
}

/* Three significant digits, from integers because printf's decimal point follows the locale. */
static struct weir_quantity three_digits(double value, const char *unit, const char *suffix)
{
    int64_t hundredths = nearest(value * 100), tenths = nearest(value * 10);
    if (hundredths < 1000)
        return worded("%d.%02d %s%s", (int)hundredths / 100, (int)hundredths % 100, unit, suffix);
    if (tenths < 1000)
        return worded("%d.%d %s%s", (int)tenths / 10, (int)tenths % 10, unit, suffix);
    return worded("%" PRId64 " %s%s", nearest(value), unit, suffix);
}

static struct weir_quantity in_bytes(double value, const char *suffix)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (!is_known(value, 1e30))
        return worded("unknown");
    size_t unit = 0;
    for (; value >= 1023.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        value /= 1024;
    if (unit == 0 && (value >= 10 || value == (double)nearest(value)))
        return worded("%" PRId64 " B%s", nearest(value), suffix);
    return three_digits(value, units[unit], suffix);
}

struct weir_quantity weir_format_bytes(double bytes)
{
    return in_bytes(bytes, "");
}

struct weir_quantity weir_format_rate(double per_second)
{
    return in_bytes(per_second, "/s");
}

static struct weir_quantity long_duration(double seconds)
{
    int64_t whole = nearest(seconds), minutes = nearest(seconds / 60);
    int64_t hours = nearest(seconds / 3600);
    if (whole < 3600)
        return worded("%d min %02d s", (int)whole / 60, (int)whole % 60);
    if (minutes / 60 < 24)
        return worded("%d h %02d min", (int)minutes / 60, (int)minutes % 60);
    return worded("%" PRId64 " d %02d h", hours / 24, (int)(hours % 24));
}

struct weir_quantity weir_format_duration(double seconds)
{
    if (!is_known(seconds, 1e17))
        return worded("unknown");
    if (seconds == 0)
        return worded("0 s");
    if (seconds < 0.5e-9)
        return worded("<1 ns");
    if (nearest(seconds * 10) >= 600)
        return long_duration(seconds);
    if (nearest(seconds * 1e9) < 1000)
        return worded("%" PRId64 " ns", nearest(seconds * 1e9));
    if (nearest(seconds * 1e6) < 1000)
        return three_digits(seconds * 1e6, "us", "");
    if (nearest(seconds * 1e3) < 1000)
        return three_digits(seconds * 1e3, "ms", "");
    return three_digits(seconds, "s", "");
}

struct weir_quantity weir_format_share(double fraction)
{
    if (!is_known(fraction, 1e12))
        return worded("unknown");
    int64_t tenths = nearest(fraction * 1000);
    if (tenths == 0)
        return worded("%s%%", fraction > 0 ? "<0.1" : "0");
    if (tenths < 100)
        return worded("%d.%d%%", (int)tenths / 10, (int)tenths % 10);
    return worded("%" PRId64 "%%", nearest(fraction * 100));
}

struct weir_quantity weir_format_count(int64_t count)
{
    if (count < 0)
        return worded("unknown");
    struct weir_quantity digits = worded("%" PRId64, count), grouped = {{0}};
    size_t length = strlen(digits.text), used = 0;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            grouped.text[used++] = ',';
        grouped.text[used++] = digits.text[i];
    }
    return grouped;
}

double weir_ratio(double amount, double over)
{
    return amount >= 0 && over > 0 && isfinite(amount / over) ? amount / over : WEIR_UNKNOWN;
}
