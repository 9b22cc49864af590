/* Writing a log and then reading it gives it back. */
#include "support/transcript.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void assert_round_trip(uint64_t seed, size_t rows, bool is_plain)
{
    struct scratch file = scratch_open();
    struct weir_error error = {"it reads back differently"};
    char *written =
        (is_plain ? transcript_generate_plain : transcript_generate)(seed, rows, file.fd);
    char *found = transcript_read(file.path, &error);
    if (!found || strcmp(written, found) != 0)
        fail_msg("seed %" PRIu64 ", %zu rows: %s", seed, rows, error.message);
    free(written);
    free(found);
    close(file.fd);
}

static void small_logs(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 600; seed++)
        assert_round_trip(seed, seed / 2 % 60, false);
}

static void logs_without_a_trailer(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++)
        assert_round_trip(seed, seed % 100, true);
}

static void logs_of_many_streams_and_row_groups(void **state)
{
    (void)state;
    assert_round_trip(1000, 20000, false);
    assert_round_trip(1001, 20000, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_logs),
        cmocka_unit_test(logs_without_a_trailer),
        cmocka_unit_test(logs_of_many_streams_and_row_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
