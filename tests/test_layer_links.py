"""What counts beneath a call: its requests, the bytes that moved, and only the program's data."""

from pathlib import Path

import pytest

from mpi_jobs import FLAGS, LOG
from support import MPICH, OPEN_MPI, build, run, weir
from test_layer_stack import beneath, stack
from test_pnetcdf import LINK
from test_pnetcdf import command as pnetcdf_command
from test_trace_logs import pick, rows

pytestmark = pytest.mark.plain_build_only


def trace(mpi, case, ranks):
    """Run a case, and return its calls on the file."""
    program = build("layer_links.c", *FLAGS, "-Wl,--no-as-needed", "-lrt", mpi=mpi)
    launch = mpi.launch(ranks) if ranks else []
    weir("run", "-q", "--trace", "-o", LOG, "--", *launch, program, case)
    return [call for call in rows(LOG) if call["name"] == str(Path("data").resolve())]


def test_a_request_that_ended_unasked_is_not_charged_what_came_after():
    calls = {call["function"]: call for call in trace(MPICH, "unasked", 0)}
    assert calls["aio_write"]["start"] < calls["aio_write"]["end"] <= calls["access"]["start"]


def test_a_request_belongs_to_the_call_that_submitted_it():
    calls = [call for call in trace(OPEN_MPI, "nonblocking", 2) if "aio_" in call["function"]]
    assert pick(calls, "function", "within") == [("aio_write", "MPI_File_iwrite_at")] * 2
    assert beneath(stack("data")[2], "MPI-IO", "posix") == (2, 8192, 0, 0)


def test_the_files_of_shared_pointers_are_not_beneath(mpi):
    trace(mpi, "shared", 2)
    assert beneath(stack("data")[2], "MPI-IO", "posix") == (6, 6 * 4096, 0, 0)


def test_a_short_read_is_linked_with_what_it_got():
    """PnetCDF asks for 256 KiB of header, however small the file."""
    run(*pnetcdf_command("forms"))
    program = build("pnetcdf_header.c", *LINK, mpi=OPEN_MPI)
    weir("run", "-q", "-o", LOG, "--", *OPEN_MPI.launch(1), program)
    assert beneath(stack("data.nc")[2], "PnetCDF", "mpiio")[3] == Path("data.nc").stat().st_size
