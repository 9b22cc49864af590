"""MPI jobs that end badly still leave a whole log."""

import os
import select
import signal
import time
from pathlib import Path

import pytest

from support import PATIENCE, WEIR, Dump, build, started, weir

LOG = "job.darshan"


def job_command(mpi, how):
    program = build("stuck_ranks.c", mpi=mpi)
    return [WEIR, "run", "-q", "--spool", ".", "-o", LOG, "--", *mpi.launch(3), program, how]


def check_log(first_call, longest):
    job = Dump(Path(LOG).resolve())
    assert job.header["weir_unfinished"] == "1"
    # The ranks wait for a second, of which a killed weir run may miss one pulse.
    assert 0.7 < float(job.header["run time"]) < longest
    assert [job.file("POSIX", f"data.{rank}")["BYTES_WRITTEN"] for rank in range(3)] == [1000] * 3
    calls = {each.rank: each["CALL"] for each in job.module("PROCESS") if each["ROLE"] == "rank"}
    assert calls.pop(0) in first_call
    assert calls == {1: "MPI_Recv", 2: "MPI_Barrier"}
    text = weir("summary", LOG).stdout
    assert "MPI_Recv from rank 0" in text
    assert "MPI_Barrier" in text
    assert not list(Path().glob("weir-job-*"))


@pytest.mark.parametrize("how", [f"{signal.SIGKILL:d}", f"{signal.SIGSEGV:d}", "abort"])
def test_a_rank_dies(mpi, how):
    began = time.monotonic()
    with started(*job_command(mpi, how)) as process:
        process.communicate(timeout=PATIENCE)
    assert process.returncode != 0
    check_log(["MPI_Abort" if how == "abort" else ""], time.monotonic() - began)


def descendants(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(word) for path in lists for word in path.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


@pytest.mark.parametrize("grace", [True, False], ids=["terminated", "killed"])
def test_a_time_limit(mpi, grace):
    began = time.monotonic()
    with started(*job_command(mpi, "hang")) as process:
        assert process.stdout.readline() == "ready\n"
        if grace:
            os.killpg(process.pid, signal.SIGTERM)
        else:
            # A scheduler kills every process, and launchers put ranks in groups of their own.
            victims = [os.pidfd_open(pid) for pid in [process.pid, *descendants(process.pid)]]
            for number in (signal.SIGSTOP, signal.SIGKILL):
                for victim in victims:
                    signal.pidfd_send_signal(victim, number)
            for victim in victims:
                select.select([victim], [], [], PATIENCE)
                os.close(victim)
        process.communicate(timeout=PATIENCE)
    longest = time.monotonic() - began
    if not grace:
        weir("recover", "--spool", ".")
    # Rank 0 may not have got from its last line to its last call.
    check_log(["MPI_Probe", "write", ""], longest)
