"""Real programs, whose files show how much they wrote."""

import re
from pathlib import Path

import pytest

from support import OPEN_MPI, REPO, profile, require, run, tool

pytestmark = pytest.mark.plain_build_only

MELT = Path("/usr/share/lammps/examples/melt/in.melt")


def test_lammps_text_dump(tmp_path):
    require(MELT.exists(), "lammps-examples")
    script = MELT.read_text()
    Path("in.melt").write_text(script.replace("\nrun", "\ndump text all atom 50 dump.melt\nrun"))
    job = profile(tmp_path, *OPEN_MPI.launch(2), tool("lmp"), "-in", "in.melt")
    assert job.header["nprocs"] == "2"
    for name in ("dump.melt", "log.lammps"):
        record = job.file("STDIO", name)
        assert (record.rank, record["BYTES_WRITTEN"]) == (0, Path(name).stat().st_size)


def test_lammps_gives_the_same_results_and_its_messages_balance(tmp_path):
    require(MELT.exists(), "lammps-examples")
    command = [*OPEN_MPI.launch(2), tool("lmp"), "-in", MELT, "-log"]
    run(*command, "plain")
    job = profile(tmp_path, *command, "profiled")
    steps = [
        Path(name).read_text().partition("\nStep")[2].partition("Loop time")[0]
        for name in ("plain", "profiled")
    ]
    assert steps[0].count("\n") > 5
    assert steps[0] == steps[1]
    pairwise = [each for each in job.module("MPI") if re.search("(?i)send|recv", each.name)]
    between = sum(each["BYTES"] for each in job.module("PEER"))
    assert between == sum(each["BYTES_SENT"] for each in pairwise) > 0
    assert between == sum(each["BYTES_RECEIVED"] for each in pairwise)


def test_hpcc_passes_its_own_checks(tmp_path):
    # A value on each line: a matrix of order 500 in blocks of 50, on a grid of 2 by 2.
    values = "- - - 8 1 500 1 50 0 1 2 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 - 0 0 0 0"
    Path("hpccinf.txt").write_text(values.replace(" ", "\n") + "\n")
    job = profile(tmp_path, *OPEN_MPI.launch(4), tool("hpcc"))
    assert "\nSuccess=1\n" in Path("hpccoutf.txt").read_text()
    assert {"MPI_Alltoall", "MPI_Testany", "MPI_Irecv"} <= {each.name for each in job.module("MPI")}


def test_mpi4py_which_loads_its_mpi_late(tmp_path):
    require(Path("/usr/lib/python3/dist-packages/mpi4py").exists(), "python3-mpi4py")
    script = REPO / "tests" / "programs" / "mpi4py_write.py"
    job = profile(tmp_path, *OPEN_MPI.launch(2), "/usr/bin/python3", script)
    record = job.file("MPI-IO", "parts")
    assert (record.rank, record["COLL_WRITES"]) == (-1, 2)
    assert record["BYTES_WRITTEN"] == Path("parts").stat().st_size == 2000


def test_the_checkpoint_example(tmp_path, mpi):
    run(mpi.tool("mpicc"), "-O2", "-o", "checkpoint", REPO / "examples" / "checkpoint.c")
    job = profile(tmp_path, *mpi.launch(2), "./checkpoint")
    checkpoints = sorted(tmp_path.glob("checkpoint-*.dat"))
    assert len(checkpoints) == 4
    for layer, path in [("STDIO", "checkpoint.log"), *(("MPI-IO", each) for each in checkpoints)]:
        assert job.file(layer, path)["BYTES_WRITTEN"] == Path(path).stat().st_size
