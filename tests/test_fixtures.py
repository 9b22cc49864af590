"""A log of each released format version opens whole.

format-N is of programs/shared_files.c. traced-N is of programs/hdf5_parallel.c, under
`--trace-paths /scratch` on a host named node1.
"""

import json

import pytest

from support import REPO, Dump, weir

FIXTURES = sorted((REPO / "tests" / "fixtures").glob("format-*.darshan"))
TRACED = sorted((REPO / "tests" / "fixtures").glob("traced-*.darshan"))


@pytest.mark.parametrize("log", FIXTURES, ids=lambda log: log.stem)
def test_a_released_format_opens_whole(log):
    dump = Dump(log)
    for module, name in [("POSIX", "posix"), ("STDIO", "stdio"), ("MPI-IO", "mpiio")]:
        assert dump.file(module, f"/scratch/{name}")["BYTES_WRITTEN"] == 6000
    ranks = [each.rank for each in dump.module("PROCESS") if each["ROLE"] == "rank"]
    assert sorted(ranks) == [0, 1, 2]
    assert dump.module("HEATMAP")
    summary = json.loads(weir("summary", "--json", log).stdout)
    assert (summary["ranks"], summary["io"]["estimated"]) == (3, False)


@pytest.mark.parametrize("log", TRACED, ids=lambda log: log.stem)
def test_a_released_trace_opens_whole(log):
    lines = weir("dump", "--dxt", "--format", "json", log).stdout.splitlines()
    calls = [json.loads(line) for line in lines]
    assert len(calls) == 152
    assert {call["host"] for call in calls} == {"node1"}
    keys = "function", "within", "name", "offset"
    slabs = [call for call in calls if (call["rank"], call["length"]) == (1, 1024)]
    assert [tuple(call[key] for key in keys) for call in slabs] == [
        ("pwrite", "MPI_File_write_at_all", "/scratch/a.h5", 3072),
        ("MPI_File_write_at_all", "H5Dwrite", "/scratch/a.h5", 3072),
        ("H5Dwrite", None, "/scratch/a.h5:/grid", None),
        ("pread", "MPI_File_read_at", "/scratch/a.h5", 3072),
        ("MPI_File_read_at", "H5Dread", "/scratch/a.h5", 3072),
        ("H5Dread", None, "/scratch/a.h5:/grid", None),
    ]
    assert (slabs[0]["start"], slabs[0]["end"]) == (0.0693734, 0.0693777)
    beneath = Dump(log).file("UNDER_LIBRARY", "/scratch/a.h5:/grid")
    assert beneath.pick("MPIIO_BYTES_WRITTEN", "POSIX_BYTES_WRITTEN") == (2048, 2048)


def test_the_current_version_has_a_fixture(shared_job):
    version = shared_job.header["weir_trailer"]
    assert f"format-{version}" in [log.stem for log in FIXTURES]
    assert f"traced-{version}" in [log.stem for log in TRACED]
