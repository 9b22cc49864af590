"""Each call is counted once, at the program's own line, through every binding and ABI."""

import re
from collections import Counter
from pathlib import Path

import pytest

from support import (
    ALL_MPIS,
    OPEN_MPI,
    OPEN_MPI_5,
    PROGRAMS,
    build,
    in_order,
    profile,
    tool,
)

FORTRAN = ["-g", "-w", "-fallow-argument-mismatch", "-ffree-line-length-none"]
with_fortran = pytest.mark.parametrize(
    "library", [mpi for mpi in ALL_MPIS if mpi.has_fortran], ids=lambda mpi: mpi.name
)
with_bindings = pytest.mark.parametrize("binding", ["HEADER", "MODULE", "F08"])


def calls_of(job):
    calls = Counter()
    for record in job.module("MPI"):
        calls[record.name] += record["CALLS"]
    return calls


def check_noted_calls(job, source):
    """The log holds the calls that the program noted, and no others."""
    text = (PROGRAMS / source).read_text().splitlines()
    lines = [int(line) for path in Path().glob("lines.*") for line in path.read_text().split()]
    made = [(re.search(r"MPI_\w+", text[line - 1])[0], source, line) for line in lines]
    assert made
    sites = Counter()
    for site in job.module("SITE"):
        if site["FUNCTION"].startswith("MPI_"):
            sites[site["FUNCTION"], Path(site["FILE"]).name, site["LINE"]] += site["CALLS"]
    assert sorted(sites - Counter(made)) == [], "counted, but not made"
    assert sorted(Counter(made) - sites) == [], "made, but not counted"
    assert calls_of(job) == Counter(name for name, _, _ in made)


def by_rank(job, function, counter):
    return {record.rank: record[counter] for record in job.named("MPI", function)}


@with_bindings
@with_fortran
def test_fortran_calls(tmp_path, library, binding):
    flags = [*FORTRAN, f"-D{binding}", *["-DMPI_4"] * (library != OPEN_MPI)]
    job = profile(tmp_path, *library.launch(2), build("fortran_breadth.F90", *flags, mpi=library))
    check_noted_calls(job, "fortran_breadth.F90")
    # An array section, MPI_IN_PLACE and an array of types.
    assert by_rank(job, "MPI_Sendrecv", "BYTES_RECEIVED") == {0: 16, 1: 16}
    assert by_rank(job, "MPI_Allreduce", "BYTES_SENT") == {0: 16, 1: 16}
    assert by_rank(job, "MPI_Alltoallw", "BYTES_SENT") == {0: 8, 1: 8}


@with_bindings
@with_fortran
def test_a_fortran_loop_unwinds_only_at_first(tmp_path, library, binding):
    program = build("fortran_loop.F90", *FORTRAN, f"-D{binding}", mpi=library)
    counter = in_order(build("count_unwinds.c", "-shared", "-fPIC"), "weir")
    job = profile(tmp_path, *library.launch(1), *counter, program, 1000)
    once = ["Irecv", "Isend", "Test", "Allreduce", "Bcast", "Comm_get_attr"]
    expected = {f"MPI_{name}": 1000 for name in once}
    assert calls_of(job) == expected | {"MPI_Waitall": 2000, "MPI_Init": 1, "MPI_Finalize": 1}
    assert 0 < Path("unwinds").stat().st_size < 30


@pytest.mark.parametrize(
    "library", [mpi for mpi in ALL_MPIS if mpi != OPEN_MPI], ids=lambda mpi: mpi.name
)
def test_a_session_and_large_counts(tmp_path, library):
    large = library != OPEN_MPI_5
    program = build("mpi_sessions.c", "-g", *["-DLARGE"] * large, mpi=library)
    job = profile(tmp_path, *library.launch(2), program)
    check_noted_calls(job, "mpi_sessions.c")
    assert job.header["nprocs"] == "2"
    assert by_rank(job, "MPI_Irecv", "BYTES_RECEIVED") == {0: 44, 1: 40}
    assert by_rank(job, "MPI_Allreduce", "BYTES_SENT") == {0: 12, 1: 12}
    assert by_rank(job, "MPI_Sendrecv" + "_c" * large, "BYTES_RECEIVED") == {0: 400, 1: 400}
    assert by_rank(job, "MPI_Allgatherv" + "_c" * large, "BYTES_RECEIVED") == {0: 20, 1: 20}
    assert {peer.name: peer["BYTES"] for peer in job.module("PEER")} == {"0->1": 440, "1->0": 444}


def test_mpi4py(tmp_path):
    python = tool("/usr/bin/python3")
    job = profile(tmp_path, *OPEN_MPI.launch(2), python, PROGRAMS / "mpi4py_calls.py")
    expected = {"Init_thread": 2, "Isend": 10, "Recv": 10, "Wait": 10, "Allreduce": 2}
    assert {name: calls_of(job)[f"MPI_{name}"] for name in expected} == expected
    assert by_rank(job, "MPI_Recv", "BYTES_RECEIVED") == {0: 500, 1: 500}
