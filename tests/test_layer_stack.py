"""Real runs, from the runtime to what is shown and exported: the stack of layers and its trace."""

import json
import sys
from collections import Counter
from pathlib import Path

import pytest

from mpi_jobs import LOG, by_name
from support import MPICH, PROGRAMS, build, weir
from test_hdf5 import debian_flags
from test_pnetcdf import command as pnetcdf_command
from test_trace_logs import imported, pick, rows, slices

pytestmark = pytest.mark.plain_build_only

MOVED = "writes", "bytes_written", "reads", "bytes_read"


def moved(entry):
    return tuple(entry[key] for key in MOVED)


def stack(path):
    """A file's row, its layers by name, and its objects by layer and name."""
    row = by_name("files")[str(Path(path).resolve())]
    layers = {layer["name"]: layer for layer in row["layers"] if layer["name"] != "META"}
    return row, layers, {(each["layer"], each["name"]): each for each in row["objects"]}


def beneath(objects, layer, lower):
    """What the objects of a layer had a lower one do, added up."""
    parts = [moved(each[lower]) for each in objects.values() if each["layer"] == layer]
    return tuple(map(sum, zip(*parts, strict=True)))


@pytest.fixture(scope="module")
def traced_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    program = build("hdf5_parallel.c", *debian_flags(MPICH.name), mpi=MPICH)
    weir("run", "-q", "--trace", "-o", LOG, "--", *MPICH.launch(2), program, cwd=folder)
    return folder


@pytest.fixture
def traced(traced_folder, monkeypatch):
    monkeypatch.chdir(traced_folder)


@pytest.mark.usefixtures("traced")
def test_a_parallel_dataset_has_mpiio_and_posix_beneath():
    row, layers, objects = stack("a.h5")
    assert list(layers) == ["HDF5", "MPI-IO", "POSIX"]
    grid = objects["HDF5", "/grid"]
    assert moved(grid) == moved(grid["mpiio"]) == (2, 2048, 1, 1024)
    assert pick([grid["posix"], row], "bytes_written", "bytes_read") == [(2048, 1024)] * 2
    assert grid["seconds"] > grid["mpiio"]["seconds"] > grid["posix"]["seconds"] > 0
    assert beneath(objects, "HDF5", "mpiio") == moved(layers["MPI-IO"])
    assert beneath(objects, "HDF5", "posix") == moved(layers["POSIX"])
    assert beneath(objects, "MPI-IO", "posix") == moved(layers["POSIX"])


def test_each_wheel_has_its_own_stack():
    weir("run", "-q", "-o", LOG, "--", sys.executable, PROGRAMS / "hdf5_wheels.py")
    _, layers, objects = stack("a.h5")
    assert list(layers) == ["HDF5", "POSIX"]
    assert moved(objects["HDF5", "/g/series"]) == (5, 4000, 1, 80)
    assert beneath(objects, "HDF5", "posix") == moved(layers["POSIX"])

    row, layers, objects = stack("b.nc")
    assert list(layers)[:3] == ["netCDF", "HDF5", "POSIX"]
    for entry in (objects["netCDF", "/level"], objects["HDF5", "/level"], layers["netCDF"]):
        assert moved(entry) == (5, 2000, 0, 0)
    assert row["bytes_written"] == 2000
    assert beneath(objects, "netCDF", "posix") == moved(layers["POSIX"])


COLUMNS = """
import h5py
with h5py.File("wide.h5", "w") as file:
    wide = file.create_group("g").create_dataset("wide", (1024, 4096), "f8")
    wide.attrs["unit"] = 1
    for column in range(20):
        wide[:, column] = 2
"""


def test_amplification_is_in_the_summary_and_upkeep_in_the_stack():
    weir("run", "-q", "-o", LOG, "--", sys.executable, "-c", COLUMNS)
    notes = json.loads(weir("summary", "--json", LOG).stdout)["notes"]
    (text,) = (note["text"] for note in notes if note["kind"] == "amplified")
    assert "HDF5 /g/wide: 20 writes (160 KiB)" in text
    whole = stack("wide.h5")[2]["HDF5", ""]
    assert whole["seconds"] > whole["attributes"]["seconds"] + whole["groups"]["seconds"] > 0


def test_pnetcdf_variables_account_for_their_mpiio():
    weir("run", "-q", "-o", LOG, "--", *pnetcdf_command("forms"))
    _, layers, objects = stack("data.nc")
    assert list(layers) == ["PnetCDF", "MPI-IO", "POSIX"]
    for name in ("typed", "flexible"):
        variable = objects["PnetCDF", name]
        assert (
            pick([variable, variable["mpiio"]], "bytes_written", "bytes_read") == [(612, 502)] * 2
        )
        assert variable["posix"]["bytes_written"] >= 612
    assert beneath(objects, "PnetCDF", "mpiio") == moved(layers["MPI-IO"])


@pytest.mark.usefixtures("traced")
@pytest.mark.parametrize(("module", "layer"), [("DXT_POSIX", "POSIX"), ("DXT_MPIIO", "MPI-IO")])
def test_pydarshan_reads_the_trace_as_dxt(module, layer, tmp_path):
    plain = tmp_path / "plain.darshan"
    weir("convert", "-o", plain, LOG)
    with imported("darshan").DarshanReport(str(plain), read_all=True) as report:
        segments = Counter(
            (report.name_records[record["id"]], record["rank"], way, each["offset"], each["length"])
            for record in report.records[module]
            for way in ("write", "read")
            for each in record[f"{way}_segments"]
        )
    calls = rows(LOG, "--module", module)
    for call in calls:
        call["offset"] = -1 if call["offset"] is None else call["offset"]
    assert segments == Counter(pick(calls, "name", "rank", "operation", "offset", "length"))

    on_file = [each for each in segments.elements() if each[0] == str(Path("a.h5").resolve())]
    writes, reads = ([each[4] for each in on_file if each[2] == way] for way in ("write", "read"))
    assert (len(writes), sum(writes), len(reads), sum(reads)) == moved(stack("a.h5")[1][layer])


@pytest.mark.usefixtures("traced")
def test_perfetto_nests_every_traced_call():
    found = slices(LOG)
    assert Counter(pick(found, "name")) == Counter(pick(rows(LOG), "function"))
    reads = [each for each in found if (each.get("direction"), each.get("size")) == ("read", 1024)]
    reads = [each for each in reads if "/a.h5" in each["object"]]
    file = str(Path("a.h5").resolve())
    assert pick(reads, "depth", "name", "object") == [
        (0, "H5Dread", f"{file}:/grid"),
        (1, "MPI_File_read_at", file),
        (2, "pread", file),
    ]
    assert [each.get("within") for each in reads] == [None, "H5Dread", "MPI_File_read_at"]
    assert all(each["track"].startswith("rank 1,") for each in reads)
