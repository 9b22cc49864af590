"""Jobs that have only LD_PRELOAD and a log folder."""

import contextlib
import fcntl
import json
import os
import re
from pathlib import Path

import pytest

from always_on import RECOVER, kill_with_keeper, leftovers, logs, only_log, preloaded
from hosts import until
from losses import notes
from support import (
    MPICH,
    OPEN_MPI,
    PATIENCE,
    PROGRAMS,
    Dump,
    build,
    require,
    run,
    started,
    weir,
)

pytestmark = pytest.mark.plain_build_only

NAME = r"(\d{4})/(\d+)/(\d+)/someone_shared_files_id4711-\d+_\2-\3-\d+-\d+_\d+\.darshan"
# Writes its name to a file of that name, and waits.
WAITS = ["sh", "-c", "printf $0 > $0; echo; read line"]


@pytest.fixture(autouse=True)
def folders(in_empty_folder):
    Path("spools").mkdir()
    Path("logs").mkdir()


def written(log, name, module="POSIX"):
    return sum(each["BYTES_WRITTEN"] for each in Dump(log).named(module, str(Path(name).resolve())))


def as_rank(rank, ranks):
    """A rank of a launch without MPI, on what may be one of many hosts."""
    ranked = [f"RANK={rank}", f"WORLD_SIZE={ranks}", *WAITS, f"rank{rank}"]
    return preloaded(*ranked, non_mpi=1)


@pytest.mark.parametrize("ranks", [3, 1], ids=["launched", "singleton"])
def test_a_job_leaves_one_log_under_darshan_s_name(mpi, ranks):
    launch = mpi.launch(ranks) if ranks > 1 else []
    done = run(*preloaded("COBALT_JOBID=4711", *launch, build("shared_files.c", mpi=mpi)))
    log = only_log()
    assert "weir" not in done.stdout + done.stderr
    assert re.fullmatch(NAME, str(log.relative_to(Path("logs").resolve())))
    assert log.stat().st_mode & 0o077 == 0
    assert Dump(log).header["nprocs"] == str(ranks)
    for name, module in ("posix", "POSIX"), ("stdio", "STDIO"), ("mpiio", "MPI-IO"):
        assert written(log, name, module) == 1000 * sum(range(ranks + 1))


def test_fortran():
    flags = ["-w", "-fallow-argument-mismatch", "-DF08"]
    run(*preloaded(*MPICH.launch(1), build("fortran_loop.F90", *flags, mpi=MPICH), 6))
    calls = Dump(only_log()).named("MPI", "MPI_Allreduce")
    assert sum(each["CALLS"] for each in calls) == 6


def test_mpi4py_and_a_rank_s_children():
    require(Path("/usr/lib/python3/dist-packages/mpi4py").exists(), "python3-mpi4py")
    script = (PROGRAMS / "mpi4py_write.py").read_text() + "import os; os.system('echo 1 >> child')"
    run(*preloaded(*OPEN_MPI.launch(2), "/usr/bin/python3", "-c", script))
    assert written(only_log(), "parts", "MPI-IO") == 2000
    assert written(only_log(), "child") == 4


def test_openshmem():
    program = build("shmem_calls.c", "-g", "-Wl,--no-as-needed", "-lm", mpi=OPEN_MPI, shmem=True)
    run(*preloaded(*OPEN_MPI.launch(3), "--mca", "memory", "^patcher", program))
    puts = Dump(only_log()).named("SHMEM", "shmem_long_put")
    assert sum(each["BYTES_SENT"] for each in puts) == 3 * 64000


def test_a_lock_that_another_holds_on_the_spool_folder_splits_no_log():
    fd = os.open("spools", os.O_RDONLY)
    fcntl.flock(fd, fcntl.LOCK_EX)
    run(*preloaded(*MPICH.launch(3), build("shared_files.c", mpi=MPICH)))
    os.close(fd)
    assert written(only_log(), "posix") == 6000


def test_a_log_folder_that_cannot_be_written_gives_one_warning(mpi):
    program = build("shared_files.c", mpi=mpi)
    done = run(*preloaded(*mpi.launch(2), program, log_dir="/proc/logs"))
    [warning] = [line for line in done.stderr.splitlines() if "weir" in line]
    assert "/proc/logs" in warning
    assert "cannot write a log there" in warning
    assert leftovers() == []


def test_nor_do_the_children_of_a_script_repeat_the_warning():
    done = run(*preloaded("sh", "-c", "cat /dev/null; env true", log_dir="/proc/logs", non_mpi=1))
    assert len(done.stderr.splitlines()) == 1


def test_a_job_whose_rank_is_killed(mpi):
    command = [*mpi.launch(3), build("stuck_ranks.c", mpi=mpi), 9]
    with started(*preloaded("OMPI_MCA_odls_base_sigkill_timeout=0", *command)) as process:
        process.communicate(timeout=PATIENCE)
    until(lambda: logs() and not os.listdir("spools") and not leftovers())
    assert [written(only_log(), f"data.{rank}") for rank in range(3)] == [1000] * 3
    assert notes(only_log(), "unfinished")


def test_programs_without_mpi_are_left_alone_unless_asked_for():
    script = ["sh", "-c", "echo data > one; sh -c 'echo more >> one'; echo $WEIR_JOB"]
    assert run(*preloaded(*script)).stdout == "\n"
    assert os.listdir("logs") == os.listdir("spools") == []
    run(*preloaded(*script, non_mpi=1))
    assert written(only_log(), "one") == 10


def test_top_shows_a_job_and_its_keeper_outlives_a_kill():
    with started(*preloaded(*WAITS, "data", non_mpi=1)) as process:
        process.stdout.readline()
        [job] = json.loads(weir("top", "--spool", "spools", "-n", "0.1", "--json").stdout)["jobs"]
        assert job["command"].endswith("read line data")
        assert "left alone" in run(*RECOVER).stderr
        process.kill()
    until(lambda: logs() and not leftovers())
    assert written(only_log(), "data") == 4
    assert notes(only_log(), "unfinished")


def test_recovery_finishes_a_job_whose_keeper_was_killed():
    with started(*preloaded(*WAITS, "data", non_mpi=1)) as process:
        process.stdout.readline()
        kill_with_keeper(process, *Path("spools").iterdir())
    assert run(*RECOVER).stdout == f"{only_log()}\n"
    assert written(only_log(), "data") == 4


@contextlib.contextmanager
def two_hosts():
    """Rank 0 has ended and left its part. Rank 1, with its spools in "far", still runs."""
    Path("far").mkdir()
    command = as_rank(1, 2)
    command.insert(command.index("RANK=1"), f"WEIR_SPOOL={Path('far').resolve()}")
    with started(*command) as process:
        process.stdout.readline()
        run(*as_rank(0, 2), stdin="\n")
        [parts] = Path("logs").resolve().rglob("weir-*.parts")
        yield process, parts


@pytest.mark.parametrize("named", ["log", "parts", "folder"])
def test_parts_are_joined_when_named_and_a_dead_host_adds_its_own(named):
    with two_hosts() as (process, parts):
        kill_with_keeper(process, *Path("far").iterdir())
    log = parts.parent / (parts / "log").readlink()
    name = {"log": log, "parts": parts, "folder": parts.parent}[named]
    done = run(*RECOVER, name)
    assert done.stdout == f"{log}\n"
    assert "lacks 1 of 2 ranks (rank 1)" in done.stderr
    assert (written(log, "rank0"), written(log, "rank1")) == (5, 0)
    assert run(*RECOVER, name).stdout == ""
    done = weir("recover", "--spool", "far", name)
    assert (done.stdout, done.stderr) == (f"{log}\n", "")
    assert (written(only_log(), "rank0"), written(log, "rank1")) == (5, 5)


def test_a_dead_host_s_part_can_be_joined_into_another_file():
    with two_hosts() as (process, _):
        kill_with_keeper(process, *Path("far").iterdir())
    weir("recover", "-o", "other", *Path("far").iterdir())
    log = Path("other").resolve()
    assert (written(log, "rank0"), written(log, "rank1"), leftovers()) == (5, 5, [])


def test_a_sweep_leaves_the_parts_of_a_live_job():
    with two_hosts() as (process, parts):
        before = sorted(os.listdir(parts))
        done = run(*RECOVER)
        assert (done.stdout, sorted(os.listdir(parts))) == ("", before)
        assert f"{parts}: waits" in done.stderr
        process.communicate("\n", timeout=PATIENCE)
    assert Dump(only_log()).header["nprocs"] == "2"


@pytest.mark.parametrize("state", ["cut", "old"])
def test_a_sweep_joins_the_parts_of_a_job_that_is_over(state):
    with two_hosts() as (process, parts):
        kill_with_keeper(process, *Path("far").iterdir())
    if state == "cut":
        (parts / "cut").touch()
    else:
        run("touch", "-d", "8 days ago", parts, parts / "open")
    done = weir("recover", "--spool", "spools", env=os.environ | {"DARSHAN_LOGPATH": "logs"})
    assert done.stdout == f"{logs()[0]}\n"
    assert written(logs()[0], "rank0") == 5
    assert parts.exists() == (state == "cut")


# What a shell does first, and whether a log can be had then.
SURROUNDINGS = {
    "plain": ("exec", True),
    "no-streams": ("exec <&- >&- 2>&-; exec", True),
    "no-streams-and-junk": ("exec <&- >&- 2>&-; WEIR_LINGER=junk exec", True),
    "no-output": ("exec >&-; exec", True),
    "ignored-children": ("exec env --ignore-signal=CHLD", True),
    "umask": ("umask 777; exec", True),
    "few-descriptors": ("ulimit -n 4; exec", False),
    "small-files": ("ulimit -f 1; exec", False),
    "little-memory": ("ulimit -v 9000; exec", False),
    "sandbox": ("exec $0", False),
}


@pytest.mark.parametrize("case", SURROUNDINGS)
def test_the_program_notices_nothing(case):
    prelude, is_logged = SURROUNDINGS[case]
    program = build("unaware.c")
    seen = []
    for command in preloaded(program), preloaded(program, non_mpi=1):
        shell = ["bash", "-c", f'{prelude} env --block-signal=CHLD "$@"', program]
        done = run(*shell, *command)
        seen.append((done.stdout, Path("seen").read_text()))
        Path("seen").unlink()
    assert seen[0] == seen[1]
    assert "child 0 SIGCHLD 0" in seen[1][1]
    assert leftovers() == []
    if is_logged:
        assert done.stderr == ""
        assert written(only_log(), "seen") == len(seen[1][1])
    else:
        assert logs() or done.stderr.count("profile") == 1
