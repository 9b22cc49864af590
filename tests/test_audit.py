"""The summary tells of I/O that Weir could not see, and only of that."""

import json
import sys

import pytest

from losses import notes
from support import MIB, PROGRAMS, build, profile, tool, weir

HIDING = {
    "static": (["-static"], '"$0"', "a static or setuid program"),
    "raw": ([], '"$0" raw', "raw system calls"),
    "cleared": ([], 'env -i "$0"', "a cleared environment"),
}


@pytest.mark.parametrize("place", ["exec {}", "cat /etc/passwd; {}; echo done > after"])
@pytest.mark.parametrize("how", HIDING)
def test_hidden_io_is_measured_and_its_program_named(tmp_path, how, place):
    flags, command, cause = HIDING[how]
    job = profile(tmp_path, "sh", "-c", place.format(command), build("hidden_io.c", *flags))
    [note] = notes(job.log, "unseen-io")
    assert f"of writes by hidden_io: {cause}" in note
    for counter, truth in [("UNSEEN_BYTES_READ", 4 * MIB), ("UNSEEN_BYTES_WRITTEN", 8 * MIB)]:
        unseen = sum(each[counter] for each in job.module("PROCESS"))
        assert unseen == pytest.approx(truth, rel=0.02)


def test_a_static_command_is_audited_too(tmp_path):
    [note] = notes(profile(tmp_path, build("hidden_io.c", "-static")).log, "unseen-io")
    assert "8.00 MiB of writes by hidden_io: a static" in note


ORDINARY = {
    "plain": lambda: [build("hidden_io.c")],
    "pipeline": lambda: [
        "sh",
        "-c",
        "seq 500000 | sort -r | gzip > a; zcat a | tee b | wc; cp b c",
    ],
    "python": lambda: [sys.executable, "-c", "import asyncio; open('a', 'w').write('x' * 2**22)"],
    "gcc": lambda: [tool("gcc"), "-O1", PROGRAMS / "hidden_io.c"],
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_program_gets_no_note(tmp_path, name):
    assert notes(profile(tmp_path, *ORDINARY[name]()).log, "unseen-io") == []


def test_an_mpi_job_gets_no_note(shared_job):
    assert notes(shared_job.log, "unseen-io") == []


def notes_after(*command, **options):
    weir("run", "-q", "-f", "-o", "log", "--", *command, **options)
    result = json.loads(weir("summary", "--json", "log").stdout)
    return result, [note["kind"] for note in result["notes"]]


def test_a_writer_killed_in_the_middle_of_a_pipe_write_is_no_gap(tmp_path):
    (tmp_path / "text").write_bytes(bytes(2**20))
    _, kinds = notes_after("sh", "-c", "cat text | { head -c 8192 >/dev/null; sleep 0.1; }")
    assert "unseen-io" not in kinds


def test_processes_in_pid_namespaces_are_told_apart(tmp_path):
    (tmp_path / "in").write_bytes(bytes(2**21))
    copy = "unshare --map-root-user -pf dd if=in status=none of="
    result, kinds = notes_after("sh", "-c", f"{copy}a & {copy}b; wait")
    assert (result["processes"], "unseen-io" in kinds) == (5, False)


def test_a_thread_stuck_at_exit_is_i_o_time_on_its_file(tmp_path):
    script = (
        "import os, fcntl, threading; held = open('lock', 'w'); fcntl.flock(held, 2);"
        "threading.Timer(1, os._exit, [0]).start(); fcntl.flock(open('lock'), 2)"
    )
    result, _ = notes_after("/usr/bin/python3", "-c", script)
    assert "never returned" in result["verdict"]
    assert result["files"][0]["name"] == str(tmp_path / "lock")
    assert result["files"][0]["seconds"] > 0.5


def test_a_time_limit_without_mpi_leaves_the_job_unfinished():
    assert "unfinished" in notes_after("timeout", "0.2", "sleep", "60", status=124)[1]
