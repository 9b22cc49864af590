"""Every size class of POSIX and MPI-IO, with real transfers of up to a gigabyte."""

import pytest

from counters import SIZE_CLASSES
from support import build, profile

pytestmark = pytest.mark.plain_build_only

UPPER_EDGES = list(SIZE_CLASSES.values())[:-1]
LOWER_EDGES = [1, *(edge + 1 for edge in UPPER_EDGES)]


def histogram(record, prefix):
    return [record[f"{prefix}_{name}"] for name in SIZE_CLASSES]


def test_posix_upper_edges_are_inclusive(tmp_path):
    sizes = [0, *LOWER_EDGES, *UPPER_EDGES]
    record = profile(tmp_path, build("posix_sizes.c"), *sizes).file("POSIX", "sizes")
    assert histogram(record, "SIZE_WRITE") == [3, *[2] * 8, 1]
    assert histogram(record, "SIZE_READ") == [6, *[4] * 8, 2]
    assert record.pick("BYTES_WRITTEN", "BYTES_READ") == (sum(sizes), 2 * sum(sizes))


def test_mpiio_has_the_same_classes(tmp_path, mpi):
    job = profile(tmp_path, *mpi.launch(1), build("mpiio_calls.c", mpi=mpi), *LOWER_EDGES)
    record = job.file("MPI-IO", "sizes")
    assert histogram(record, "SIZE_WRITE_AGG") == [1] * 10
    assert histogram(record, "SIZE_READ_AGG") == [2] * 10
    assert record.pick("BYTES_WRITTEN", "BYTES_READ") == (sum(LOWER_EDGES), 2 * sum(LOWER_EDGES))
