/* Keys are numbered in order of first sight. */
#include "support/unit.h"

#include "base/index.h"

static void zero_and_all_ones_are_keys_like_any_other(void **state)
{
    (void)state;
    struct weir_index index = {0};
    assert_int_equal(weir_index_find(&index, 0), WEIR_ABSENT);
    assert_int_equal(weir_index_add(&index, UINT64_MAX), 0);
    assert_int_equal(weir_index_find(&index, 0), WEIR_ABSENT);
    assert_int_equal(weir_index_add(&index, 0), 1);
    assert_int_equal(weir_index_add(&index, UINT64_MAX), 0);
    assert_int_equal(index.count, 2);
    weir_index_free(&index);
    assert_int_equal(weir_index_find(&index, 0), WEIR_ABSENT);
}

static void numbers_survive_growth_whichever_bits_differ(void **state)
{
    (void)state;
    enum { KEYS = 50000 };
    for (int shift = 0; shift <= 44; shift += 22) {
        struct weir_index index = {0};
        for (uint64_t i = 0; i < KEYS; i++)
            assert_int_equal(weir_index_add(&index, i << shift), i);
        for (uint64_t i = 0; i < 2 * KEYS; i++)
            assert_int_equal(weir_index_find(&index, i << shift), i < KEYS ? i : WEIR_ABSENT);
        weir_index_free(&index);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_and_all_ones_are_keys_like_any_other),
        cmocka_unit_test(numbers_survive_growth_whichever_bits_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
