/* What a summary says about the things that a log missed or cannot tell. */
#include "summary_logs.h"

TEST(stopped_ranks_are_grouped_by_call)
{
    ADD(PROCESS, "mpiexec", 0, "ROLE=launcher ENDING=signal STATUS=15");
    for (int rank = 5; rank >= 0; rank--)
        if (rank != 3)
            ADD(PROCESS, "app", rank, "ROLE=rank ENDING=signal STATUS=9 CALL=MPI_Recv");
    ADD(PROCESS, "app", 3, "ROLE=rank ENDING=lost CALL=write CALL_FILE=/d/out");
    ADD(PROCESS, "app", 6, "ROLE=rank ENDING=exit STATUS=1 CALL=MPI_Abort");
    ADD(PROCESS, "app", 7, "ROLE=rank ENDING=exit");
    summarise(8, MPI_JOB "weir_status=143\nweir_unfinished=1\n");
    assert_int_equal(summary->note_count, 4);
    assert_note(0, "unfinished", "SIGTERM");
    assert_note(1, "ending", "Ended by SIGKILL in MPI_Recv: ranks 0-2, 4-5.");
    assert_note(2, "ending", "Died in write on /d/out: rank 3.");
    assert_note(3, "ending", "Ended in MPI_Abort: rank 6.");
}

TEST(endings_of_every_sort_still_fit_a_screen)
{
    for (int signal = 1; signal <= 30; signal++) {
        char counters[64];
        snprintf(counters, sizeof counters, "ROLE=other ENDING=signal STATUS=%d", signal);
        add_row(WEIR_PROCESS, "app", 0, -1, counters);
    }
    summarise(1, "weir_unfinished=1\n");
    assert_int_equal(summary->note_count, 6);
    assert_note(5, "ending", "26 more processes");
}

TEST(a_finished_job_tells_only_of_what_outlived_it)
{
    ADD(PROCESS, "yes", 0, "ROLE=other PID=5 ENDING=signal STATUS=13 CALL=write");
    ADD(PROCESS, "/sbin/daemon -d", 0, "ROLE=other PID=6 ENDING=running CALL=read");
    summarise(1, "weir_status=0\n");
    assert_int_equal(summary->note_count, 1);
    assert_note(0, "ending", "Still running in read: process 6 (daemon).");
}

TEST(missing_ranks_are_named_and_left_out_of_the_mean)
{
    ADD(PROCESS, "app", 0, "ROLE=rank F_IO_TIME=10");
    ADD(PROCESS, "app", 3, "ROLE=rank F_IO_TIME=20");
    summarise(6, MPI_JOB);
    assert_note(0, "missing-ranks", "4 of 6 ranks (ranks 1-2, 4-5)");
    assert_close(summary->io.mean_seconds, 15);
}

TEST(unseen_bytes_add_up_by_program_and_temper_the_verdict)
{
    for (int i = 0; i < 2; i++)
        ADD(PROCESS, "sh", 0, "UNSEEN_BYTES_WRITTEN=1048576 UNSEEN_PROGRAM=dd UNSEEN_CAUSE=static");
    ADD(PROCESS, "/bin/ring", 0, "UNSEEN_BYTES_READ=-1 UNSEEN_BYTES_WRITTEN=-1 UNSEEN_CAUSE=uring");
    ADD(PROCESS, "harmless", 0, "UNSEEN_CAUSE=static");
    ADD(POSIX, "/f", 0, "OPENS=1");
    summarise(1, "");
    assert_int_equal(summary->note_count, 2);
    assert_note(0, "unseen-io", "about 2.00 MiB of writes by dd: static.");
    assert_note(1, "unseen-io", "an unknown amount of I/O by ring: uring.");
    assert_non_null(strstr(summary->verdict, "incomplete"));
}

TEST(lost_mapped_folded_and_piped)
{
    ADD(PROCESS, "gzip", 0, "PID=9 LOST_CALLS=1200 FOLDED_CALLS=34 F_PIPE_TIME=40");
    ADD(FILE, "/d/*", 0, "FOLDED=2");
    ADD(META, "/d/*", 0, "MAPPED_BYTES=2048 F_TIME=1");
    ADD(FILE, "/usr/lib/*", 0, "FOLDED=1");
    ADD(META, "/usr/lib/*", 0, "MAPPED_BYTES=999999");
    summarise(1, "");
    assert_note(0, "lost-calls", "1,200 calls");
    assert_note(1, "mapped", "2.00 KiB");
    assert_note(2, "folded", "34 calls");
    assert_note(3, "pipes", "process 9 (gzip) for 40.0 s");
    assert_true(summary->files[0].is_folded);
}

TEST(printing_is_no_file_s_time)
{
    ADD(FILE, "<STDOUT>", 0, "STANDARD=1");
    ADD(STDIO, "<STDOUT>", 0, "WRITES=9 BYTES_WRITTEN=2048 F_WRITE_TIME=30");
    ADD(PROCESS, "app", 0, "ROLE=rank F_PIPE_TIME=30");
    summarise(1, MPI_JOB);
    assert_string_equal(summary->verdict, "The log shows no file I/O. Printing took 30%.");
    assert_note(0, "printing", "2.00 KiB");
}

TEST(a_wait_inside_mpi_io_is_not_the_disk_s)
{
    ADD(MPIIO, "/f", 0, "COLL_WRITES=1 F_WRITE_TIME=50");
    ADD(POSIX, "/f", 0, "WRITES=1 F_WRITE_TIME=2");
    summarise(2, MPI_JOB);
    assert_note(0, "inside-mpi", "2.00 s went to the file system");
    assert_non_null(strstr(summary->verdict, "more in MPI than on disk"));
}

TEST(a_flood_of_buffered_calls_tempers_the_verdict)
{
    ADD(STDIO, "/f", 0, "WRITES=90000000 F_WRITE_TIME=0.1");
    ADD(PROCESS, "app", 0, "F_IO_TIME=0.1");
    summarise(1, "");
    assert_note(0, "buffered", "90,000,000");
    assert_non_null(strstr(summary->verdict, "incomplete"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOG_TEST(stopped_ranks_are_grouped_by_call),
        LOG_TEST(endings_of_every_sort_still_fit_a_screen),
        LOG_TEST(a_finished_job_tells_only_of_what_outlived_it),
        LOG_TEST(missing_ranks_are_named_and_left_out_of_the_mean),
        LOG_TEST(unseen_bytes_add_up_by_program_and_temper_the_verdict),
        LOG_TEST(lost_mapped_folded_and_piped),
        LOG_TEST(printing_is_no_file_s_time),
        LOG_TEST(a_wait_inside_mpi_io_is_not_the_disk_s),
        LOG_TEST(a_flood_of_buffered_calls_tempers_the_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
