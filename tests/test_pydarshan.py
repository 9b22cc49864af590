"""PyDarshan, which is built on Darshan's own reader, opens Weir's logs."""

import importlib
import importlib.util
import sys
from pathlib import Path

import pytest

from counters import about
from support import build, profile, require, run

pytestmark = pytest.mark.plain_build_only


@pytest.fixture(scope="module")
def darshan():
    require(importlib.util.find_spec("darshan"), "PyDarshan")
    return importlib.import_module("darshan")


def page_for(job):
    run(sys.executable, "-m", "darshan", "summary", job.log, "--output", "summary.html")
    return Path("summary.html").read_text()


@pytest.mark.parametrize("layer", ["POSIX", "MPI-IO", "STDIO"])
def test_every_counter_reads_as_weir_dumps_it(darshan, shared_job, layer, capfd):
    dumped = {(record.id, record.rank): record for record in shared_job.module(layer)}
    with darshan.DarshanReport(str(shared_job.log)) as report:
        assert report.metadata["job"]["nprocs"] == 3
        assert not report.modules[layer]["partial_flag"]
        records = report.records[layer].to_dict()
        assert len(records) == len(dumped) > 0
        for record in records:
            ours = dumped[record["id"], record["rank"]]
            assert report.name_records[record["id"]] == ours.name
            values = record["counters"] | record["fcounters"]
            theirs = {name.partition("_")[2]: value for name, value in values.items()}
            assert theirs == about(ours.counters)
    assert capfd.readouterr().err == ""


def test_heat_maps_read_by_rank(darshan, shared_job):
    with darshan.DarshanReport(str(shared_job.log)) as report:
        written = report.heatmaps["MPIIO"].to_df(["write"]).sum(axis=1)
    assert written.to_dict() == {0: 1000, 1: 2000, 2: 3000}


@pytest.mark.usefixtures("darshan")
def test_summary_of_an_mpi_job(shared_job):
    page = page_for(shared_job)
    for layer in ("POSIX", "MPI-IO", "STDIO"):
        assert f"Per-Module Statistics: {layer}" in page
    assert "Heat Map: HEATMAP MPIIO" in page


@pytest.mark.usefixtures("darshan")
def test_summary_of_a_job_without_mpi(tmp_path):
    assert "Per-Module Statistics: POSIX" in page_for(profile(tmp_path, build("posix_calls.c")))
