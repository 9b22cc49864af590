/* However a job is cut into parts, their join is the log that one host would have written. */
#include "join_jobs.h"

#include "weir/summary.h"

#include <math.h>

enum { JOBS = 300, ALL_RANKS = STEPS * RANKS };

/* What the log has yet to show. Each row takes its part away. */
struct debt {
    const struct job *job;
    int pids[PROCESSES], processes, users[FILES], ranks[FILES];
    int64_t records[FILES][ALL_RANKS], detail[FILES][PROCESSES], heat[ALL_RANKS];
};

static int rank_of(const struct job *job, const struct process *process)
{
    return job->firsts[process->step] + process->rank;
}

static void reckon(struct debt *debt)
{
    const struct job *job = debt->job;
    for (int file = 0; file < FILES; file++) {
        for (int pid = 0; pid < job->count; pid++) {
            int64_t bytes = job->processes[pid].bytes[file];
            int rank = rank_of(job, &job->processes[pid]);
            debt->users[file] += bytes > 0;
            debt->ranks[file] += bytes && !debt->records[file][rank];
            debt->records[file][rank] += bytes;
            debt->heat[rank] += bytes;
        }
        for (int pid = 0; pid < job->count; pid++)
            if (debt->users[file] > 1 || job->steps > 1 || !job->processes[pid].is_rank)
                debt->detail[file][pid] = job->processes[pid].bytes[file];
    }
}

static int file_of(const struct weir_cursor *row)
{
    int file = 0;
    while (file < FILES - 1 && weir_record_id(file_names[file], 2) != weir_cursor_id(row))
        file++;
    return file;
}

static void pay(int64_t *owed, int64_t bytes)
{
    assert_true(bytes > 0);
    assert_int_equal(*owed, bytes);
    *owed = 0;
}

static void check_process(struct debt *debt, const struct weir_cursor *row)
{
    const union weir_value *values = weir_cursor_values(row);
    const struct process *process = &debt->job->processes[values[PROCESS_PID].integer];
    assert_int_equal(values[PROCESS_NUMBER].integer, debt->processes);
    assert_int_equal(values[PROCESS_STEP].integer, process->step);
    assert_int_equal(weir_cursor_rank(row), rank_of(debt->job, process));
    debt->pids[debt->processes++] = (int)values[PROCESS_PID].integer;
}

static void check_record(struct debt *debt, const struct weir_cursor *row)
{
    const union weir_value *values = weir_cursor_values(row);
    int ranks = debt->job->ranks;
    int64_t *owed = debt->records[file_of(row)], all = 0;
    assert_int_equal(weir_cursor_rank(row) < 0, debt->ranks[file_of(row)] == ranks);
    if (weir_cursor_rank(row) >= 0) {
        pay(&owed[weir_cursor_rank(row)], values[POSIX_BYTES_WRITTEN].integer);
        return;
    }
    double variance = 0;
    for (int rank = 0; rank < ranks; rank++)
        all += owed[rank];
    for (int rank = 0; rank < ranks; rank++) {
        variance += pow((double)owed[rank] - (double)all / ranks, 2) / ranks;
        assert_in_range(owed[rank], values[POSIX_FASTEST_RANK_BYTES].integer,
                        values[POSIX_SLOWEST_RANK_BYTES].integer);
    }
    assert_int_equal(owed[values[POSIX_SLOWEST_RANK].integer],
                     values[POSIX_SLOWEST_RANK_BYTES].integer);
    assert_int_equal(owed[values[POSIX_FASTEST_RANK].integer],
                     values[POSIX_FASTEST_RANK_BYTES].integer);
    assert_true(fabs(values[POSIX_F_VARIANCE_RANK_BYTES].real - variance) <= 1e-9 * variance);
    pay(&all, values[POSIX_BYTES_WRITTEN].integer);
    memset(owed, 0, sizeof *debt->records);
}

static void check_detail(struct debt *debt, const struct weir_cursor *row)
{
    assert_in_range(weir_cursor_process(row), 0, debt->processes - 1);
    int pid = debt->pids[weir_cursor_process(row)];
    assert_int_equal(weir_cursor_rank(row), rank_of(debt->job, &debt->job->processes[pid]));
    pay(&debt->detail[file_of(row)][pid], weir_cursor_values(row)[POSIX_BYTES_WRITTEN].integer);
}

static void check_heat(struct debt *debt, const struct weir_cursor *row)
{
    size_t count;
    int64_t all = 0;
    const int64_t *bins = weir_cursor_list(row, WEIR_WRITE, &count);
    while (count)
        all += bins[--count];
    pay(&debt->heat[weir_cursor_rank(row)], all);
}

static void check_rows(const struct weir_log *log, const char *module, enum weir_rows rows,
                       void check(struct debt *, const struct weir_cursor *), struct debt *debt)
{
    struct weir_cursor *row = weir_cursor_open(weir_log_find_section(log, module), rows, &error);
    assert_non_null(row);
    while (weir_cursor_next(row, &error) == WEIR_STEP_ROW)
        check(debt, row);
    weir_cursor_close(row);
}

static void check_steps(const struct job *job, const struct weir_log *log)
{
    struct weir_summary *summary = weir_summary_new(log, &error);
    int64_t bytes[STEPS] = {0};
    assert_int_equal(summary->step_count, job->steps > 1 ? job->steps : 0);
    for (int pid = 0; pid < job->count; pid++)
        for (int file = 0; file < FILES; file++)
            bytes[job->processes[pid].step] += job->processes[pid].bytes[file];
    for (size_t i = 0; i < summary->step_count; i++) {
        assert_int_equal(summary->steps[i].ranks, job->sizes[i]);
        assert_int_equal(summary->steps[i].first_rank, job->firsts[i]);
        assert_int_equal(summary->steps[i].missing_ranks, 0);
        assert_int_equal(summary->steps[i].bytes[WEIR_WRITE], bytes[i]);
    }
    weir_summary_free(summary);
}

static void any_cut_joins_to_the_whole(void **state)
{
    (void)state;
    static const struct debt none;
    for (uint64_t number = 0, seed = 1; number < JOBS; number++) {
        struct job job;
        struct pile pile = {0};
        struct debt debt = {.job = &job};
        invent(&job, &seed);
        cut(&job, &seed, &pile);
        reckon(&debt);
        struct scratch joined = pile_join(&pile);
        struct weir_log *log = weir_log_open(joined.path, &error);
        assert_int_equal(weir_log_ranks(log), job.ranks);
        check_rows(log, "PROCESS", WEIR_RECORDS, check_process, &debt);
        assert_int_equal(debt.processes, job.count);
        check_rows(log, "POSIX", WEIR_RECORDS, check_record, &debt);
        check_rows(log, "POSIX", WEIR_DETAIL, check_detail, &debt);
        check_rows(log, "HEATMAP", WEIR_RECORDS, check_heat, &debt);
        assert_memory_equal(debt.records, none.records, sizeof none.records);
        assert_memory_equal(debt.detail, none.detail, sizeof none.detail);
        assert_memory_equal(debt.heat, none.heat, sizeof none.heat);
        check_steps(&job, log);
        weir_log_close(log);
        close(joined.fd);
    }
}

static char excused[sizeof error.message];

static void excuse(const char *message)
{
    snprintf(excused, sizeof excused, "%s", message);
}

/* Two steps in turn, of two ranks on a host each. The second step loses rank 1. */
static void a_damaged_part_is_named_and_costs_only_its_ranks(void **state)
{
    (void)state;
    struct job job = {2, {2, 2}, .ranks = 2, .count = 4};
    for (size_t damage = 0; damage < 40; damage++) {
        struct pile pile = {0};
        struct scratch file, joined = scratch_open();
        for (int i = 0; i < job.count; i++) {
            job.processes[i] = (struct process){i / 2, i % 2, i % 2, true, {10}};
            assert_true(write_part(&job, i / 2, i % 2, false, &file));
            pile_add(&pile, file, WEIR_PART_OF_STATION, (uint64_t)i / 2);
        }
        if (damage % 2)
            scratch_flip(&file, scratch_size(&file) * damage / 40 * 8);
        else
            scratch_cut(&file, scratch_size(&file) * damage / 40);
        struct weir_parts_to_join all = {pile.parts, pile.count, .folder = "."};
        assert_false(weir_parts_fill(&all, joined.fd, &error));
        assert_non_null(strstr(error.message, file.path));
        all.excuse = excuse;
        *excused = '\0';
        assert_true(weir_parts_fill(&all, joined.fd, &error));
        assert_false(all.is_whole);
        assert_non_null(strstr(excused, file.path));
        struct weir_log *log = weir_log_open(joined.path, &error);
        struct weir_summary *summary = weir_summary_new(log, &error);
        assert_int_equal(summary->layers->bytes[WEIR_WRITE], 30);
        assert_int_equal(summary->hosts, 2);
        assert_float_equal(summary->clock_error * 1e6, 7, 1e-3);
        assert_string_equal(summary->notes[0].text,
                            "The log lacks 1 of 2 ranks (rank 1) in step 1.");
        assert_string_equal(summary->notes[1].kind, "damaged-parts");
        weir_summary_free(summary);
        weir_log_close(log);
        pile_close(&pile);
        close(joined.fd);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_joins_to_the_whole),
        cmocka_unit_test(a_damaged_part_is_named_and_costs_only_its_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
