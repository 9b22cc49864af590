"""A log of each released format version opens whole. Each is of programs/shared_files.c."""

import json

import pytest

from support import REPO, Dump, weir

FIXTURES = sorted((REPO / "tests" / "fixtures").glob("format-*.darshan"))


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


def test_the_current_version_has_a_fixture(shared_job):
    version = shared_job.header["weir_trailer"]
    assert f"format-{version}" in [log.stem for log in FIXTURES]
