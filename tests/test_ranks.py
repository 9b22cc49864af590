"""`weir run` as each rank of a launch without MPI, where no rank knows of the others' hosts."""

import os
import signal
import time
from pathlib import Path

import pytest

from support import WEIR, Dump, require, run

pytestmark = pytest.mark.plain_build_only

LOG, HOUR = "job.darshan", 3600


def rank(number, *options, before=(), then=":", status=0):
    command = [WEIR, "run", "-q", "-o", LOG, *options, "sh", "-c", f"printf x >> data; {then}"]
    return run("env", f"RANK={number}", "WORLD_SIZE=2", *before, *command, status=status)


def written(log=LOG):
    records = Dump(Path(log).resolve()).file_records("POSIX", "data")
    return sum(record["BYTES_WRITTEN"] for record in records)


def age(path):
    os.utime(path, (time.time() - HOUR,) * 2, follow_symlinks=False)


def test_a_host_whose_clock_is_ahead_joins_the_others():
    library = require(list(Path("/usr/lib").glob("*/faketime/libfaketime.so.1")), "libfaketime")[0]
    fake = [f"LD_PRELOAD={library}", f"FAKETIME=+{HOUR}", "NO_FAKE_STAT=1", "DONT_FAKE_MONOTONIC=1"]
    rank(0)
    rank(1, before=fake)
    assert written() == 2
    assert sorted(os.listdir()) == ["data", LOG]


@pytest.mark.parametrize("was_killed", [False, True])
def test_an_earlier_attempt_is_not_counted_again(was_killed):
    """One that was killed has only just left its part, though it began long ago."""
    rank(0, **({"then": "kill -9 $$", "status": -signal.SIGKILL} if was_killed else {}))
    [parts] = Path().glob("weir-*.parts")
    age(parts / "log" if was_killed else parts)
    rank(0, "--force")
    rank(1, "--force")
    assert written() == 2


def test_a_log_that_exists_stops_no_rank_and_is_kept():
    Path(LOG).write_text("precious")
    assert "beside it" in rank(0).stderr
    rank(1)
    [other] = Path().glob("job-*.darshan")
    assert (Path(LOG).read_text(), written(other)) == ("precious", 2)


def test_ranks_of_one_host_refuse_a_log_that_exists():
    Path(LOG).write_text("precious")
    assert "--force" in rank(0, before=["LOCAL_WORLD_SIZE=2"], status=125).stderr
    assert os.listdir() == [LOG]


@pytest.mark.parametrize("local", [1, 2])
def test_a_mistyped_program_leaves_no_log(local):
    variables = ["RANK=0", "WORLD_SIZE=2", f"LOCAL_WORLD_SIZE={local}"]
    run("env", *variables, WEIR, "run", "-o", LOG, "./absent", status=127)
    assert os.listdir() == []


def test_variables_left_around_mpiexec_do_not_number_its_ranks(mpi):
    command = [WEIR, "run", "-q", "-o", LOG, "sh", "-c", "printf x >> data"]
    run("env", "RANK=0", "WORLD_SIZE=8", *mpi.launch(2), *command)
    assert Dump(Path(LOG).resolve()).header["nprocs"] == "2"
    assert written() == 2
    assert sorted(os.listdir()) == ["data", LOG]
