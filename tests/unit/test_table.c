/* Tables of logs made by hand. */
#include "summary_logs.h"

#include "weir/table.h"

#include <stdio.h>

static struct weir_table *table_of(const char *topic)
{
    struct weir_table *table = weir_table_new(opened, weir_topic_find(topic), &error);
    assert_non_null(table);
    return table;
}

static struct weir_cell cell(struct weir_table *table, const struct weir_row *row, const char *key)
{
    size_t i = 0;
    while (strcmp(weir_topic_column(weir_table_topic(table), i)->key, key) != 0)
        i++;
    assert_true(row->cells[i].is_set);
    return row->cells[i];
}

TEST(unknown_values_are_never_summed)
{
    ADD(POSIX, "/f", 0, "BYTES_READ=-1 BYTES_WRITTEN=-1 F_WRITE_TIME=-1");
    ADD(POSIX, "/f", 1, "BYTES_READ=-1 BYTES_WRITTEN=10 F_WRITE_TIME=2");
    summarise(4, MPI_JOB);
    struct weir_table *table = table_of("files");
    const struct weir_row *row = weir_table_row(table, 0, &error);
    assert_int_equal(cell(table, row, "bytes_read").integer, WEIR_UNKNOWN);
    assert_int_equal(cell(table, row, "bytes_written").integer, 10);
    assert_close(cell(table, row, "seconds").real, 2);
    assert_int_equal(cell(table, &row->parts[0], "ranks").integer, 2);
    assert_string_equal(weir_table_note(table, 0)->kind, "unknown-values");
    assert_null(weir_table_row(table, 1, &error));
    weir_table_free(table);
}

TEST(a_file_s_records_meet_however_far_apart)
{
    enum { FILES = 70000 };
    ADD(POSIX, "/hot", 0, "F_WRITE_TIME=1");
    for (int i = 0; i < FILES; i++) {
        char name[32];
        snprintf(name, sizeof name, "/%d", i);
        ADD(POSIX, name, 0, "F_WRITE_TIME=1.5");
    }
    ADD(POSIX, "/hot", 1, "F_WRITE_TIME=1");
    summarise(3, MPI_JOB);
    struct weir_table *table = table_of("files");
    assert_int_equal(weir_table_row_count(table), FILES + 1);
    const struct weir_row *row = weir_table_row(table, 0, &error);
    assert_string_equal(cell(table, row, "name").text, "/hot");
    assert_int_equal(row->part_count, 1);
    weir_table_free(table);
}

TEST(a_parent_that_comes_later_makes_no_cycle)
{
    ADD(PROCESS, "a", 0, "NUMBER=0 PARENT=1 F_IO_TIME=1");
    ADD(PROCESS, "b", 0, "NUMBER=1 PARENT=0 F_IO_TIME=2");
    ADD(PROCESS, "c", 0, "NUMBER=2 PARENT=2 F_IO_TIME=3");
    summarise(1, "");
    struct weir_table *table = table_of("processes");
    for (size_t i = 0; i < 3; i++) {
        const struct weir_row *row = weir_table_row(table, i, &error);
        assert_int_equal(*cell(table, row, "command").text, "cab"[i]);
        assert_int_equal(row->depth, i == 2);
    }
    weir_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOG_TEST(unknown_values_are_never_summed),
        LOG_TEST(a_file_s_records_meet_however_far_apart),
        LOG_TEST(a_parent_that_comes_later_makes_no_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
