"""`weir recover`, and what a kill of `weir run` leaves behind."""

import contextlib
import fcntl
import itertools
import os
import select
import signal
import time
from pathlib import Path

import pytest

from losses import with_own_mounts
from support import PATIENCE, WEIR, Dump, build, run, started, weir

RUN = ["run", "-q", "--spool", "spools"]
RECOVER = ["recover", "--spool", "spools"]


@pytest.fixture(autouse=True)
def spools(in_empty_folder):
    Path("spools").mkdir()


def leave_dead_job(name, log):
    script = f"echo data > {name}; echo $$ >&2; kill -9 $PPID"
    done = weir(*RUN, "-o", log, "--", "sh", "-c", script, status=-signal.SIGKILL)
    # The pipes close a moment before the processes are gone and their locks with them.
    with contextlib.suppress(ProcessLookupError):
        shell = os.pidfd_open(int(done.stderr))
        select.select([shell], [], [], PATIENCE)
        os.close(shell)
    for folder in Path("spools").iterdir():
        fd = os.open(folder, os.O_RDONLY)
        fcntl.flock(fd, fcntl.LOCK_EX)
        os.close(fd)


def data_files(log):
    records = Dump(Path(log).resolve()).module("POSIX")
    return {Path(each.name).name: each["BYTES_WRITTEN"] for each in records if each["WRITES"]}


def age_folders():
    for folder in Path("spools").iterdir():
        os.utime(folder, (time.time() - 3600,) * 2)


def test_a_dead_job_s_log_goes_where_it_would_have(tmp_path):
    leave_dead_job("one", "job.darshan")
    assert weir(*RECOVER).stdout == f"{tmp_path}/job.darshan\n"
    assert data_files("job.darshan") == {"one": 5}
    assert os.listdir("spools") == []


@pytest.mark.parametrize("options", ["", "--force", "-o job.darshan", "--force -o job.darshan"])
def test_jobs_that_want_one_name_all_keep_their_logs(options):
    for name in "abc":
        leave_dead_job(name, "job.darshan")
    logs = weir(*RECOVER, *options.split()).stdout.splitlines()
    assert sorted(name for log in logs for name in data_files(log)) == ["a", "b", "c"]


def test_an_older_file_is_replaced_only_by_force():
    leave_dead_job("one", "job.darshan")
    Path("other").write_text("precious")
    assert "--force" in weir(*RECOVER, "-o", "other", status=1).stderr
    assert Path("other").read_text() == "precious"
    weir(*RECOVER, "--force", "-o", "other")
    assert data_files("other") == {"one": 5}


@pytest.mark.parametrize("orphaned", [False, True])
@pytest.mark.parametrize("prefix", ["env", "env -i"], ids=["profiled", "unprofiled"])
def test_a_live_job_is_left_alone(orphaned, prefix):
    command = [*prefix.split(), "/bin/sh", "-c", "echo; read line"]
    with started(WEIR, *RUN, "-o", "job.darshan", "--", *command) as process:
        process.stdout.readline()
        [ledger] = Path("spools").glob("*/ledger")
        if orphaned:
            # The ledger begins with its pulse, which is 0 until the command is on record.
            while not any(ledger.read_bytes()[:8]):
                time.sleep(0.01)
            process.kill()
            process.wait(PATIENCE)
        assert "left alone" in weir(*RECOVER).stderr
        assert "still running" in weir("recover", ledger.parent, status=1).stderr
        assert not Path("job.darshan").exists()
        process.communicate("\n", timeout=PATIENCE)


def test_an_empty_ledger_is_debris_unless_there_are_spools():
    leave_dead_job("one", "job.darshan")
    [damaged] = Path("spools").iterdir()
    Path("spools/weir-job-debris").mkdir()
    for folder in Path("spools").iterdir():
        (folder / "ledger").write_bytes(b"")
    age_folders()
    [complaint] = weir(*RECOVER, status=1).stderr.splitlines()
    assert f"{damaged}: damaged" in complaint
    assert list(Path("spools").iterdir()) == [damaged]


@pytest.mark.parametrize("disk", [{}, {"NO_TMPFILE": "1"}], ids=["unnamed-drafts", "named-drafts"])
def test_a_kill_at_any_moment_leaves_the_spool_or_the_log(disk):
    killer = {
        "LD_PRELOAD": str(build("kill_at.c", "-shared", "-fPIC")),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    script = "echo data > a; sh -c 'echo more >> a'; true"
    command = [WEIR, *RUN, "-o", "logs", "--", "sh", "-c", script]
    Path("logs").mkdir()
    seen = set()
    for moment in itertools.count(1):
        environment = os.environ | killer | disk | {"KILL_AT": str(moment)}
        with started(*command, env=environment) as process:
            process.communicate(timeout=PATIENCE)
        if process.returncode == 0:
            break
        assert process.returncode == -signal.SIGKILL
        left = bool(list(Path("spools").glob("*/ledger"))), bool(list(Path("logs").glob("sh-*")))
        # Recovery passes over the job until the last of its processes is gone.
        while os.listdir("spools"):
            age_folders()
            weir(*RECOVER)
        logs = list(Path("logs").iterdir())
        assert not [log for log in logs if log.name.startswith(".")]
        if Path("a").exists() and Path("a").stat().st_size == 10:
            assert logs
            assert all(data_files(log) == {"a": 10} for log in logs)
            seen.add(left)
        run("rm", "-f", "a", *logs)
    assert seen == {(True, False), (True, True), (False, True)}


def test_a_log_folder_that_turns_read_only_keeps_the_spool():
    script = """mkdir logs; mount -t tmpfs none logs
        "$@" -o logs -- sh -c 'echo data > one; mount -o remount,bind,ro logs; exit 3'"""
    done = with_own_mounts(script, "sh", WEIR, *RUN, status=3)
    assert "Read-only file system" in done.stderr
    weir("recover", "-o", "job.darshan", done.stderr.split()[-1])
    assert data_files("job.darshan")["one"] == 5
