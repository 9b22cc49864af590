/* The lines and exit statuses of weir dump, on a small log of known content. */
#include "support/transcript.h"

#include "cli/command.h"
#include "log/writer.h"

#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct scratch file;
static char *out, *complaint; /* of the last dump */

static void add_posix(struct weir_writer *writer, uint64_t id, int64_t rank, int64_t written)
{
    union weir_value values[POSIX_COUNTERS] = {
        [POSIX_BYTES_WRITTEN].integer = written,
        [POSIX_MAX_BYTE_WRITTEN].integer = written - 1,
        [POSIX_MMAPS].integer = WEIR_UNKNOWN,
        [POSIX_RENAMED_FROM].integer = -2,
        [POSIX_ACCESS1_ACCESS].integer = written,
        [POSIX_ACCESS1_COUNT].integer = 1,
        [POSIX_F_WRITE_TIME].real = (double)written / 1000,
        [POSIX_F_SLOWEST_RANK_TIME].real = 0.5,
    };
    struct weir_record record = {&weir_modules[WEIR_POSIX], id, rank, values};
    weir_writer_add_record(writer, &record);
    record.rank = 1;
    if (rank == WEIR_ALL_RANKS)
        weir_writer_add_detail(writer, 42, &record);
}

static int write_log(void **state)
{
    (void)state;
    struct weir_error error;
    struct weir_writer *writer = weir_writer_new(&error);
    weir_writer_add_name(writer, 1, "/data/a\tb\n\xff");
    weir_writer_add_name(writer, 2, "/other");
    weir_writer_add_name(writer, 3, "heatmap:POSIX");
    add_posix(writer, 1, WEIR_ALL_RANKS, 1000);
    add_posix(writer, 2, 0, 1000);
    add_posix(writer, 2, 1, 2500);
    union weir_value meta[META_COUNTERS] = {[META_UNLINKS].integer = 3};
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_META], 2, 0, meta});
    const int64_t reads[] = {5, 6}, writes[] = {7, 8};
    weir_writer_add_heatmap(writer, &(struct weir_heatmap){3, 0, 0.1, 2, {reads, writes}});
    struct weir_job job = {.ranks = 2,
                           .end = {1, 250000000},
                           .command = "sh -c a\nb",
                           .mounts = &(struct weir_mount){"/data", "xfs"},
                           .mount_count = 1};
    file = scratch_open();
    bool is_written = weir_writer_finish(writer, &job, file.fd, &error);
    weir_writer_free(writer);
    return !is_written;
}

static int dump_to(int fd, const char *option, const char *format)
{
    struct scratch errors = scratch_open();
    fflush(stdout);
    int saved_out = dup(STDOUT_FILENO), saved_errors = dup(STDERR_FILENO);
    dup2(fd, STDOUT_FILENO);
    dup2(errors.fd, STDERR_FILENO);
    optind = 0;
    int status = weir_dump_command.main(
        5, (char *[]){"dump", "--format", (char *)format, (char *)option, file.path, NULL});
    dup2(saved_out, STDOUT_FILENO);
    dup2(saved_errors, STDERR_FILENO);
    free(complaint);
    complaint = scratch_content(&errors);
    close(saved_out);
    close(saved_errors);
    close(errors.fd);
    return status;
}

static int dump_as(const char *option, const char *format)
{
    struct scratch lines = scratch_open();
    int status = dump_to(lines.fd, option, format);
    free(out);
    out = scratch_content(&lines);
    close(lines.fd);
    return status;
}

static int dump(const char *option)
{
    return dump_as(option, "text");
}

#define assert_printed(text) assert_non_null(strstr(out, "\n" text))

static void base_lines_are_the_default(void **state)
{
    (void)state;
    assert_int_equal(dump("--"), 0);
    assert_string_equal(complaint, "");
    assert_printed("# exe: sh -c a\\nb\n");
    assert_printed("# nprocs: 2\n# run time: 1.2500\n");
    assert_printed("POSIX\t-1\t1\tPOSIX_MMAPS\t-1\t/data/a\\tb\\n\\xff\t/data\txfs\n");
    assert_printed("POSIX\t1\t2\tPOSIX_F_WRITE_TIME\t2.500000\t/other\tUNKNOWN\tUNKNOWN\n");
    assert_printed("POSIX\t1\t2\tPOSIX_RENAMED_FROM\t18446744073709551614\t");
    assert_printed("HEATMAP\t0\t3\tHEATMAP_READ_BIN_1\t6\theatmap:POSIX\tUNKNOWN\tUNKNOWN\n"
                   "HEATMAP\t0\t3\tHEATMAP_WRITE_BIN_0\t7\t");
    assert_printed("META\t0\t2\tMETA_UNLINKS\t3\t/other\t");
    assert_null(strstr(out, "\nPOSIX\t1\t1\t"));
    assert_null(strstr(out, "total"));
}

static void detail_adds_the_shares(void **state)
{
    (void)state;
    assert_int_equal(dump("--detail"), 0);
    assert_printed("POSIX\t-1\t1\tPOSIX_BYTES_WRITTEN\t1000\t");
    assert_printed("POSIX\t1\t1\tPOSIX_BYTES_WRITTEN\t1000\t");
    assert_printed("POSIX\t1\t1\tDETAIL_PROCESS\t42\t");
    assert_int_equal(dump_as("--detail", "csv"), 0);
    assert_non_null(strstr(out, ",incomplete,process,POSIX_OPENS,"));
    assert_printed("POSIX,0,2,\"/other\",,,false,,0,");
    assert_printed("POSIX,1,1,\"/data/a\\tb\\n\\xff\",\"/data\",\"xfs\",false,42,0,");
    assert_int_equal(dump_as("--detail", "json"), 0);
    assert_non_null(strstr(out, "\"process\":null,\"POSIX_OPENS\":0,"));
    assert_non_null(strstr(out, "\"process\":42,\"POSIX_OPENS\":0,"));
}

static void sums(void **state)
{
    (void)state;
    assert_int_equal(dump("--total"), 0);
    assert_printed("total_POSIX_BYTES_WRITTEN: 4500\n");
    assert_printed("total_POSIX_MMAPS: -1\n");
    assert_printed("total_POSIX_ACCESS1_ACCESS: 1000\ntotal_POSIX_ACCESS2_ACCESS: 2500\n");
    assert_printed("total_POSIX_SLOWEST_RANK: -1\n");
    assert_null(strstr(out, "\nPOSIX\t"));
    assert_int_equal(dump("--all"), 0);
    assert_printed("# write_only: 2 4500 2499\n# read_write: 0 0 0\n"
                   "# unique: 0 0 0\n# shared: 2 4500 3498\n");
    assert_printed("# unique files: slowest_rank: 1\n");
    assert_printed("# agg_time_by_slowest: 3.000000 # seconds\n");
}

static void a_closed_pipe_is_quiet_and_a_full_disk_is_not(void **state)
{
    (void)state;
    int ends[2], full = open("/dev/full", O_WRONLY);
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN);
    assert_int_equal(dump_to(ends[1], "--all", "text"), 0);
    assert_string_equal(complaint, "");
    assert_int_equal(dump_to(full, "--all", "text"), WEIR_EXIT_ERROR);
    assert_string_equal(complaint, "weir: standard output: No space left on device\n");
}

static void a_damaged_trailer_gets_no_lines_and_a_lost_one_only_darshans(void **state)
{
    (void)state;
    size_t length = darshan_length(file.path);
    scratch_flip(&file, length * 8);
    assert_int_equal(dump("--base"), WEIR_EXIT_ERROR);
    assert_string_equal(out, "");
    assert_non_null(strstr(complaint, "the trailer is damaged"));
    scratch_cut(&file, length);
    assert_int_equal(dump("--base"), WEIR_EXIT_ERROR);
    assert_printed("POSIX\t1\t2\tPOSIX_BYTES_WRITTEN\t2500\t");
    assert_non_null(strstr(complaint, "the trailer is lost"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(base_lines_are_the_default, write_log),
        cmocka_unit_test_setup(detail_adds_the_shares, write_log),
        cmocka_unit_test_setup(sums, write_log),
        cmocka_unit_test_setup(a_closed_pipe_is_quiet_and_a_full_disk_is_not, write_log),
        cmocka_unit_test_setup(a_damaged_trailer_gets_no_lines_and_a_lost_one_only_darshans,
                               write_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
