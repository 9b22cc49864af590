"""Several users on one machine: links, taken names, setuid programs, and recovery by root."""

import os
import pwd
import signal
import tempfile
import time
from pathlib import Path

import pytest

from always_on import RECOVER, kill_with_keeper, leftovers, logs, only_log, preloaded
from hosts import until
from support import PATIENCE, PROGRAMS, RUNTIME, WEIR, Dump, require, run, started

pytestmark = pytest.mark.plain_build_only

NOBODY, DAEMON = pwd.getpwnam("nobody"), pwd.getpwnam("daemon")


@pytest.fixture(autouse=True)
def open_folder(in_empty_folder, monkeypatch):
    """A current folder that all may use, with a copy of Weir, since the build may be private."""
    require(os.geteuid() == 0, "the right to act as other users")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        monkeypatch.chdir(name)
        run("install", "-d", "-m", "1777", ".", "spools", "logs")
        run("install", "-D", WEIR, "bin/weir")
        run("install", "-D", RUNTIME, "lib/libweir.so")
        yield


def rights(user):
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def job(script, *variables):
    return preloaded(
        *variables, "sh", "-c", script, library=Path.cwd() / "lib/libweir.so", non_mpi=1
    )


def leave_dead_job(user, *variables):
    before = set(Path("spools").iterdir())
    with started(*job("echo; read line", *variables), **rights(user)) as process:
        process.stdout.readline()
        [folder] = set(Path("spools").iterdir()) - before
        kill_with_keeper(process, folder)
    return folder


def make_old(folder):
    run("find", folder, "-exec", "touch", "-h", "-d", "8 days ago", "{}", "+")


def test_root_finishes_every_user_s_jobs_and_leaves_each_log_with_its_owner():
    for user in NOBODY, DAEMON:
        leave_dead_job(user)
    with started(*job("echo; read line"), **rights(NOBODY)) as live:
        live.stdout.readline()
        assert sorted(map(Path, run(*RECOVER).stdout.splitlines())) == logs()
        owners = {(log.stat().st_uid, log.stat().st_gid) for log in logs()}
        assert owners == {(user.pw_uid, user.pw_gid) for user in (NOBODY, DAEMON)}
        [folder] = leftovers()
        make_old(folder)
        assert "left alone" in run(*RECOVER).stderr
        live.communicate("\n", timeout=PATIENCE)
    assert (len(logs()), leftovers()) == (3, [])


def test_a_user_recovers_no_other_s_job():
    folder = leave_dead_job(NOBODY)
    command = ["bin/weir", *RECOVER[1:]]
    assert "no dead job of yours" in run(*command, **rights(DAEMON)).stderr
    assert "of yours" in run(*command, folder, status=1, **rights(DAEMON)).stderr
    assert (logs(), leftovers()) == ([], [folder])


def test_a_ledger_cannot_make_root_or_its_group_write_anything():
    run("install", "-d", "-m", "1777", "open")
    run("install", "-d", "-m", "770", "shut")
    Path("shut/log").write_text("precious")
    folder = leave_dead_job(NOBODY, "WEIR_OUTPUT=open/log", "WEIR_FORCE=1")
    ledger = folder / "ledger"
    ledger.write_bytes(ledger.read_bytes().replace(b"/open/log", b"/shut/log"))
    leave_dead_job(DAEMON)
    assert "Permission denied" in run(*RECOVER, "--force", status=1, extra_groups=[0]).stderr
    assert (os.listdir("shut"), Path("shut/log").read_text()) == (["log"], "precious")
    assert [log.owner() for log in logs()] == ["daemon"]


@pytest.mark.parametrize("name", ["spools/weir-job-broken", "logs/weir-0.parts"])
def test_what_cannot_be_read_is_cleared_when_old_and_links_are_not_followed(name):
    run("install", "-d", "-o", "nobody", "kept")
    script = f"""echo data > kept/file; mkdir -m 700 {name}; cd {name}; echo junk > ledger
        echo junk > s-1-1.part; ln -s job.darshan log; ln -s ../../kept 1; mkfifo 2
        ln -s ../kept ../weir-job-link; ln -s ../kept ../weir-1.parts"""
    run("sh", "-ec", script, **rights(NOBODY))
    run(*RECOVER, status=1)
    assert Path(name).exists()
    Path(name).chmod(0)
    make_old(name)
    assert "has been deleted" in run(*RECOVER).stderr
    assert not Path(name).exists()
    assert os.listdir("kept") == ["file"]


def test_a_user_who_holds_up_the_work_stops_no_one_else():
    script = """mkdir -m 700 logs/weir-0.parts; cd logs/weir-0.parts; ln -s job.darshan log
        exec 3> lock; flock 3; echo; read line"""
    with started("sh", "-ec", script, **rights(NOBODY)) as holder:
        holder.stdout.readline()
        done = run(*RECOVER, "--patience", "0.2", status=1)
        assert f"the time for user {NOBODY.pw_uid} ran out" in done.stderr

        leave_dead_job(DAEMON)
        with open("secret", "w") as secret, started(*RECOVER, pass_fds=[secret.fileno()]) as root:
            children = Path(f"/proc/{root.pid}/task/{root.pid}/children")
            until(lambda: logs() and not os.listdir("spools"))
            until(lambda: "weir-0.parts/lock" in open_files(children.read_text()))
            child = children.read_text().strip()
            assert "secret" not in open_files(child)
            assert (
                f"Uid:{4 * (chr(9) + str(NOBODY.pw_uid))}"
                in Path(f"/proc/{child}/status").read_text()
            )
            os.kill(int(child), signal.SIGKILL)
            assert "was cut short" in root.communicate(timeout=PATIENCE)[1]
    assert [log.owner() for log in logs()] == ["daemon"]


def open_files(pid):
    return run("sh", "-c", 'ls -l "/proc/$0/fd" || true', pid.strip()).stdout


@pytest.mark.parametrize("trap", ["ln -s ../trap", "mkdir -m 777", "mkdir -m 700", "touch"])
def test_a_dated_folder_that_another_user_made_is_not_entered(trap):
    years = [f"logs/{time.localtime().tm_year + later}" for later in (-1, 0, 1)]
    for command in "mkdir -m 777 trap", *(f"{trap} {year}" for year in years):
        run("sh", "-c", command, **rights(DAEMON))
    assert run(*job("echo data > one"), umask=0o777, **rights(NOBODY)).stderr == ""
    assert only_log().parent == Path("logs").resolve()
    assert only_log().stat().st_mode & 0o777 == 0o600
    assert os.listdir("trap") == []


@pytest.mark.parametrize("trap", ["ln -s $PWD/trap", "mkdir -m 777"])
def test_a_taken_name_for_parts_is_passed_over(trap):
    os.mkdir("trap", 0o700)
    os.chown("trap", NOBODY.pw_uid, NOBODY.pw_gid)

    def rank(number):
        variables = [f"RANK={number}", "WORLD_SIZE=2", f"WEIR_OUTPUT={Path.cwd()}/logs"]
        run(*job("true", *variables), **rights(NOBODY))

    rank(0)
    [parts] = Path("logs").glob("*.parts")
    run("rm", "-r", parts, *logs())
    run("sh", "-c", f"{trap} {parts}", **rights(DAEMON))
    rank(0)
    rank(1)
    assert [Dump(log).header["nprocs"] for log in logs()] == ["2"]
    assert os.listdir(parts) == []


@pytest.mark.parametrize("mode", [0o755, 0o4755], ids=["plain", "setuid"])
def test_a_setuid_program_takes_no_settings(mode):
    require(not os.statvfs(".").f_flag & os.ST_NOSUID, "a /tmp that honours setuid")
    # The loader ignores LD_PRELOAD there, so the library is linked in.
    flags = ["-Llib", "-Wl,--no-as-needed", "-lweir", f"-Wl,-rpath,{Path.cwd()}/lib"]
    run("gcc", PROGRAMS / "empty.c", *flags, "-o", "program")
    run("chown", "daemon", "program")
    os.chmod("program", mode)
    assert run(*preloaded("./program", library="", non_mpi=1), **rights(NOBODY)).stderr == ""
    assert (len(logs()), leftovers()) == (mode == 0o755, [])
