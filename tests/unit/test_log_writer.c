/* The writer holds a log to the rules of Darshan's tools. */
#include "support/transcript.h"

#include "log/writer.h"

#include <string.h>
#include <unistd.h>

static struct scratch file;
static struct weir_writer *writer;
static struct weir_error error;
static union weir_value zeros[WEIR_MOST_COUNTERS];

static int begin(void **state)
{
    (void)state;
    file = scratch_open();
    writer = weir_writer_new(&error);
    return !writer;
}

static int end(void **state)
{
    (void)state;
    weir_writer_free(writer);
    return close(file.fd);
}

/* What Darshan's tools see: the log without its trailer. */
static struct weir_log *darshan_view(const struct weir_job *job)
{
    assert_true(weir_writer_finish(writer, job, file.fd, &error));
    scratch_cut(&file, darshan_length(file.path));
    struct weir_log *log = weir_log_open(file.path, &error);
    assert_int_equal(weir_log_trailer(log), WEIR_TRAILER_LOST);
    return log;
}

static void assert_refused(const char *cause)
{
    assert_false(weir_writer_finish(writer, &(struct weir_job){0}, file.fd, &error));
    assert_non_null(strstr(error.message, cause));
    assert_int_equal(scratch_size(&file), 0);
}

static void every_record_gets_a_name_and_a_rank_within_the_job(void **state)
{
    (void)state;
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_POSIX], 7, 5, zeros});
    struct weir_log *log = darshan_view(&(struct weir_job){.ranks = 2});
    assert_int_equal(weir_log_ranks(log), 6);
    assert_string_equal(weir_log_find_name(log, 7), "<UNNAMED>");
    assert_string_equal(weir_log_mount_path(log, 0), "/");
    weir_log_close(log);
}

static void text_is_escaped_and_cut_for_darshan(void **state)
{
    (void)state;
    static char lengthy[10000];
    memset(lengthy, 'x', sizeof lengthy - 1);
    weir_writer_add_name(writer, 1, "/a\nb\xff");
    weir_writer_add_name(writer, 1, "/second");
    weir_writer_add_name(writer, 2, lengthy);
    struct weir_job job = {
        .command = lengthy, .mounts = &(struct weir_mount){"/my disk", "ext4"}, .mount_count = 1};
    struct weir_log *log = darshan_view(&job);
    assert_string_equal(weir_log_find_name(log, 1), "/a\\nb\\xff");
    assert_int_equal(strlen(weir_log_find_name(log, 2)), 4096);
    assert_string_equal(strchr(weir_log_find_name(log, 2), '<'), "<TRUNCATED>");
    assert_string_equal(strchr(weir_log_command(log), '<'), "<TRUNCATED>");
    assert_string_equal(weir_log_mount_path(log, 0), "/my\\x20disk");
    weir_log_close(log);
}

static void heat_maps_must_share_a_time_axis(void **state)
{
    (void)state;
    const int64_t bins[2] = {0};
    weir_writer_add_heatmap(writer, &(struct weir_heatmap){1, 0, 0.1, 2, {bins, bins}});
    weir_writer_add_heatmap(writer, &(struct weir_heatmap){1, 1, 0.2, 2, {bins, bins}});
    assert_refused("heat maps differ");
}

static void a_heat_map_is_no_plain_record(void **state)
{
    (void)state;
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_HEATMAP], 1, 0, zeros});
    assert_refused("without its bins");
}

static void an_impossible_rank_is_refused(void **state)
{
    (void)state;
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_POSIX], 1, -2, zeros});
    assert_refused("impossible rank");
}

static void a_trace_needs_all_its_events(void **state)
{
    (void)state;
    union weir_value values[DXT_POSIX_COUNTERS] = {[DXT_POSIX_WRITE_COUNT] = {2}};
    weir_writer_add_record(writer,
                           &(struct weir_record){&weir_modules[WEIR_DXT_POSIX], 1, 0, values});
    weir_writer_add_events(writer, &(struct weir_trace_event){.direction = WEIR_WRITE}, 1);
    assert_refused("events disagree");
}

static void a_heading_comes_first(void **state)
{
    (void)state;
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_APMPI], 1, 0, zeros});
    assert_refused("heading must come");
}

static void a_record_must_fit_the_buffer_of_darshans_tools(void **state)
{
    (void)state;
    static int64_t servers[10229];
    union weir_value values[MDHIM_COUNTERS] = {[MDHIM_SERVERS] = {COUNT(servers)}};
    weir_writer_add_listed(writer, &(struct weir_record){&weir_modules[WEIR_MDHIM], 1, 0, values},
                           &(struct weir_numbers){servers, COUNT(servers)});
    assert_refused("larger than");
}

static void a_partial_bit_is_kept_with_or_without_records(void **state)
{
    (void)state;
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_POSIX], 1, 0, zeros});
    weir_writer_add_record(writer, &(struct weir_record){&weir_modules[WEIR_STDIO], 1, 0, zeros});
    weir_writer_mark_partial(writer, &weir_modules[WEIR_STDIO]);
    weir_writer_mark_partial(writer, &weir_modules[WEIR_DAOS]);
    struct weir_log *log = darshan_view(&(struct weir_job){0});
    assert_false(weir_section_is_partial(weir_log_find_section(log, "POSIX")));
    assert_true(weir_section_is_partial(weir_log_find_section(log, "STDIO")));
    assert_true(weir_section_is_partial(weir_log_find_section(log, "DAOS")));
    weir_log_close(log);
}

static void a_failed_write_gives_its_cause(void **state)
{
    (void)state;
    assert_false(weir_writer_finish(writer, &(struct weir_job){0}, -1, &error));
    assert_string_equal(error.message, "cannot write the log: Bad file descriptor");
}

#define WRITER_TEST(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WRITER_TEST(every_record_gets_a_name_and_a_rank_within_the_job),
        WRITER_TEST(text_is_escaped_and_cut_for_darshan),
        WRITER_TEST(heat_maps_must_share_a_time_axis),
        WRITER_TEST(a_heat_map_is_no_plain_record),
        WRITER_TEST(an_impossible_rank_is_refused),
        WRITER_TEST(a_trace_needs_all_its_events),
        WRITER_TEST(a_heading_comes_first),
        WRITER_TEST(a_record_must_fit_the_buffer_of_darshans_tools),
        WRITER_TEST(a_partial_bit_is_kept_with_or_without_records),
        WRITER_TEST(a_failed_write_gives_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
