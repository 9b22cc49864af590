"""Reduction of shared files to rank -1, against programs/shared_files.c on three ranks."""

import statistics

import pytest

from counters import about
from support import Dump

# Layer -> its file, and the bytes that each rank moves there.
LAYERS = {
    "POSIX": ("posix", [2000, 3000, 4000]),
    "STDIO": ("stdio", [1000, 2000, 3000]),
    "MPI-IO": ("mpiio", [1000, 2000, 3000]),
}


@pytest.fixture(scope="module")
def detail(shared_job):
    return Dump(shared_job.log, "--detail")


def by_rank(detail, layer):
    records = detail.file_records(layer, LAYERS[layer][0])
    return sorted((record for record in records if record.rank >= 0), key=lambda each: each.rank)


def io_time(record):
    return sum(record.pick("F_READ_TIME", "F_WRITE_TIME", "F_META_TIME"))


def test_the_launcher_is_not_a_rank(shared_job):
    assert shared_job.header["nprocs"] == "3"


def test_counts_add_up_and_extents_take_the_greatest(shared_job):
    record = shared_job.file("POSIX", "posix")
    assert record.rank == -1
    assert record.pick("OPENS", "READS", "WRITES", "BYTES_WRITTEN") == (3, 3, 6, 6000)
    assert record.pick("MAX_BYTE_READ", "MAX_BYTE_WRITTEN", "MODE") == (20999, 22999, 0o640)
    assert record.pick("ACCESS1_ACCESS", "ACCESS1_COUNT", "ACCESS2_COUNT") == (1000, 9, 0)


@pytest.mark.parametrize("layer", LAYERS)
def test_detail_keeps_each_rank(detail, layer):
    moved = [sum(record.pick("BYTES_READ", "BYTES_WRITTEN")) for record in by_rank(detail, layer)]
    assert moved == LAYERS[layer][1]


@pytest.mark.parametrize("layer", LAYERS)
def test_fastest_slowest_and_variance_agree_with_the_detail(shared_job, detail, layer):
    name, moved = LAYERS[layer]
    record = shared_job.file(layer, name)
    times = [io_time(each) for each in by_rank(detail, layer)]
    assert record.rank == -1
    for which, choose in [("FASTEST", min), ("SLOWEST", max)]:
        rank = record[f"{which}_RANK"]
        assert record[f"F_{which}_RANK_TIME"] == about(choose(times))
        assert times[rank] == about(choose(times))
        assert record[f"{which}_RANK_BYTES"] == moved[rank]
    assert record["F_VARIANCE_RANK_BYTES"] == about(statistics.pvariance(moved))
    assert record["F_VARIANCE_RANK_TIME"] == about(statistics.pvariance(times))


@pytest.mark.parametrize("layer", LAYERS)
def test_times_add_up_and_timestamps_span_the_ranks(shared_job, detail, layer):
    record, ranks = shared_job.file(layer, LAYERS[layer][0]), by_rank(detail, layer)
    for counter, merge in [
        ("F_WRITE_TIME", sum),
        ("F_META_TIME", sum),
        ("F_OPEN_START_TIMESTAMP", min),
        ("F_CLOSE_END_TIMESTAMP", max),
    ]:
        assert record[counter] == about(merge(each[counter] for each in ranks)), counter


def test_files_that_some_rank_never_touched_are_not_reduced(shared_job):
    def written(name):
        return {each.rank: each["BYTES_WRITTEN"] for each in shared_job.file_records("POSIX", name)}

    assert written("some") == {1: 11, 2: 12}
    assert [written(f"own-{rank}") for rank in range(3)] == [{0: 100}, {1: 101}, {2: 102}]
