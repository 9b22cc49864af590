/* Quantities as text, above all at the edges where a unit changes. */
#include "support/unit.h"

#include "weir/format.h"

#include <math.h>

struct example {
    double value;
    const char *text;
};

static void assert_examples(struct weir_quantity (*format)(double), const struct example *examples,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(format(examples[i].value).text, examples[i].text);
    const double unknowns[] = {WEIR_UNKNOWN, NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < COUNT(unknowns); i++)
        assert_string_equal(format(unknowns[i]).text, "unknown");
}

static void bytes(void **state)
{
    (void)state;
    const struct example examples[] = {
        {0, "0 B"},           {1023, "1023 B"},      {1024, "1.00 KiB"},     {10239, "10.0 KiB"},
        {102399, "100 KiB"},  {1048575, "1.00 MiB"}, {0x1.8p30, "1.50 GiB"}, {0x1p40, "1.00 TiB"},
        {0x1p50, "1.00 PiB"}, {0x1p63, "8.00 EiB"},  {0x1p71, "2048 EiB"},
    };
    assert_examples(weir_format_bytes, examples, COUNT(examples));
}

static void rates(void **state)
{
    (void)state;
    const struct example examples[] = {
        {0, "0 B/s"}, {0.25, "0.25 B/s"}, {1023.6, "1.00 KiB/s"}, {98.6 * 0x1p20, "98.6 MiB/s"}};
    assert_examples(weir_format_rate, examples, COUNT(examples));
}

static void durations(void **state)
{
    (void)state;
    const struct example examples[] = {
        {0, "0 s"},
        {1e-12, "<1 ns"},
        {12e-9, "12 ns"},
        {999.6e-9, "1.00 us"},
        {999.6e-6, "1.00 ms"},
        {0.012, "12.0 ms"},
        {0.9996, "1.00 s"},
        {59.94, "59.9 s"},
        {59.96, "1 min 00 s"},
        {3599.6, "1 h 00 min"},
        {7500, "2 h 05 min"},
        {86399, "1 d 00 h"},
        {400 * 86400.0 + 7200, "400 d 02 h"},
    };
    assert_examples(weir_format_duration, examples, COUNT(examples));
}

static void shares(void **state)
{
    (void)state;
    const struct example examples[] = {{0, "0%"},       {1e-6, "<0.1%"}, {0.042, "4.2%"},
                                       {0.0996, "10%"}, {1, "100%"},     {2.5, "250%"}};
    assert_examples(weir_format_share, examples, COUNT(examples));
}

static void counts(void **state)
{
    (void)state;
    assert_string_equal(weir_format_count(0).text, "0");
    assert_string_equal(weir_format_count(999).text, "999");
    assert_string_equal(weir_format_count(20590).text, "20,590");
    assert_string_equal(weir_format_count(INT64_MAX).text, "9,223,372,036,854,775,807");
    assert_string_equal(weir_format_count(WEIR_UNKNOWN).text, "unknown");
}

static void ratios(void **state)
{
    (void)state;
    assert_true(weir_ratio(3, 2) == 1.5);
    assert_true(weir_ratio(0, 2) == 0);
    assert_true(weir_ratio(3, 0) == WEIR_UNKNOWN);
    assert_true(weir_ratio(WEIR_UNKNOWN, 2) == WEIR_UNKNOWN);
    assert_true(weir_ratio(3, WEIR_UNKNOWN) == WEIR_UNKNOWN);
    assert_true(weir_ratio(1e300, 1e-300) == WEIR_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes),  cmocka_unit_test(rates),  cmocka_unit_test(durations),
        cmocka_unit_test(shares), cmocka_unit_test(counts), cmocka_unit_test(ratios),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
