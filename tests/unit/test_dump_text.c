/* The dump's own number formatting gives the same characters as printf. */
#include "support/unit.h"

#include "cli/dump_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void assert_text(struct weir_text *text, const char *expected)
{
    weir_text_put(text, "", 1);
    assert_string_equal(text->items, expected);
    free(text->items);
}

static void assert_real(double number)
{
    char expected[1024];
    struct weir_text text = {0};
    snprintf(expected, sizeof expected, "%f %f", number, -number);
    weir_text_put_real(&text, number);
    weir_text_put_string(&text, " ");
    weir_text_put_real(&text, -number);
    assert_text(&text, expected);

    char written[2 * WEIR_NUMBER_ROOM];
    snprintf(expected, sizeof expected, "%12.4f%.9f", -number, number);
    *weir_put_fixed(weir_put_fixed(written, -number, 12, 4), number, 0, 9) = '\0';
    assert_string_equal(written, expected);
}

static void aligned_integers_of_every_length(void **state)
{
    (void)state;
    for (int i = 0; i < 4 * 19; i++) {
        int64_t number = ((int64_t)weir_powers_of_ten[i / 4] - i % 2) * (i & 2 ? -1 : 1);
        char expected[64], written[WEIR_NUMBER_ROOM];
        snprintf(expected, sizeof expected, "%16" PRId64, number);
        *weir_put_aligned(written, number, 16) = '\0';
        assert_string_equal(written, expected);
    }
}

static void integers(void **state)
{
    (void)state;
    const int64_t numbers[] = {0, 9, 10, 99, 100, -1, -10, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        char expected[64];
        struct weir_text text = {0};
        snprintf(expected, sizeof expected, "%" PRId64 "%" PRIu64, numbers[i],
                 (uint64_t)numbers[i]);
        weir_text_put_signed(&text, numbers[i]);
        weir_text_put_unsigned(&text, (uint64_t)numbers[i]);
        assert_text(&text, expected);
    }
}

static void reals_at_the_edges(void **state)
{
    (void)state;
    const double numbers[] = {0,      DBL_TRUE_MIN, 0x1p-22, 5e-7,     0.9999995, 9.9999999,
                              0x1p53, 0x1p63,       DBL_MAX, INFINITY, NAN};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        assert_real(numbers[i]);
        assert_real(nextafter(numbers[i], 0));
        assert_real(nextafter(numbers[i], INFINITY));
    }
}

static void reals_at_and_near_ties(void **state)
{
    (void)state;
    for (int i = 0; i < 20000; i++) {
        assert_real(i / 128.0);
        assert_real((i + 0.5) / 1e6);
    }
}

static void random_reals(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++)
        assert_real(ldexp((double)random_word(&random), i % 100 - 95));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),           cmocka_unit_test(aligned_integers_of_every_length),
        cmocka_unit_test(reals_at_the_edges), cmocka_unit_test(reals_at_and_near_ties),
        cmocka_unit_test(random_reals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
