"""The POSIX counters, against programs/posix_calls.c."""

import os

import pytest

from counters import assert_integers, assert_timeline, assert_timers, common
from support import build, profile


@pytest.fixture(
    scope="module",
    params=[[], ["-D_FILE_OFFSET_BITS=64", "-D_FORTIFY_SOURCE=3"]],
    ids=["plain", "fortified-64"],
)
def job(request, tmp_path_factory):
    return profile(tmp_path_factory.mktemp("posix"), build("posix_calls.c", *request.param))


def test_every_integer_counter_of_a_mixed_sequence(job):
    alignment = os.statvfs(job.log).f_bsize
    offsets = [0, 4096, 8192, 0, 10001, 4096, 12288]
    assert_integers(
        job.file("POSIX", "mixed"),
        OPENS=2,
        DUPS=1,
        READS=3,
        WRITES=4,
        SEEKS=1,
        STATS=3,
        MMAPS=1,
        FSYNCS=1,
        FDSYNCS=2,
        MODE=0o640,
        BYTES_READ=8292,
        BYTES_WRITTEN=12295,
        MAX_BYTE_READ=10100,
        MAX_BYTE_WRITTEN=12294,
        CONSEC_WRITES=3,
        SEQ_READS=1,
        SEQ_WRITES=3,
        RW_SWITCHES=2,
        MEM_NOT_ALIGNED=1,
        MEM_ALIGNMENT=8,
        FILE_NOT_ALIGNED=sum(offset % alignment != 0 for offset in offsets),
        FILE_ALIGNMENT=alignment,
        MAX_READ_TIME_SIZE={4096, 100},
        MAX_WRITE_TIME_SIZE={4096, 7},
        SIZE_READ_0_100=1,
        SIZE_READ_1K_10K=2,
        SIZE_WRITE_0_100=1,
        SIZE_WRITE_1K_10K=3,
        **common("STRIDE", (10001 - 4096, 1)),
        **common("ACCESS", (4096, 5), (100, 1), (7, 1)),
    )


def test_times_follow_the_calls(job):
    record = job.file("POSIX", "mixed")
    events = "OPEN_START WRITE_START READ_START READ_END WRITE_END OPEN_END CLOSE_START CLOSE_END"
    assert_timeline(job, record, *events.split())
    assert_timers(record)


def test_first_access_at_offset_zero_is_not_sequential(job):
    record = job.file("POSIX", "consecutive")
    assert record.pick("READS", "CONSEC_READS", "SEQ_READS", "SEQ_WRITES") == (5, 4, 4, 0)


def test_the_four_commonest_strides_and_sizes_are_kept(job):
    record = job.file("POSIX", "strided")
    expected = {
        **common("STRIDE", *[(1000 * n, n) for n in (5, 4, 3, 2)]),
        **common("ACCESS", *[(10 * n, n) for n in (5, 4, 3, 2)]),
        "SEQ_WRITES": 15,
        "CONSEC_WRITES": 0,
    }
    assert {name: record[name] for name in expected} == expected


def test_common_sizes_come_from_the_first_32_and_ties_go_to_the_larger(job):
    record = job.file("POSIX", "many_sizes")
    expected = {**common("ACCESS", (5, 2), (32, 1), (31, 1), (30, 1)), "WRITES": 43}
    assert {name: record[name] for name in expected} == expected


def test_reads_past_the_end_count_what_moved_and_reach_no_further(job):
    record = job.file("POSIX", "past_end")
    assert record.pick("READS", "BYTES_READ", "MAX_BYTE_READ", "SIZE_READ_0_100") == (2, 20, 29, 2)


def test_failed_calls_are_not_counted(job):
    record = job.file("POSIX", "refused")
    assert record.pick("OPENS", "WRITES", "BYTES_WRITTEN", "SEEKS") == (2, 1, 1, 0)


def test_rename_links_the_two_names(job):
    source, target = job.file("POSIX", "draft"), job.file("POSIX", "renamed")
    assert source.pick("RENAME_SOURCES", "RENAME_TARGETS", "BYTES_WRITTEN") == (1, 0, 10)
    assert target.pick("RENAME_SOURCES", "RENAME_TARGETS", "RENAMED_FROM") == (0, 1, source.id)


def test_fileno_counts_as_an_open(job):
    record = job.file("POSIX", "behind_stream")
    assert record.pick("OPENS", "FILENOS", "BYTES_WRITTEN") == (1, 1, 64)


def test_threads_lose_no_count(job):
    record = job.file("POSIX", "threaded")
    assert record.pick("OPENS", "WRITES", "BYTES_WRITTEN") == (1, 4000, 32000)


def test_a_forked_child_is_counted_once(job):
    record = job.file("POSIX", "forked")
    assert record.pick("OPENS", "WRITES", "BYTES_WRITTEN", "MAX_BYTE_WRITTEN") == (1, 2, 120, 119)
