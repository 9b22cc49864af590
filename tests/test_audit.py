"""The summary tells of I/O that Weir could not see, and only of that."""

import sys

import pytest

from losses import notes
from support import MIB, PROGRAMS, build, profile, tool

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
