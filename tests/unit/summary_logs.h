/* Logs made by hand, and their summaries. Every job lasts WALL seconds. */
#pragma once

#include "support/transcript.h"

#include "log/writer.h"
#include "weir/summary.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WALL = 100 };

#define MPI_JOB "weir_mpi=1\n"
#define assert_close(actual, expected) assert_float_equal(actual, expected, 1e-6)

static struct weir_error error;
static struct weir_writer *writer;
static struct weir_log *opened;
static struct weir_summary *summary;

static inline int begin_log(void **state)
{
    (void)state;
    return (writer = weir_writer_new(&error)) ? 0 : -1;
}

static inline int end_log(void **state)
{
    (void)state;
    weir_summary_free(summary);
    weir_log_close(opened);
    weir_writer_free(writer);
    summary = NULL;
    opened = NULL;
    return 0;
}

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define LOG_TEST(test) cmocka_unit_test_setup_teardown(test, begin_log, end_log)

/* `counters` reads "READS=2 F_READ_TIME=0.5". A process of -1 gives a record, any other detail. */
static inline void add_row(enum weir_module_id module_id, const char *name, int64_t rank,
                           int64_t process, char *counters)
{
    const struct weir_module *module = &weir_modules[module_id];
    union weir_value values[128] = {0};
    for (int i = 0; i < module->counter_count; i++)
        if (module->counters[i].type == WEIR_TYPE_TEXT)
            values[i].text = "";
    for (char *value; (value = strsep(&counters, " "));) {
        int counter = weir_module_find(module, strsep(&value, "="));
        assert_true(counter >= 0);
        if (module->counters[counter].type == WEIR_TYPE_TEXT)
            values[counter].text = value;
        else if (module->counters[counter].type == WEIR_TYPE_REAL)
            values[counter].real = strtod(value, NULL);
        else
            values[counter].integer = strtoll(value, NULL, 0);
    }
    struct weir_record record = {module, weir_record_id(name, strlen(name)), rank, values};
    weir_writer_add_name(writer, record.id, name);
    if (process < 0)
        weir_writer_add_record(writer, &record);
    else
        weir_writer_add_detail(writer, process, &record);
}

#define ADD(module, name, rank, counters) add_row(WEIR_##module, name, rank, -1, (char[]){counters})
#define ADD_DETAIL(module, name, rank, counters)                                                   \
    add_row(WEIR_##module, name, rank, rank, (char[]){counters})

static inline void summarise_log(int64_t ranks, const char *metadata, bool keeps_trailer)
{
    struct scratch file = scratch_open();
    struct weir_job job = {.ranks = ranks,
                           .start.tv_sec = 1000,
                           .end.tv_sec = 1000 + WALL,
                           .command = "app",
                           .metadata = metadata};
    assert_true(weir_writer_finish(writer, &job, file.fd, &error));
    if (!keeps_trailer)
        scratch_cut(&file, darshan_length(file.path));
    opened = weir_log_open(file.path, &error);
    close(file.fd);
    if (!opened || !(summary = weir_summary_new(opened, &error))) {
        print_error("%s\n", error.message);
        abort();
    }
}

static inline void summarise(int64_t ranks, const char *metadata)
{
    summarise_log(ranks, metadata, true);
}

static inline void assert_note(size_t index, const char *kind, const char *part)
{
    assert_true(index < summary->note_count);
    assert_string_equal(summary->notes[index].kind, kind);
    if (!strstr(summary->notes[index].text, part))
        fail_msg("'%s' lacks '%s'", summary->notes[index].text, part);
}
