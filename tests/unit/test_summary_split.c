/* The split of the wall time, and the costliest calls. */
#include "summary_logs.h"

TEST(the_wall_time_is_split_and_the_costliest_call_named)
{
    ADD(PROCESS, "app", 0, "ROLE=rank F_IO_TIME=20 F_MPI_TIME=10 F_MPI_THREAD_TIME=15");
    ADD(PROCESS, "app", 1, "ROLE=rank F_MPI_TIME=70 F_MPI_THREAD_TIME=70");
    ADD(POSIX, "/f", 0, "F_WRITE_TIME=15 F_META_TIME=5");
    ADD(SITE, "MPI_Recv at a.c:1", 0, "FUNCTION=MPI_Recv CALLS=1 F_TIME=10");
    ADD(SITE, "MPI_Recv at a.c:1", 1, "FUNCTION=MPI_Recv CALLS=2 F_TIME=20");
    ADD(SITE, "MPI_Recv at a.c:2", 1, "FUNCTION=MPI_Recv F_TIME=15");
    ADD(SITE, "MPI_Barrier at a.c:3", 1, "FUNCTION=MPI_Barrier F_TIME=35");
    ADD(SITE, "MPI_File_sync at a.c:4", 0, "FUNCTION=MPI_File_sync F_TIME=99");
    summarise(2, MPI_JOB);
    const double slowest[] = {70, 10, 15, 5}, mean[] = {50, 40, 7.5, 2.5};
    for (int part = 0; part < WEIR_PARTS; part++) {
        assert_close(summary->split.slowest[part], slowest[part]);
        assert_close(summary->split.mean[part], mean[part]);
    }
    assert_int_equal(summary->split.slowest_rank, 0);
    assert_close(summary->split.mpi_thread_seconds, 85);
    assert_int_equal(summary->call_count, 3);
    assert_int_equal(summary->calls[1].calls, 3);
    assert_string_equal(summary->verdict,
                        "MPI took 40% of the run on the mean rank, mostly in MPI_Recv. I/O took "
                        "20% of the run on the worst rank, mostly in writing f.");
}

TEST(a_merged_rank_without_processes_is_estimated_and_not_missing)
{
    ADD(PROCESS, "app", 0, "ROLE=rank F_IO_TIME=1");
    ADD(POSIX, "/f", 1, "F_WRITE_TIME=9");
    summarise(2, MPI_JOB);
    assert_close(summary->io.slowest_seconds, 9);
    assert_int_equal(summary->note_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOG_TEST(the_wall_time_is_split_and_the_costliest_call_named),
        LOG_TEST(a_merged_rank_without_processes_is_estimated_and_not_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
