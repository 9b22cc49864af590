"""netCDF's files and variables in each format, and what lies beneath them."""

import sys
from pathlib import Path

import pytest

from support import OPEN_MPI, build, profile, run, tool

pytestmark = pytest.mark.plain_build_only
each_format = pytest.mark.parametrize("kind", ["classic", "netcdf4"])

ALWAYS = "-Wl,--no-as-needed"
MOVED = ("WRITES", "BYTES_WRITTEN", "READS", "BYTES_READ")


def program():
    return build("netcdf_calls.c", ALWAYS, "-lnetcdf")


def variable(job, name, *names):
    return job.file("NETCDF_VAR", name).pick(*(f"VAR_{each}" for each in names))


def whole_file(job, name, *names):
    return job.file("NETCDF_FILE", name).pick(*(f"FILE_{each}" for each in names))


def beneath(job, counter):
    return sum(record[counter] for record in job.module("UNDER_NETCDF"))


@each_format
def test_every_form_counts_once_in_the_stored_type(tmp_path, kind):
    job = profile(tmp_path, program(), "forms", kind)
    grid = 2 * 2 * (24 + 1 + 6 + 6 + 6)
    assert variable(job, "data.nc:/grid", *MOVED, "OPENS") == (10, grid, 10, grid, 2)
    forms = [f"{verb}_VAR{form}" for verb in ("PUT", "GET") for form in ("", *"1ASM")]
    assert variable(job, "data.nc:/grid", *forms) == (2,) * 10
    assert variable(job, "data.nc:/records", *MOVED, "IS_RECORD_VAR") == (1, 60, 1, 60, 1)
    shape = ["NDIMS", "NPOINTS", *(f"ACCESS1_LENGTH_D{n}" for n in range(1, 6))]
    assert variable(job, "data.nc:/deep", *shape) == (7, 2880, 1, 2, 3, 4, 2)
    assert variable(job, "data.nc:/scalar", *MOVED) == (1, 1, 0, 0)
    calls = whole_file(job, "data.nc", "CREATES", "OPENS", "REDEFS", "SYNCS", "BYTES_WRITTEN")
    assert calls == (1, 1, 1, 1, grid + 60 + 384 + 1)
    assert beneath(job, "POSIX_BYTES_WRITTEN") == job.file("POSIX", "data.nc")["BYTES_WRITTEN"]


def test_groups_name_their_variables(tmp_path):
    job = profile(tmp_path, program(), "groups")
    names = ("/v", "/outer/v", "/outer/inner/v", "/outer/inner/w")
    moved = [variable(job, f"data.nc:{name}", *MOVED) for name in names]
    assert moved == [(1, 10, 0, 0), (1, 20, 0, 0), (1, 30, 1, 30), (1, 10, 0, 0)]


@each_format
def test_copies_reused_ids_and_forks(tmp_path, kind):
    job = profile(tmp_path, program(), "copies", kind)
    assert variable(job, "source.nc:/v", "BYTES_WRITTEN", "BYTES_READ") == (96, 96 + 4)
    assert variable(job, "copy.nc:/v", "BYTES_WRITTEN", "BYTES_READ") == (96, 0)


def test_weir_makes_netcdf_read_no_more(tmp_path):
    run(program(), "annotate")
    trace = [tool("strace"), "-P", tmp_path / "data.nc", "-e", "trace=read,pread64", "-o"]
    run(*trace, "plain", program(), "peek")
    job = profile(tmp_path, *trace, "profiled", program(), "peek")
    assert "pread64" in Path("plain").read_text()
    assert Path("profiled").read_text() == Path("plain").read_text()
    assert variable(job, "data.nc:/v", "BYTES_READ") == (24,)
    assert job.file("UNDER_NETCDF", "data.nc:/v")["POSIX_BYTES_READ"] >= 24


def test_a_url_is_named_without_its_secrets(tmp_path):
    job = profile(tmp_path, program(), "url")
    moved = {record.name: record["VAR_BYTES_WRITTEN"] for record in job.module("NETCDF_VAR")}
    assert moved == {f"file://{tmp_path}/data.zarr:/v": 96}


@each_format
def test_a_failing_call_fails_alike_and_is_not_counted(tmp_path, kind):
    plain = run(program(), "failures", kind).stdout
    assert all(int(status) for status in plain.split()[::2])
    Path("data.nc").unlink()
    job = profile(tmp_path, "sh", "-c", '"$@" >out', "sh", program(), "failures", kind)
    assert Path("out").read_text() == plain
    assert variable(job, "data.nc:/v", *MOVED) == (0, 0, 0, 0)
    assert len(job.module("NETCDF_FILE")) == len(job.module("NETCDF_VAR")) == 1


def test_a_file_may_be_made_with_no_place_for_its_id(tmp_path):
    run(program(), "no_id")
    assert profile(tmp_path, program(), "no_id").file("POSIX", "data.nc")["OPENS"] == 1


@pytest.mark.parametrize(("kind", "library"), [("classic", "pnetcdf"), ("netcdf4", "mpi")])
def test_parallel(tmp_path, kind, library):
    folder = run("pkg-config", "--variable=libdir", "netcdf").stdout.strip()
    flags = [f"-I{folder}/netcdf/{library}/include", ALWAYS, f"-lnetcdf_{library}"]
    job = profile(
        tmp_path, *OPEN_MPI.launch(2), build("netcdf_parallel.c", *flags, mpi=OPEN_MPI), kind
    )
    assert variable(job, "data.nc:/v", *MOVED) == (2, 2048, 3, 2 * 2048 + 1024)
    assert job.file("UNDER_NETCDF", "data.nc:/v")["MPIIO_BYTES_WRITTEN"] >= 2048
    assert beneath(job, "MPIIO_BYTES_WRITTEN") == job.file("MPI-IO", "data.nc")["BYTES_WRITTEN"]
    if library == "pnetcdf":
        assert job.file("PNETCDF_VAR", "data.nc:v")["VAR_BYTES_WRITTEN"] == 2048


def test_fortran(tmp_path):
    folder = run("pkg-config", "--variable=includedir", "netcdf").stdout.strip()
    job = profile(tmp_path, build("netcdf_fortran.F90", f"-I{folder}", ALWAYS, "-lnetcdff"))
    assert variable(job, "data.nc:/v", *MOVED) == (1, 192, 1, 192)


@pytest.mark.parametrize("options", [("-k", "cdf5"), ("-k", "nc4", "-d", "1")], ids=["cdf5", "nc4"])
def test_nccopy(tmp_path, options):
    run(program(), "forms")
    run(tool("nccopy"), *options, "data.nc", "plain.nc")
    job = profile(tmp_path, "nccopy", *options, "data.nc", "copy.nc")
    assert Path("copy.nc").read_bytes() == Path("plain.nc").read_bytes()
    for name, size in {"grid": 48, "records": 60, "deep": 11520, "scalar": 1}.items():
        assert variable(job, f"data.nc:/{name}", "BYTES_READ") == (size,)
        assert variable(job, f"copy.nc:/{name}", "BYTES_WRITTEN") == (size,)


def test_the_wheel_and_another_private_copy_in_one_process(tmp_path):
    """Both give their first file the same id."""
    script = """if True:
        import ctypes, ctypes.util, netCDF4
        other, id = ctypes.CDLL(ctypes.util.find_library("netcdf")), ctypes.c_int()
        with netCDF4.Dataset("wheel.nc", "w") as file:
            assert other.nc_open(b"data.nc", 0, ctypes.byref(id)) == 0 and id.value == file._grpid
            file.createDimension("x", 100)
            v = file.createGroup("g").createVariable("v", "f8", ("x",))
            v[:] = 1
            assert other.ncvarget1(id, 0, (ctypes.c_long * 2)(), ctypes.byref(ctypes.c_int())) == 0
            assert v[10:20].sum() == 10
    """
    run(program(), "forms")
    job = profile(tmp_path, sys.executable, "-c", script)
    assert variable(job, "wheel.nc:/g/v", *MOVED) == (1, 800, 1, 80)
    assert variable(job, "data.nc:/grid", *MOVED) == (0, 0, 1, 2)
