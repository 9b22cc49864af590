"""weir top on running jobs. Each test waits for a state, however long that takes to come."""

import contextlib
import json
import os
import random
import re
import shlex
import signal
import sys
import tempfile
import time
from pathlib import Path

import pytest

from mpi_jobs import FLAGS
from support import MPICH, PATIENCE, WEIR, Dump, build, run, started, tool, weir

TOP = ["top", "--spool", ".", "-n", "0.1"]
LOG = "job.darshan"
ODD_NAME = "é\x1b[2J\n%n"
SHOWN_NAME = r"é\x1b[2J\n%n"


def job(*command, log=LOG):
    # Open MPI would otherwise take a second to end its ranks.
    environment = {**os.environ, "OMPI_MCA_odls_base_sigkill_timeout": "0"}
    return started(WEIR, "run", "-q", "--spool", ".", "-o", log, "--", *command, env=environment)


def hung_command(mpi, case, ranks):
    return [*mpi.launch(ranks), build("mpi_hangs.c", *FLAGS, "-g", mpi=mpi), case]


def script(text):
    # Without site packages, which files it reads does not depend on what is installed.
    return job(sys.executable, "-I", "-S", "-c", "import os, sys\n" + text)


def until(look, is_ready):
    deadline = time.monotonic() + PATIENCE
    while not is_ready(seen := look()):
        assert time.monotonic() < deadline, seen
        time.sleep(0.05)
    return seen


def snapshot():
    return json.loads(weir(*TOP, "--json").stdout)


def job_when(is_ready, place=0):
    def has_it(jobs):
        return len(jobs) > place and is_ready(jobs[place])

    return until(lambda: snapshot()["jobs"], has_it)[place]


def job_noting(*patterns, place=0):
    def is_ready(seen):
        texts = [note["text"] for note in seen["notes"]]
        return len(texts) == len(patterns) and all(map(re.fullmatch, patterns, texts))

    return job_when(is_ready, place)


def calls(seen):
    return [each["call"] for each in seen["processes"] if each["role"] == "rank"]


def functions(processes):
    return [each["call"] and each["call"]["function"] for each in processes]


def written(seen):
    return {Path(each["path"]).name: each["bytes_written"] for each in seen["files"]}


def mutual(ranks, rest):
    return rf"Ranks {ranks} wait for each other, and have for [\d. a-z]+: " + re.escape(rest)


@pytest.mark.plain_build_only
def test_two_ranks_stuck_in_receives(any_mpi):
    with job(*hung_command(any_mpi, "receives", 2)):
        first, second = "MPI_Recv from rank 1, tag 7", "MPI_Recv from rank 0, tag 8"
        seen = job_noting(mutual("0-1", f"rank 0 is in {first}; rank 1 is in {second}."))
        text = weir(*TOP, "--once").stdout
    assert [(note["kind"], note["ranks"]) for note in seen["notes"]] == [("mutual-wait", [0, 1])]
    for rank, call in enumerate(calls(seen)):
        peer = {"way": "from", "rank": 1 - rank, "any_source": False, "tag": 7 + rank}
        assert (call["function"], call["peers"]) == ("MPI_Recv", [peer])
        assert call["communicator"] == "MPI_COMM_WORLD"
        assert 1 <= call["seconds"] <= seen["seconds"]
        assert call["site"].endswith("at mpi_hangs.c:8")
    assert "wait for each other" in text
    assert re.search(rf"rank 0 .* 100% .* {first}, .*\n  rank 1 .* 100% .* {second}, ", text)


HANGS = {
    "tags": (
        3,
        mutual(
            "0, 2",
            "rank 0 is in MPI_Recv from rank 2, tag 1, on back\x1b[2J; "
            "rank 2 is in MPI_Ssend to rank 0, tag 2, on back\x1b[2J. Rank 1 waits for them.",
        ),
    ),
    "waits": (
        2,
        mutual(
            "0-1",
            "rank 0 is in MPI_Waitall from rank 1, on a communicator from MPI_Comm_split; "
            "rank 1 is in MPI_Waitall from any, on a communicator from MPI_Comm_split.",
        ),
    ),
    "collectives": (
        2,
        mutual(
            "0-1",
            "rank 0 is in MPI_Barrier; "
            "rank 1 is in MPI_Barrier on a communicator from MPI_Comm_dup.",
        ),
    ),
    "finalize": (
        2,
        mutual("0-1", "rank 0 is in MPI_Recv from rank 1, tag 7; rank 1 is in MPI_Finalize."),
    ),
    "probes": (
        2,
        mutual(
            "0-1",
            "rank 0 is in MPI_Probe from rank 1, tag 3; rank 1 is in MPI_Probe from rank 0, tag 3.",
        ),
    ),
    "idle": (3, r"Ranks 0-1 wait for rank 2, which is in no MPI or file call\."),
}


def test_who_waits_for_whom_in_jobs_side_by_side(mpi):
    with contextlib.ExitStack() as jobs:
        for place, (case, (ranks, _)) in enumerate(HANGS.items()):
            jobs.enter_context(job(*hung_command(mpi, case, ranks), log=f"{case}.darshan"))
            # Launchers of Open MPI that start together race for their shared folder.
            assert job_when(calls, place)["command"].endswith(case)
        for place, (_, note) in enumerate(HANGS.values()):
            job_noting(note, place=place)
        assert "\x1b" not in weir(*TOP).stdout


def test_ranks_behind_a_file_call_go_on_unharmed(mpi):
    os.mkfifo("gate")
    with job(*hung_command(mpi, "file", 2)) as process:
        job_noting(r"Rank 1 waits for rank 0, which is in open\.")
        # A snapshot reads counts before calls, so only the next one is sure to have them all.
        (seen,) = snapshot()["jobs"]
        Path("gate").write_text("")
        assert process.wait(PATIENCE) == 0
    assert [call["function"] for call in calls(seen)] == ["open", "MPI_Allreduce"]
    assert {name: size for name, size in written(seen).items() if size} == {"shared": 8000}
    assert (seen["bytes_sent"], seen["bytes_received"]) == (800, 800)
    assert Dump(Path(LOG).resolve()).file("POSIX", "shared")["BYTES_WRITTEN"] == 8000
    assert snapshot() == {"jobs": [], "notes": []}


def test_a_blocked_file_call_names_its_file_and_counts_as_io():
    def is_ready(seen):
        first = seen["processes"][0] if seen["processes"] else {}
        text = first.get("call") and first["call"]["text"]
        expected = f"MPI_File_write_all on {Path('shared').resolve()}"
        return text == expected and first["io_share"] > 0.99 and first["mpi_share"] == 0

    with job(*hung_command(MPICH, "collective_write", 2)):
        job_when(lambda seen: is_ready(seen) and calls(seen)[1:] == [None])


def test_a_rank_that_has_ended_stays_listed():
    with job(*hung_command(MPICH, "outlives", 2)):
        until(lambda: weir(*TOP).stdout, re.compile(r"rank 0 .*  ended\n  rank 1 .*-\n").search)


@pytest.mark.plain_build_only
def test_two_worlds_are_told_apart():
    line = shlex.join(map(str, hung_command(MPICH, "receives", 2)))
    with job("sh", "-c", f"{line} & {line} & wait"):
        seen = job_noting(*(f"World {world}: Ranks 0-1 wait for each other.*" for world in (0, 1)))
    ranks = [(each["world"], each["rank"]) for each in seen["processes"] if each["role"] == "rank"]
    assert ranks == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_busy_file_has_a_rate_and_comes_first():
    with script("""
os.write(os.open("large", os.O_CREAT | os.O_WRONLY), bytes(2**24))
fd = os.open("busy", os.O_CREAT | os.O_WRONLY)
import select
while not select.select([0], [], [], 0.01)[0]:
    os.pwrite(fd, bytes(100), 0)"""):
        seen = job_when(
            lambda seen: (
                seen["bytes_read_per_second"] == 0
                and 0 < seen["bytes_written_per_second"] < 2**20
                and "busy" in written(seen)
            )
        )
    assert list(written(seen))[:2] == ["busy", "large"]
    rates = [each["bytes_written_per_second"] for each in seen["files"]]
    assert rates[0] == seen["processes"][0]["bytes_written_per_second"] == sum(rates)
    assert rates[0] == seen["bytes_written_per_second"]


def test_ended_commands_are_counted_once():
    loop = "for i in $(seq 150); do head -c 1000 /dev/zero >> out; done; echo >ready; read line"
    with job("sh", "-c", loop):
        until(lambda: Path("ready").exists() and list(Path().glob("weir-job-*/pack")), bool)
        seen = job_when(lambda seen: functions(seen["processes"]) == ["read"])
    assert written(seen)["out"] == 150_000


def test_names_stay_text():
    with script(f"open({ODD_NAME!r}, 'wb', 0).write(bytes(2**20)); input('\x07')"):
        job_when(lambda seen: ODD_NAME in written(seen))
        text = weir(*TOP).stdout
    assert re.search(rf"1.00 MiB .*/{re.escape(SHOWN_NAME)}\n", text)
    assert text.replace("\n", "").isprintable()


def test_folders_that_show_no_job_are_named():
    assert weir(*TOP).stdout == "No job is running with this spool.\n"
    with job("sh", "-c", "read line") as process:
        folder = job_when(lambda seen: seen["processes"])["folder"]
        process.kill()
        os.killpg(process.pid, signal.SIGKILL)
    Path("weir-job-junk").mkdir()
    Path("weir-job-junk/ledger").write_bytes(b"x" * 100_000)
    # The first without the job may have seen it end, and say so.
    until(snapshot, lambda seen: not seen["jobs"])
    texts = {note["kind"]: note["text"] for note in snapshot()["notes"]}
    assert texts.keys() == {"dead", "unreadable"}
    assert texts["dead"].startswith(folder)
    assert "weir-job-junk: damaged" in texts["unreadable"]


def test_damaged_spools_do_no_harm(monkeypatch):
    with job(*hung_command(MPICH, "waits", 2)):
        seen = job_noting("Ranks 0-1 wait for each other.*")
        folder = Path(seen["folder"])
        # The process had another before it became the rank.
        spools = folder.glob(f"{seen['processes'][0]['pid']}-*")
        spool = max((path.read_bytes() for path in spools), key=lambda data: b"MPI_Waitall" in data)
    # A job that was slow to end has been killed, and has left its folder.
    Path("apart").mkdir()
    monkeypatch.chdir("apart")
    with job("sh", "-c", "read line"), contextlib.ExitStack() as held:
        folder = Path(job_when(lambda seen: seen["processes"])["folder"])
        chance = random.Random(1)
        places = [at for at in range(0, len(spool), 4) if any(spool[at : at + 4])]
        for number in range(1, 41):
            # Each has an id of its own, and a lock that makes it pass for a running process's.
            identity = seen["processes"][0]["pid"].to_bytes(4, "little")
            damaged = bytearray(spool.replace(identity, number.to_bytes(4, "little"), 1))
            for at in chance.sample(places, number * 5):
                damaged[at : at + 4] = chance.choice([chance.randbytes(4), b"\xff" * 4, bytes(4)])
            file = held.enter_context((folder / f"{number}-1").open("wb", buffering=0))
            file.write(damaged)
            os.lockf(file.fileno(), os.F_LOCK, 0)
        (folder / "98-1").write_bytes(b"junk" * 100)
        os.mkfifo(folder / "99-1")
        (after,) = snapshot()["jobs"]
        assert "cannot be read" in weir(*TOP).stdout
        for path in folder.glob("*-1"):
            path.unlink()
    assert len(calls(after)) > 5


@pytest.mark.parametrize("words", [["-n", "0"], ["-n", "nan"], ["-n", "1x"], ["--what"], ["more"]])
def test_bad_usage(words):
    assert "Usage: weir top" in weir("top", *words, status=2).stderr


def test_a_missing_spool_is_an_error():
    environment = {**os.environ, "WEIR_SPOOL": "absent"}
    assert "absent: No such file" in weir("top", status=1, env=environment).stderr


@contextlib.contextmanager
def terminal(prefix=""):
    """Run the live view in a tmux server of its own, and give a function that commands it."""
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:

        def tmux(*words):
            return run(tool("tmux"), "-u", "-f", "/dev/null", "-S", f"{folder}/s", *words).stdout

        line = f"{prefix} LC_ALL=C.UTF-8 {shlex.join([str(WEIR), *TOP])}; echo status $?; read x"
        tmux("new-session", "-d", "-x", 200, "-y", 24, "-c", Path.cwd(), "sh", "-c", line)
        try:
            yield tmux
        finally:
            tmux("kill-server")


def screen_with(tmux, *patterns):
    def is_ready(text):
        return all(re.search(pattern, text, re.MULTILINE) for pattern in patterns)

    return until(lambda: tmux("capture-pane", "-p"), is_ready)


def test_the_live_view_follows_a_job():
    with terminal() as tmux:
        screen_with(tmux, "No job is running", "q quit")
        with script(f"""
for size, name in enumerate([*"abcdefg", {ODD_NAME!r}], 1):
    os.write(os.open(name, os.O_CREAT | os.O_WRONLY), bytes(size << 20))
os.read(0, 1)""") as process:
            screen_with(tmux, r"8.00 MiB .*" + re.escape(SHOWN_NAME), r"FILE \(5 of", "SENDING")
            tmux("send-keys", "f")
            screen_with(tmux, r"1.00 MiB .*/a$")
            tmux("resize-window", "-x", 50, "-y", 6)
            screen_with(tmux, r"\AJob ", "READING +WRITING  FILE", "lines 1-")
            tmux("send-keys", "End")
            screen_with(tmux, "PROCESS +FOR  CALL", r"python.* read")
            tmux("resize-window", "-x", 1, "-y", 1)
            tmux("resize-window", "-x", 100, "-y", 30)
            process.stdin.close()
            screen_with(tmux, "No job is running", "Ended after at least")
            assert process.wait(PATIENCE) == 0
        tmux("send-keys", "q")
        screen_with(tmux, "status 0")


@pytest.mark.parametrize("name", ["dumb", "no-such-terminal"])
def test_a_terminal_that_cannot_show_it(name):
    with terminal(f"TERM={name}") as tmux:
        screen_with(tmux, f"TERM={name} cannot show a live view; try --once", "status 1")
