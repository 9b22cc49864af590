"""An MPI job is unharmed and fully counted beside other tools, and however it starts and ends."""

from collections import Counter
from pathlib import Path

import pytest

from losses import notes
from support import MPICH, OPEN_MPI, Dump, build, in_order, profile, weir

STAGES = ["constructor", "before-init", "in-finalize", "after-finalize", "exit-handler"]


def live(tmp_path, mpi, *prefix):
    job = profile(tmp_path, *mpi.launch(2), *prefix, build("mpi_life.c", mpi=mpi))
    assert job.header["nprocs"] == "2"
    assert [job.file("POSIX", name)["BYTES_WRITTEN"] for name in STAGES] == [2, 4, 6, 8, 10]
    return job


def seen():
    return Counter(Path("seen").read_text().split())


def test_every_stage_of_a_rank_s_life_and_null_datatypes(tmp_path, mpi):
    live(tmp_path, mpi)


# Both MPIs end the job if the real MPI_Init runs twice.
@pytest.mark.parametrize("first", ["weir", "other"])
def test_a_second_pmpi_tool(tmp_path, mpi, first):
    job = live(tmp_path, mpi, *in_order(build("pmpi_tool.c", "-shared", "-fPIC", mpi=mpi), first))
    assert seen() == {"Init": 2, "write": 2, "Finalize": 2}
    counted = job.file("MPI-IO", "data").pick("COLL_OPENS", "COLL_WRITES", "BYTES_WRITTEN")
    assert counted == (2, 2, 200)


@pytest.mark.parametrize("first", ["weir", "other"])
def test_the_log_needs_no_mpi_io(tmp_path, mpi, first):
    shim = build("pmpi_tool.c", "-shared", "-fPIC", "-DFAIL_FILES", mpi=mpi)
    job = live(tmp_path, mpi, *in_order(shim, first))
    assert seen() == {"Init": 2, "MPI_File_open": 2, "Finalize": 2}
    assert job.module("MPI-IO") == []


@pytest.mark.parametrize("ending", ["finalize", "stop", "end"])
@pytest.mark.parametrize("binding", ["HEADER", "MODULE", "F08"])
def test_fortran_gets_its_ierr_and_a_log(tmp_path, mpi, binding, ending):
    program = build("fortran_ending.F90", f"-D{binding}", mpi=mpi)
    # A launcher would kill the other ranks of a job that does not finalize.
    ranks, launcher = (2, mpi.launch(2)) if ending == "finalize" else (1, [])
    job = profile(tmp_path, *launcher, program, ending)
    assert job.file("MPI-IO", "data").pick("INDEP_WRITES", "BYTES_WRITTEN") == (ranks, 4 * ranks)
    assert job.file("POSIX", "text")["BYTES_WRITTEN"] == 10 * ranks


def greet(log, mpi, ranks, *how, options=()):
    command = [*mpi.launch(ranks), build("mpi_hello.c", mpi=mpi), *how]
    assert weir("run", "-q", "-o", log, *options, "--", *command).stdout == "hello\n"
    job = Dump(log)
    assert (job.header["nprocs"], job.header.get("weir_unfinished", "0")) == (str(ranks), "0")
    return job


@pytest.mark.plain_build_only
def test_a_job_in_which_one_rank_prints_ends_with_or_without_a_file(tmp_path, any_mpi):
    job = greet(tmp_path / "bare.darshan", any_mpi, 2)
    assert job.module("MPI-IO") == []
    # A stream that all ranks have is one record, with each rank's share as detail.
    [printed] = job.named("STDIO", "<STDOUT>")
    streams = Dump(job.log, "--detail").named("STDIO", "<STDOUT>")
    assert {each.rank for each in streams if each["BYTES_WRITTEN"]} - {-1} == {0}
    assert printed["BYTES_WRITTEN"] == 6
    job = greet(tmp_path / "open.darshan", any_mpi, 2, "open")
    assert job.file("MPI-IO", "data")["COLL_OPENS"] == 2


@pytest.mark.plain_build_only
def test_one_rank_runs_out_of_memory_while_the_others_idle(tmp_path):
    job = greet(tmp_path / "job.darshan", MPICH, 4, "uneven", options=["--memory", "1M"])
    made = [each for each in job.module("POSIX") if each.name.startswith(f"{tmp_path}/")]
    assert sum(each["BYTES_WRITTEN"] for each in made) == 3 * 5000
    assert [each.rank for each in job.module("PROCESS") if each["FOLDED_CALLS"]] == [1]
    assert "--memory" in notes(job.log, "folded")[0]


@pytest.mark.plain_build_only
def test_small_open_mpi_jobs_in_a_row_all_leave_whole_logs(tmp_path):
    for attempt in range(3):
        job = greet(tmp_path / f"{attempt}.darshan", OPEN_MPI, 4, "open")
        assert job.file("MPI-IO", "data")["COLL_OPENS"] == 4
