/* A log that is cut or has a bit flipped gives an error that names it, and never wrong numbers. */
#include "support/transcript.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FEW_ROWS = 24, ROWS_OF_EVERY_MODULE = 500, SEEDS = 2, HEADER_BITS = 1328 * 8 };

static struct scratch generated(uint64_t seed, size_t rows)
{
    struct scratch file = scratch_open();
    free(transcript_generate(seed, rows, file.fd));
    return file;
}

static void zero_word(const struct scratch *file, off_t offset)
{
    uint64_t zero = 0;
    assert_int_equal(pwrite(file->fd, &zero, sizeof zero, offset), sizeof zero);
}

static void assert_names(const struct weir_error *error, const struct scratch *file)
{
    assert_memory_equal(error->message, file->path, strlen(file->path));
    assert_true(strlen(error->message) > strlen(file->path) + strlen(": "));
}

static bool is_verified(const struct scratch *file)
{
    struct weir_error error = {""};
    struct weir_log *log = weir_log_open(file->path, &error);
    bool is_sound = log && weir_log_verify(log, &error);
    weir_log_close(log);
    if (!is_sound)
        assert_names(&error, file);
    return is_sound;
}

static bool is_misread(const struct scratch *file, const char *truth)
{
    struct weir_error error = {""};
    char *found = transcript_read(file->path, &error);
    bool differs = found && strcmp(found, truth) != 0;
    if (!found)
        assert_names(&error, file);
    free(found);
    return differs;
}

/* Flips each of the first bits in turn, and then one bit of each byte, in every position. */
static void flip_bits(const struct scratch *file, size_t first_bits)
{
    struct weir_error error;
    char *truth = transcript_read(file->path, &error);
    assert_non_null(truth);
    for (size_t bit = 0, end = scratch_size(file) * 8; bit < end; bit += bit < first_bits ? 1 : 7) {
        scratch_flip(file, bit);
        if (is_verified(file) || is_misread(file, truth))
            fail_msg("flipping bit %zu went unnoticed", bit);
        scratch_flip(file, bit);
    }
    free(truth);
}

static void every_cut_is_noticed(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct scratch file = generated(seed, FEW_ROWS);
        assert_true(is_verified(&file));
        for (size_t size = scratch_size(&file); size-- > 0;) {
            scratch_cut(&file, size);
            if (is_verified(&file))
                fail_msg("cutting to %zu bytes went unnoticed", size);
        }
        close(file.fd);
    }
}

static void every_flipped_bit_is_noticed(void **state)
{
    (void)state;
    struct scratch file = generated(0, FEW_ROWS);
    flip_bits(&file, 0);
    close(file.fd);
}

/* With no trailer there is no CRC, as in a log that Darshan wrote. */
static void the_darshan_part_alone_is_never_misread(void **state)
{
    (void)state;
    struct scratch file = generated(1, FEW_ROWS);
    scratch_cut(&file, darshan_length(file.path));
    flip_bits(&file, HEADER_BITS);
    close(file.fd);
}

static void a_last_region_whose_length_is_zeroed_is_missed(void **state)
{
    (void)state;
    enum { DAOS_LENGTH = 48 + 17 * 16 + 8 };
    struct scratch file = generated(1, ROWS_OF_EVERY_MODULE);
    scratch_cut(&file, darshan_length(file.path));
    zero_word(&file, DAOS_LENGTH);
    struct weir_error error;
    assert_null(weir_log_open(file.path, &error));
    assert_non_null(strstr(error.message, "it leaves out a region"));
    close(file.fd);
}

static void a_cursor_that_failed_never_reaches_an_end(void **state)
{
    (void)state;
    struct scratch file = generated(1, ROWS_OF_EVERY_MODULE);
    struct weir_error error;
    struct weir_log *log = weir_log_open(file.path, &error);
    struct weir_cursor *cursor =
        weir_cursor_open(weir_log_find_section(log, "HEATMAP"), WEIR_RECORDS, &error);
    scratch_cut(&file, 0);
    for (int i = 0; i < 3; i++)
        assert_int_equal(weir_cursor_next(cursor, &error), WEIR_STEP_FAILED);
    assert_non_null(strstr(error.message, "cut short"));
    weir_cursor_close(cursor);
    weir_log_close(log);
    close(file.fd);
}

/* darshan-convert writes such a header for a job that touched no file. */
static void a_job_with_no_region_after_it_is_no_damage(void **state)
{
    (void)state;
    enum { NAMES_OFFSET = 32 };
    struct scratch file = generated(1, 0);
    size_t length = darshan_length(file.path);
    scratch_cut(&file, length);
    zero_word(&file, NAMES_OFFSET);
    assert_int_equal(darshan_length(file.path), length);
    close(file.fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_noticed),
        cmocka_unit_test(every_flipped_bit_is_noticed),
        cmocka_unit_test(the_darshan_part_alone_is_never_misread),
        cmocka_unit_test(a_last_region_whose_length_is_zeroed_is_missed),
        cmocka_unit_test(a_cursor_that_failed_never_reaches_an_end),
        cmocka_unit_test(a_job_with_no_region_after_it_is_no_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
