"""PnetCDF's files and variables, and what lies beneath them."""

from pathlib import Path

import pytest

from support import OPEN_MPI, build, profile, require, run

pytestmark = pytest.mark.plain_build_only

# Debian's PnetCDF is built for Open MPI.
LINK = ("-Wl,--no-as-needed", "-lpnetcdf")
FORMS = ("VAR", "VAR1", "VARA", "VARS", "VARM", "VARN")


def command(case, ranks=1):
    return *OPEN_MPI.launch(ranks), build("pnetcdf_calls.c", "-O0", *LINK, mpi=OPEN_MPI), case


def counters(job, module, name, *names):
    prefix = module.removeprefix("PNETCDF_") + "_" if module.startswith("PNETCDF") else ""
    return job.file(module, name).pick(*(prefix + each for each in names))


def variable(job, name, *names):
    return counters(job, "PNETCDF_VAR", name, *names)


def test_every_form_counts_the_bytes_of_the_stored_type(tmp_path):
    job = profile(tmp_path, *command("forms"))
    single, many = 2 * (24 + 1 + 6 + 6 + 6 + 12), 2 * (24 + 1 + 6 + 6 + 6)
    for name in ("data.nc:typed", "data.nc:flexible"):
        moved = variable(job, name, "BYTES_WRITTEN", "BYTES_READ")
        assert moved == (4 * single + 2 * many, 3 * single + 2 * many)
        for way in ("READS", "WRITES"):
            assert variable(job, name, f"INDEP_{way}", f"COLL_{way}") == (11, 11)
        assert variable(job, name, "NB_WRITES", "NB_READS", "OPENS") == (12, 6, 1)
        for verb in ("PUT", "GET"):
            assert variable(job, name, *(f"{verb}_{form}" for form in FORMS)) == (4, 4, 4, 4, 4, 2)
        for verb in ("IPUT", "BPUT", "IGET"):
            assert variable(job, name, *(f"{verb}_{form}" for form in FORMS)) == (1,) * 6
        beneath = counters(job, "UNDER_LIBRARY", name, "MPIIO_BYTES_WRITTEN", "MPIIO_BYTES_READ")
        assert beneath == moved
        assert variable(job, name, "FILE_REC_ID") == (job.file("PNETCDF_FILE", "data.nc").id,)
    totals = ("BYTES_WRITTEN", "BYTES_READ")
    assert counters(job, "PNETCDF_FILE", "data.nc", *totals) == counters(
        job, "MPI-IO", "data.nc", *totals
    )
    assert counters(job, "PNETCDF_FILE", "data.nc", "CREATES", "COLL_WAITS") == (1, 36)


def test_shapes(tmp_path):
    job = profile(tmp_path, *command("shapes", ranks=2))
    facts = ("NDIMS", "NPOINTS", "IS_RECORD_VAR", "DATATYPE_SIZE", "BYTES_WRITTEN", "BYTES_READ")
    assert {
        name: variable(job, f"data.nc:{name}", *facts)
        for name in ("records", "deep", "scalar", "listed", "typed", "clipped")
    } == {
        "records": (2, 3, 1, 4, 2 * 60, 2 * 60),
        "deep": (7, 2880, 0, 4, 2 * 384, 2 * 11520),
        "scalar": (0, 1, 0, 8, 2 * 8, 0),
        "listed": (2, 24, 0, 4, 2 * 8, 0),
        "typed": (2, 24, 0, 4, 2 * 20, 2 * 20),
        "clipped": (2, 24, 0, 1, 2 * 1, 0),
    }
    shape = [f"ACCESS2_{what}_D{n}" for what in ("LENGTH", "STRIDE") for n in range(1, 6)]
    assert variable(job, "data.nc:deep", *shape) == (1, 2, 3, 4, 2, 1, 1, 1, 1, 3)
    assert variable(job, "data.nc:typed", "PUT_VARD", "GET_VARD", "RW_SWITCHES") == (4, 2, 4)
    assert counters(job, "PNETCDF_FILE", "data.nc", "CREATES", "REDEFS", "SYNCS") == (2, 2, 2)


def test_a_wait_is_linked_to_its_variable_if_it_has_only_one(tmp_path):
    job = profile(tmp_path, *command("waits"))
    beneath = {
        record.name.rpartition("/")[2]: record.pick("MPIIO_BYTES_WRITTEN", "MPIIO_BYTES_READ")
        for record in job.module("UNDER_LIBRARY")
        if record["MPIIO_WRITES"] or record["MPIIO_READS"]
    }
    written, read = beneath.pop("data.nc")
    assert beneath == {"data.nc:a": (96, 96), "data.nc:b": (192, 0)}
    assert (written + 96 + 192, read) == (job.file("MPI-IO", "data.nc")["BYTES_WRITTEN"], 192)
    assert variable(job, "data.nc:d", "COLL_READS", "BYTES_READ") == (1, 96)
    waits = ("COLL_WAITS", "INDEP_WAITS", "WAIT_FAILURES")
    assert counters(job, "PNETCDF_FILE", "data.nc", *waits) == (3, 1, 1)


def test_files_that_are_open_together_or_share_an_id_are_kept_apart(tmp_path):
    job = profile(tmp_path, *command("ids"))
    moved = [variable(job, f"{n}.nc:v", "BYTES_WRITTEN", "BYTES_READ") for n in range(3)]
    assert moved == [(4, 0), (8, 8), (12, 0)]


def test_a_failing_call_fails_alike_and_is_not_counted(tmp_path):
    plain = run(*command("failures")).stdout
    assert all(int(status) < 0 for status in plain.split())
    job = profile(tmp_path, "sh", "-c", '"$@" >out', "sh", *command("failures"))
    assert (tmp_path / "out").read_text() == plain
    assert variable(job, "data.nc:v", "COLL_WRITES", "NB_WRITES", "BYTES_WRITTEN") == (0, 0, 0)
    assert len(job.module("PNETCDF_FILE")) == len(job.module("PNETCDF_VAR")) == 1


def test_fortran(tmp_path):
    folder = Path(run("pkg-config", "--variable=libdir", "netcdf").stdout.strip())
    module = require(next(folder.glob("fortran/*/pnetcdf.mod"), None), "pnetcdf.mod")
    program = build("netcdf_fortran.F90", "-DPNETCDF", f"-I{module.parent}", *LINK, mpi=OPEN_MPI)
    job = profile(tmp_path, *OPEN_MPI.launch(1), program)
    moved = variable(job, "data.nc:v", "COLL_WRITES", "COLL_READS", "BYTES_WRITTEN", "BYTES_READ")
    assert moved == (1, 1, 192, 192)
