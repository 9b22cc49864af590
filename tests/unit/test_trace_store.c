/* Generated calls go into a log's trace and come back. */
#include "support/unit.h"

#include "log/trace_writer.h"
#include "log/writer.h"

#include <string.h>
#include <unistd.h>

enum { BATCH = 1000, FUNCTIONS = 300 };

struct run {
    struct weir_writer *writer;
    struct weir_trace_writer *trace;
    struct scratch file;
    struct weir_error error;
    uint64_t random;
    int64_t time, offset;
};

typedef struct weir_traced_call generator(struct run *run);

static struct weir_traced_call sequential_read(struct run *run)
{
    int64_t start = run->time + 30 + (int64_t)random_below(&run->random, 40);
    run->time = start + 350 + (int64_t)random_below(&run->random, 300) +
                (random_below(&run->random, 200) ? 0 : (int64_t)random_below(&run->random, 50000));
    run->offset += 4096;
    return (struct weir_traced_call){start, run->time, run->offset, 4096, 7, 0, -1, WEIR_READ};
}

static struct weir_traced_call repetition(struct run *run)
{
    run->time += 100;
    return (struct weir_traced_call){run->time, run->time, -1, 1, 7, 0, -1, WEIR_READ};
}

static struct weir_traced_call anything(struct run *run)
{
    struct weir_traced_call call = {.end = run->time += (int64_t)random_below(&run->random, 99999)};
    call.start = (int64_t)random_below(&run->random, (size_t)call.end + 1);
    call.offset = (int64_t)random_word(&run->random);
    call.size = (int64_t)random_word(&run->random);
    call.object = random_word(&run->random);
    call.function = (int32_t)random_below(&run->random, FUNCTIONS);
    call.enclosing = (int32_t)random_below(&run->random, FUNCTIONS) - 1;
    call.direction = (enum weir_direction)random_below(&run->random, 3);
    return call;
}

static struct run begin(const char *folder)
{
    struct run run = {.file = scratch_open()};
    run.writer = weir_writer_new(&run.error);
    run.trace = weir_writer_trace(run.writer, folder, &run.error);
    for (int i = 0; i < FUNCTIONS; i++)
        assert_int_equal(i, weir_trace_writer_function(run.trace,
                                                       (char[]){'a' + i % 20, 'a' + i / 20, 0},
                                                       i % 2 ? "MPI" : "POSIX"));
    return run;
}

static void add_stream(struct run *run, int64_t rank, generator *next, size_t batches)
{
    size_t stream = weir_trace_writer_stream(run->trace, 100 + rank);
    run->random = 0;
    run->time = run->offset = 0;
    for (struct weir_traced_call calls[BATCH]; batches--;) {
        for (int i = 0; i < BATCH; i++)
            calls[i] = next(run);
        weir_trace_writer_add(run->trace, stream, calls, BATCH);
    }
    weir_trace_writer_place(run->trace, stream, 10 + rank, rank);
}

static struct weir_log *finish(struct run *run)
{
    struct weir_job job = {
        .ranks = 1, .start = {1, 0}, .end = {9, 0}, .command = "", .metadata = ""};
    assert_true(weir_writer_finish(run->writer, &job, run->file.fd, &run->error));
    weir_writer_free(run->writer);
    struct weir_log *log = weir_log_open(run->file.path, &run->error);
    assert_non_null(log);
    assert_true(weir_log_verify(log, &run->error));
    return log;
}

static void end(struct run *run, struct weir_log *log)
{
    weir_log_close(log);
    close(run->file.fd);
}

/* Checks that the reader gives just the generated calls that pass, and counts them. */
static size_t expect(const struct weir_log *log, struct weir_trace_filter filter, generator *next)
{
    struct run run = {0};
    struct weir_trace_reader *reader = weir_trace_reader_open(log, &filter, &run.error);
    struct weir_trace_batch batch;
    enum weir_step step;
    size_t count = 0;
    while ((step = weir_trace_reader_next(reader, &batch, &run.error)) == WEIR_STEP_ROW) {
        assert_int_equal(batch.from.rank, filter.rank);
        assert_int_equal(batch.from.process, 10 + filter.rank);
        assert_int_equal(batch.from.thread, 100 + filter.rank);
        for (size_t i = 0; i < batch.count; i++, count++) {
            struct weir_traced_call call;
            do {
                call = next(&run);
                call.start -= call.start % 100;
                call.end -= call.end % 100;
            } while (call.end < filter.start || call.start > filter.end ||
                     (filter.layer && call.function % 2 == 0));
            assert_memory_equal(&call, &batch.calls[i],
                                offsetof(struct weir_traced_call, direction) +
                                    sizeof call.direction);
        }
    }
    assert_int_equal(step, WEIR_STEP_END);
    weir_trace_reader_close(reader);
    return count;
}

static void any_values_come_back(void **state)
{
    (void)state;
    struct run run = begin(NULL);
    add_stream(&run, 0, anything, 40);
    add_stream(&run, 5, anything, 1);
    struct weir_log *log = finish(&run);
    assert_int_equal(expect(log, (struct weir_trace_filter){0, INT64_MAX, 0, NULL}, anything),
                     40000);
    assert_int_equal(expect(log, (struct weir_trace_filter){0, INT64_MAX, 5, NULL}, anything),
                     1000);
    assert_in_range(expect(log, (struct weir_trace_filter){0, INT64_MAX, 0, "MPI"}, anything),
                    19000, 21000);
    end(&run, log);
}

static void sequential_reads_take_under_two_bytes(void **state)
{
    (void)state;
    struct run run = begin(NULL);
    add_stream(&run, 0, sequential_read, 2000);
    struct weir_log *log = finish(&run);
    assert_in_range(scratch_size(&run.file), 1, 2 * 2000000);
    assert_int_equal(
        expect(log, (struct weir_trace_filter){0, INT64_MAX, 0, NULL}, sequential_read), 2000000);
    end(&run, log);
}

static void a_regular_trace_is_no_bomb(void **state)
{
    (void)state;
    struct run run = begin(NULL);
    add_stream(&run, 0, repetition, 1000);
    struct weir_log *log = finish(&run);
    assert_int_equal(expect(log, (struct weir_trace_filter){1000, 1900, 0, NULL}, repetition), 10);
    end(&run, log);
}

/* Damage to a group shows whether it was read. */
static void a_filter_leaves_the_rest_unread(void **state)
{
    (void)state;
    struct run run = begin(NULL);
    add_stream(&run, 0, sequential_read, 200);
    add_stream(&run, 1, sequential_read, 20);
    struct weir_log *log = finish(&run);
    scratch_flip(&run.file, scratch_size(&run.file) / 2 * 8);
    assert_true(expect(log, (struct weir_trace_filter){0, 1000000, 0, NULL}, sequential_read));
    assert_int_equal(
        expect(log, (struct weir_trace_filter){0, INT64_MAX, 1, NULL}, sequential_read), 20000);
    assert_false(expect(log, (struct weir_trace_filter){0, INT64_MAX, 0, "MPI"}, sequential_read));
    struct weir_trace_reader *reader = weir_trace_reader_open(log, NULL, &run.error);
    struct weir_trace_batch batch;
    while (weir_trace_reader_next(reader, &batch, &run.error) == WEIR_STEP_ROW)
        continue;
    assert_non_null(strstr(run.error.message, "wrong checksum"));
    weir_trace_reader_close(reader);
    end(&run, log);
}

static void without_room_the_trace_stops_and_the_log_stays(void **state)
{
    (void)state;
    struct run run = begin("/dev/null");
    add_stream(&run, 0, sequential_read, 1000);
    assert_false(weir_trace_writer_flush(run.trace, &run.error));
    struct weir_log *log = finish(&run);
    struct weir_trace_reader *reader = weir_trace_reader_open(log, NULL, &run.error);
    int64_t stop = weir_trace_thread_at(reader, 0)->stop;
    assert_in_range(stop, 1, run.time);
    size_t before = 0;
    for (struct run again = {0}; sequential_read(&again).end < stop;)
        before++;
    assert_in_range(expect(log, (struct weir_trace_filter){0, INT64_MAX, 0, NULL}, sequential_read),
                    before, before + 1);
    weir_trace_reader_close(reader);
    end(&run, log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_values_come_back),
        cmocka_unit_test(sequential_reads_take_under_two_bytes),
        cmocka_unit_test(a_regular_trace_is_no_bomb),
        cmocka_unit_test(a_filter_leaves_the_rest_unread),
        cmocka_unit_test(without_room_the_trace_stops_and_the_log_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
