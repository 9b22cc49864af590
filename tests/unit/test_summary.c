/* The figures and the verdict of a summary, on logs whose values are known by construction. */
#include "summary_logs.h"

/* Rank 1 spends 30 s in MPI-IO and rank 0 spends 10 s; POSIX beneath takes half as long. */
static void add_checkpoint(void)
{
    ADD(MPIIO, "/d/out", -1,
        "COLL_WRITES=2 NB_WRITES=1 BYTES_WRITTEN=3000 F_WRITE_TIME=40 SLOWEST_RANK=1 "
        "F_SLOWEST_RANK_TIME=30");
    ADD_DETAIL(MPIIO, "/d/out", 0, "F_WRITE_TIME=10");
    ADD_DETAIL(MPIIO, "/d/out", 1, "F_WRITE_TIME=30");
    ADD(POSIX, "/d/out", 0, "WRITES=4 BYTES_WRITTEN=3000 F_WRITE_TIME=5");
    ADD(POSIX, "/d/out", 1, "WRITES=4 BYTES_WRITTEN=3000 F_WRITE_TIME=15");
    ADD(STDIO, "/d/in", 0, "READS=1 BYTES_READ=500 F_READ_TIME=10");
    ADD(PROCESS, "app", 0, "ROLE=rank F_IO_TIME=20 F_IO_THREAD_TIME=25");
    ADD(PROCESS, "app", 1, "ROLE=rank F_IO_TIME=30 F_IO_THREAD_TIME=30");
    ADD(PROCESS, "mpiexec", 0, "ROLE=launcher F_IO_TIME=90 F_PIPE_TIME=90");
}

static void assert_checkpoint(void)
{
    assert_int_equal(summary->io.slowest, 1);
    assert_close(summary->io.slowest_share, 0.3);
    assert_close(summary->io.mean_share, 0.25);

    assert_int_equal(summary->layer_count, 3);
    const struct weir_summary_layer *mpiio = &summary->layers[0], *posix = &summary->layers[1];
    assert_string_equal(mpiio->name, "MPI-IO");
    assert_int_equal(mpiio->calls[WEIR_WRITE], 3);
    assert_close(mpiio->rate[WEIR_WRITE], 3000 / 30.0);
    assert_close(mpiio->rate[WEIR_READ], WEIR_UNKNOWN);
    assert_int_equal(posix->bytes[WEIR_WRITE], 6000);
    assert_close(posix->rate[WEIR_WRITE], 6000 / 15.0);

    assert_int_equal(summary->file_count, 2);
    assert_string_equal(summary->files[0].name, "/d/out");
    assert_int_equal(summary->files[0].bytes[WEIR_WRITE], 3000);
    assert_close(summary->files[0].seconds, 40);
    assert_close(summary->files[0].share, 0.8);
    assert_int_equal(summary->files[1].task, WEIR_TASK_READ);
}

TEST(nested_layers_count_once)
{
    add_checkpoint();
    summarise(2, MPI_JOB);
    assert_checkpoint();
    assert_string_equal(summary->verdict,
                        "I/O took 30% of the run on the worst rank, mostly in writing out.");
    assert_int_equal(summary->processes, 2);
    assert_close(summary->io.thread_seconds, 55);
    assert_false(summary->io.is_estimate);
    assert_int_equal(summary->note_count, 0);
}

TEST(the_timers_of_files_stand_in_for_a_lost_trailer)
{
    add_checkpoint();
    summarise_log(2, MPI_JOB, false);
    assert_checkpoint();
    assert_true(summary->io.is_estimate);
    assert_note(0, "lost-trailer", "estimated");
}

TEST(detail_gives_each_direction_its_own_slowest_rank)
{
    ADD(POSIX, "/f", -1, "BYTES_READ=80 BYTES_WRITTEN=20 F_READ_TIME=8 F_WRITE_TIME=2");
    ADD_DETAIL(POSIX, "/f", 0, "F_READ_TIME=8");
    ADD_DETAIL(POSIX, "/f", 1, "F_WRITE_TIME=2");
    summarise(2, MPI_JOB);
    assert_close(summary->layers[0].rate[WEIR_READ], 10);
    assert_close(summary->layers[0].rate[WEIR_WRITE], 10);
}

TEST(support_files_are_kept_apart)
{
    ADD(FILE, "/dev/shm/segment", 0, "SUPPORT=1");
    ADD(POSIX, "/dev/shm/segment", 0, "BYTES_WRITTEN=900 F_WRITE_TIME=20");
    ADD(POSIX, "/f", 0, "BYTES_WRITTEN=7 F_WRITE_TIME=0.5");
    ADD(PROCESS, "app", 0, "ROLE=rank F_IO_TIME=0.5");
    summarise(1, MPI_JOB);
    assert_string_equal(summary->verdict, "I/O does not matter here: it took 0.5% of the run. MPI "
                                          "is not the problem either: the time goes to computing.");
    assert_int_equal(summary->layers[0].bytes[WEIR_WRITE], 7);
    assert_int_equal(summary->files_touched, 1);
    assert_int_equal(summary->support.bytes[WEIR_WRITE], 900);
    assert_close(summary->support.seconds, 20);
}

TEST(many_brief_processes_add_up)
{
    for (int i = 0; i < WALL; i++)
        ADD(PROCESS, "/bin/cp a b", 0, "ROLE=other PID=7 F_IO_TIME=0.5");
    ADD(META, "/d", 0, "F_TIME=50");
    summarise(1, "");
    assert_string_equal(summary->verdict, "I/O took 50.0 s across 100 processes in a run of "
                                          "1 min 40 s, mostly in metadata calls on d.");
    assert_false(summary->is_mpi);
    assert_int_equal(summary->io.slowest, 7);
    assert_int_equal(summary->layer_count, 0);
    assert_int_equal(summary->files[0].bytes[WEIR_READ], 0);
}

TEST(unknown_values_are_never_summed)
{
    ADD(POSIX, "/a", 0, "BYTES_READ=-1 BYTES_WRITTEN=-1 F_READ_TIME=nan F_WRITE_TIME=-1");
    ADD(POSIX, "/b", 0, "BYTES_READ=10 BYTES_WRITTEN=-1 F_READ_TIME=2 F_WRITE_TIME=inf");
    summarise(1, "");
    const struct weir_summary_layer *posix = &summary->layers[0];
    assert_int_equal(posix->bytes[WEIR_READ], 10);
    assert_close(posix->seconds[WEIR_READ], 2);
    assert_int_equal(posix->bytes[WEIR_WRITE], WEIR_UNKNOWN);
    assert_close(posix->seconds[WEIR_WRITE], WEIR_UNKNOWN);
    assert_close(posix->rate[WEIR_WRITE], WEIR_UNKNOWN);
    assert_int_equal(summary->files[0].bytes[WEIR_WRITE], WEIR_UNKNOWN);
    assert_note(0, "unknown-values", "2 records");
}

TEST(without_timers_the_time_is_unknown)
{
    ADD(POSIX, "/a", 0, "BYTES_READ=5 F_READ_TIME=-1 F_WRITE_TIME=-1 F_META_TIME=-1");
    summarise(1, "");
    assert_close(summary->io.slowest_share, WEIR_UNKNOWN);
    assert_close(summary->io.mean_seconds, WEIR_UNKNOWN);
    assert_close(summary->files[0].seconds, WEIR_UNKNOWN);
    assert_string_equal(summary->verdict, "The log does not tell how long I/O took.");
}

TEST(absurd_values_stay_within_bounds)
{
    ADD(POSIX, "/a", 0, "BYTES_READ=0x7000000000000000 F_READ_TIME=500");
    ADD(POSIX, "/b", 0, "BYTES_READ=0x7000000000000000");
    summarise(INT32_MAX, MPI_JOB);
    assert_int_equal(summary->layers[0].bytes[WEIR_READ], INT64_MAX);
    assert_close(summary->io.slowest_share, 1);
    assert_note(0, "capped", "wall time");
}

TEST(an_empty_log_says_so)
{
    summarise(1, "");
    assert_string_equal(summary->verdict, "The log shows no file I/O.");
}

/* The first record of /late is too cheap to be kept, so its total needs the second pass. */
TEST(the_costliest_of_very_many_files_have_exact_totals)
{
    ADD(POSIX, "/early", 0, "F_READ_TIME=2");
    ADD(POSIX, "/late", 0, "BYTES_READ=1");
    for (int i = 0; i < 40000; i++) {
        char name[16];
        snprintf(name, sizeof name, "/%d", i);
        ADD(POSIX, name, 0, "F_READ_TIME=0.001");
    }
    ADD(STDIO, "/late", 0, "BYTES_READ=2 F_READ_TIME=3");
    summarise(1, "");
    assert_string_equal(summary->files[0].name, "/late");
    assert_int_equal(summary->files[0].bytes[WEIR_READ], 3);
    assert_string_equal(summary->files[1].name, "/early");
    assert_close(summary->files[1].share, 2 / 45.0);
    assert_int_equal(summary->files_touched, WEIR_UNKNOWN);
    assert_string_equal(summary->verdict,
                        "I/O took about 45% of the run, chiefly in reading many files in /.");
}

TEST(ranks_that_take_turns_share_no_time)
{
    ADD(POSIX, "/a", 0,
        "BYTES_WRITTEN=60 F_WRITE_TIME=2 F_WRITE_START_TIMESTAMP=1 F_WRITE_END_TIMESTAMP=4");
    ADD(POSIX, "/b", 1,
        "BYTES_WRITTEN=60 F_WRITE_TIME=4 F_WRITE_START_TIMESTAMP=5 F_WRITE_END_TIMESTAMP=9");
    ADD(POSIX, "/c", 2,
        "BYTES_WRITTEN=60 F_WRITE_TIME=3 F_WRITE_START_TIMESTAMP=2 F_WRITE_END_TIMESTAMP=8");
    summarise(3, MPI_JOB);
    assert_close(summary->layers[0].rate[WEIR_WRITE], 180 / 6.0);
}

TEST(helpers_outside_mpi_are_no_rank_s_time)
{
    ADD(PROCESS, "app", 0, "ROLE=rank PARENT=-1 F_IO_TIME=2 F_END_TIMESTAMP=10");
    ADD(PROCESS, "gzip", 0, "ROLE=other PARENT=0 F_IO_TIME=1 F_END_TIMESTAMP=10");
    for (int i = 0; i < 3; i++)
        ADD(PROCESS, "dd", 0,
            "PARENT=-1 PID=8 F_IO_TIME=40 F_START_TIMESTAMP=10 F_END_TIMESTAMP=60");
    ADD(PROCESS, "cp", 0, "PARENT=-1 F_IO_TIME=5 F_START_TIMESTAMP=60 F_END_TIMESTAMP=70");
    ADD(POSIX, "/f", 0,
        "BYTES_WRITTEN=500 F_WRITE_TIME=120 F_WRITE_START_TIMESTAMP=10 F_WRITE_END_TIMESTAMP=60");
    summarise(1, MPI_JOB);
    assert_string_equal(summary->verdict,
                        "I/O took 45% of the run outside MPI, in dd, mostly in writing f.");
    assert_close(summary->io.mean_seconds, 3);
    assert_close(summary->layers[0].rate[WEIR_WRITE], 10);
}

TEST(a_call_that_never_returned_is_the_verdict)
{
    ADD(PROCESS, "app", 0,
        "ROLE=rank ENDING=signal STATUS=9 CALL=fsync CALL_FILE=/d/f F_CALL_TIMESTAMP=10 "
        "F_END_TIMESTAMP=100 F_STUCK_TIME=90 F_IO_TIME=91");
    summarise(1, MPI_JOB "weir_unfinished=1\n");
    assert_string_equal(
        summary->verdict,
        "I/O took 91% of the run, mostly in a call of fsync on /d/f that never returned.");
    assert_note(1, "ending", "in fsync on /d/f after 1 min 30 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOG_TEST(nested_layers_count_once),
        LOG_TEST(the_timers_of_files_stand_in_for_a_lost_trailer),
        LOG_TEST(detail_gives_each_direction_its_own_slowest_rank),
        LOG_TEST(support_files_are_kept_apart),
        LOG_TEST(many_brief_processes_add_up),
        LOG_TEST(unknown_values_are_never_summed),
        LOG_TEST(without_timers_the_time_is_unknown),
        LOG_TEST(absurd_values_stay_within_bounds),
        LOG_TEST(an_empty_log_says_so),
        LOG_TEST(ranks_that_take_turns_share_no_time),
        LOG_TEST(helpers_outside_mpi_are_no_rank_s_time),
        LOG_TEST(a_call_that_never_returned_is_the_verdict),
        LOG_TEST(the_costliest_of_very_many_files_have_exact_totals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
