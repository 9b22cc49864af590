"""The STDIO counters, against programs/stdio_calls.c."""

import pytest

from counters import assert_integers, assert_timeline, assert_timers
from support import build, profile


@pytest.fixture(
    scope="module",
    params=[["-fno-builtin"], ["-D_FILE_OFFSET_BITS=64", "-D_FORTIFY_SOURCE=3"]],
    ids=["plain", "fortified-64"],
)
def job(request, tmp_path_factory):
    return profile(tmp_path_factory.mktemp("stdio"), build("stdio_calls.c", *request.param))


def test_every_integer_counter_of_a_mixed_sequence(job):
    assert_integers(
        job.file("STDIO", "mixed"),
        OPENS=2,
        READS=4,
        WRITES=5,
        SEEKS=3,
        FLUSHES=1,
        BYTES_WRITTEN=8014,
        BYTES_READ=8012,
        MAX_BYTE_READ=8012,
        MAX_BYTE_WRITTEN=8013,
    )


def test_times_follow_the_calls(job):
    record = job.file("STDIO", "mixed")
    events = "OPEN_START WRITE_START WRITE_END CLOSE_START OPEN_END READ_START READ_END CLOSE_END"
    assert_timeline(job, record, *events.split())
    assert_timers(record)


def test_posix_does_not_count_a_stream_again(job):
    assert job.file_records("POSIX", "mixed") == []


def test_appending_starts_at_the_end_of_the_file(job):
    assert job.file("STDIO", "appended").pick("BYTES_WRITTEN", "MAX_BYTE_WRITTEN") == (20, 519)


def test_fdopen_takes_over_the_name_and_the_position(job):
    assert_integers(
        job.file("STDIO", "from_descriptor"),
        OPENS=1,
        FDOPENS=1,
        WRITES=1,
        BYTES_WRITTEN=30,
        MAX_BYTE_WRITTEN=129,
    )
    assert job.file("POSIX", "from_descriptor")["BYTES_WRITTEN"] == 100
