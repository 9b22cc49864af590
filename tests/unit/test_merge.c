/* Each rule by which records merge, and the spread over ranks. */
#include "support/unit.h"

#include "model/record.h"

#include <math.h>

#define POSIX_RECORD(rank)                                                                         \
    ((struct weir_record){&weir_modules[WEIR_POSIX], 1, rank,                                      \
                          (union weir_value[POSIX_COUNTERS]){{0}}})

/* The merged value of one counter. */
static union weir_value merged(int counter, union weir_value ours, union weir_value theirs)
{
    struct weir_record into = POSIX_RECORD(0), from = POSIX_RECORD(1);
    into.values[counter] = ours;
    from.values[counter] = theirs;
    weir_record_merge(&into, &from);
    return into.values[counter];
}

static void assert_integers(int counter, int64_t a, int64_t b, int64_t expected)
{
    union weir_value first = {.integer = a}, second = {.integer = b};
    assert_int_equal(merged(counter, first, second).integer, expected);
    assert_int_equal(merged(counter, second, first).integer, expected);
}

static void assert_reals(int counter, double a, double b, double expected)
{
    union weir_value first = {.real = a}, second = {.real = b};
    assert_true(merged(counter, first, second).real == expected);
    assert_true(merged(counter, second, first).real == expected);
}

static void sums_skip_the_unknown_and_do_not_overflow(void **state)
{
    (void)state;
    assert_integers(POSIX_READS, 2, 3, 5);
    assert_integers(POSIX_READS, WEIR_UNKNOWN, 0, 0);
    assert_integers(POSIX_READS, WEIR_UNKNOWN, WEIR_UNKNOWN, WEIR_UNKNOWN);
    assert_integers(POSIX_READS, INT64_MAX, 2, INT64_MAX);
    assert_reals(POSIX_F_READ_TIME, 0.25, 0.5, 0.75);
    assert_reals(POSIX_F_READ_TIME, WEIR_UNKNOWN, 0.5, 0.5);
}

static void extremes(void **state)
{
    (void)state;
    assert_integers(POSIX_MAX_BYTE_READ, INT64_MAX - 1, INT64_MAX, INT64_MAX);
    assert_reals(POSIX_F_READ_END_TIMESTAMP, 1, 2, 2);
    assert_reals(POSIX_F_READ_START_TIMESTAMP, 1, 2, 1);
    assert_reals(POSIX_F_READ_START_TIMESTAMP, 0, 2, 2);
    assert_reals(POSIX_F_READ_START_TIMESTAMP, WEIR_UNKNOWN, 0, 0);
}

static void a_setting_is_the_first_that_is_set(void **state)
{
    (void)state;
    assert_integers(POSIX_MODE, 0, 0644, 0644);
    assert_integers(POSIX_MODE, WEIR_UNKNOWN, 0, 0);
    assert_integers(POSIX_RENAMED_FROM, 0, INT64_MIN, INT64_MIN);
    assert_int_equal(merged(POSIX_MODE, (union weir_value){0600}, (union weir_value){0644}).integer,
                     0600);
}

static void the_longest_call_keeps_its_own_size(void **state)
{
    (void)state;
    struct weir_record into = POSIX_RECORD(0), from = POSIX_RECORD(1);
    into.values[POSIX_F_MAX_READ_TIME].real = from.values[POSIX_F_MAX_WRITE_TIME].real = 1;
    into.values[POSIX_F_MAX_WRITE_TIME].real = from.values[POSIX_F_MAX_READ_TIME].real = 2;
    into.values[POSIX_MAX_READ_TIME_SIZE].integer = 900;
    from.values[POSIX_MAX_READ_TIME_SIZE].integer = 20;
    into.values[POSIX_MAX_WRITE_TIME_SIZE].integer = 10;
    from.values[POSIX_MAX_WRITE_TIME_SIZE].integer = 800;
    weir_record_merge(&into, &from);
    assert_true(into.values[POSIX_F_MAX_READ_TIME].real == 2);
    assert_int_equal(into.values[POSIX_MAX_READ_TIME_SIZE].integer, 20);
    assert_int_equal(into.values[POSIX_MAX_WRITE_TIME_SIZE].integer, 10);
}

static void common_values_add_their_counts_before_four_are_chosen(void **state)
{
    (void)state;
    const int64_t ours[][2] = {{10, 9}, {20, 5}, {30, 4}, {40, 3}};
    const int64_t theirs[][2] = {{50, 7}, {60, 5}, {70, 4}, {40, 3}};
    const int64_t expected[][2] = {{10, 9}, {50, 7}, {40, 6}, {60, 5}};
    struct weir_record into = POSIX_RECORD(0), from = POSIX_RECORD(1);
    for (int i = WEIR_COMMON_SLOTS - 1; i >= 0; i--) {
        weir_record_offer(&into, POSIX_ACCESS1_ACCESS, ours[i][0], ours[i][1]);
        weir_record_offer(&from, POSIX_ACCESS1_ACCESS, theirs[i][0], theirs[i][1]);
    }
    weir_record_merge(&into, &from);
    for (int i = 0; i < WEIR_COMMON_SLOTS; i++) {
        assert_int_equal(into.values[POSIX_ACCESS1_ACCESS + i].integer, expected[i][0]);
        assert_int_equal(into.values[POSIX_ACCESS1_COUNT + i].integer, expected[i][1]);
        assert_int_equal(into.values[POSIX_STRIDE1_COUNT + i].integer, 0);
    }
}

/* The ranks move nearly the same large amount, which a sum of squares would not survive. */
static void spread_over_ranks(void **state)
{
    (void)state;
    const int64_t large = 1LL << 40;
    const double times[] = {2, 1, 6, 1, 6};
    struct weir_spread spread = {0};
    for (int rank = 0; rank < (int)COUNT(times); rank++) {
        struct weir_record record = POSIX_RECORD(rank);
        record.values[POSIX_BYTES_READ].integer = large;
        record.values[POSIX_BYTES_WRITTEN].integer = rank;
        record.values[POSIX_F_READ_TIME].real = times[rank] / 2;
        record.values[POSIX_F_WRITE_TIME].real = times[rank] / 4;
        record.values[POSIX_F_META_TIME].real = times[rank] / 4;
        weir_spread_add(&spread, &record);
    }
    struct weir_record shared = POSIX_RECORD(WEIR_ALL_RANKS);
    const union weir_value *values = shared.values;
    weir_spread_store(&spread, &shared);
    assert_int_equal(values[POSIX_FASTEST_RANK].integer, 1);
    assert_int_equal(values[POSIX_FASTEST_RANK_BYTES].integer, large + 1);
    assert_int_equal(values[POSIX_SLOWEST_RANK].integer, 2);
    assert_int_equal(values[POSIX_SLOWEST_RANK_BYTES].integer, large + 2);
    assert_true(values[POSIX_F_FASTEST_RANK_TIME].real == 1);
    assert_true(values[POSIX_F_SLOWEST_RANK_TIME].real == 6);
    assert_true(fabs(values[POSIX_F_VARIANCE_RANK_TIME].real - 5.36) < 1e-12);
    assert_true(fabs(values[POSIX_F_VARIANCE_RANK_BYTES].real - 2) < 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_skip_the_unknown_and_do_not_overflow),
        cmocka_unit_test(extremes),
        cmocka_unit_test(a_setting_is_the_first_that_is_set),
        cmocka_unit_test(the_longest_call_keeps_its_own_size),
        cmocka_unit_test(common_values_add_their_counts_before_four_are_chosen),
        cmocka_unit_test(spread_over_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
