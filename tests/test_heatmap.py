"""The heat maps: bytes over time, by rank and layer."""

import math

import pytest

from support import build, profile


def bins(record, direction):
    return [value for name, value in record.counters.items() if name.startswith(f"{direction}_BIN")]


def assert_placed(job, heatmap, direction, size):
    """All the bytes are in the bins that the one access of that direction overlaps."""
    record = job.file("POSIX", "paced")
    start, end = record.pick(f"F_{direction}_START_TIMESTAMP", f"F_{direction}_END_TIMESTAMP")
    width = heatmap["F_BIN_WIDTH_SECONDS"]
    first, last = math.floor((start - 1e-5) / width), math.floor((end + 1e-5) / width)
    values = bins(heatmap, direction)
    assert sum(values[first : last + 1]) == sum(values) == size


@pytest.mark.parametrize(
    ("milliseconds", "width"),
    [(350, 0.1), pytest.param(20_100, 0.2, marks=pytest.mark.plain_build_only)],
    ids=["short", "past-200-bins"],
)
def test_bytes_fall_in_the_bins_of_their_time(tmp_path, milliseconds, width):
    job = profile(tmp_path, build("paced.c"), milliseconds)
    [heatmap] = job.named("HEATMAP", "heatmap:POSIX")
    assert heatmap["F_BIN_WIDTH_SECONDS"] == width
    assert_placed(job, heatmap, "WRITE", 6000)
    assert_placed(job, heatmap, "READ", 5000)
    needed = float(job.header["run time"]) / width
    assert (
        needed - 0.01 <= len(bins(heatmap, "READ")) == len(bins(heatmap, "WRITE")) < needed + 1.01
    )


def test_each_layer_that_moved_bytes_has_its_own_map(tmp_path):
    job = profile(tmp_path, build("paced.c"), 0)
    written = {record.name: sum(bins(record, "WRITE")) for record in job.module("HEATMAP")}
    assert written == {"heatmap:POSIX": 6000, "heatmap:STDIO": 300}


def test_ranks_keep_their_own_maps_on_one_time_axis(shared_job):
    maps = shared_job.named("HEATMAP", "heatmap:MPIIO")
    assert {each.rank: sum(bins(each, "WRITE")) for each in maps} == {0: 1000, 1: 2000, 2: 3000}
    axes = {
        (each["F_BIN_WIDTH_SECONDS"], len(bins(each, "WRITE")))
        for each in shared_job.module("HEATMAP")
    }
    assert len(axes) == 1
