"""Real programs, whose files show how much they wrote."""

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
