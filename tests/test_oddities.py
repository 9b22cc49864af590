"""Rare but lawful uses of libc neither harm the program nor upset the counts."""

import os
import subprocess

import pytest

from support import MIB, RUNTIME, build, profile, run, weir


def oddity(folder, name):
    return profile(folder, build("oddities.c"), name)


@pytest.mark.parametrize("name", ["null_streams", "wild_exec"])
def test_bad_arguments_get_libc_s_own_answer(tmp_path, name):
    run(build("oddities.c"), name)
    assert [each["STATUS"] for each in oddity(tmp_path, name).module("PROCESS")] == [0]


@pytest.mark.parametrize(
    ("name", "module", "path", "counter", "expected"),
    [
        ("wide_buffer", "STDIO", "f", "BYTES_READ", 3 * MIB),
        ("fork_in_handler", "POSIX", "f", "BYTES_WRITTEN", 10),
        ("child_without_descriptors", "POSIX", "f", "BYTES_WRITTEN", 10),
        ("inline_after_fork", "STDIO", "f", "BYTES_WRITTEN", 1010),
        ("inline_after_fork", "STDIO", "f", "MAX_BYTE_WRITTEN", 1009),
        ("inline_after_dup2", "STDIO", "f", "BYTES_WRITTEN", 1000),
        ("raw_copy", "POSIX", "f", "BYTES_WRITTEN", 100),
        ("word_like_eof", "STDIO", "f", "BYTES_READ", 4),
        ("moved_directory", "POSIX", "new/f", "BYTES_WRITTEN", 10),
    ],
)
def test_counts(tmp_path, name, module, path, counter, expected):
    assert oddity(tmp_path, name).file(module, path)[counter] == expected


def test_msync_is_timed(tmp_path):
    (record,) = oddity(tmp_path, "mapped_sync").named("POSIX", "<MAPPED_FILES>")
    assert record["FSYNCS"] == 1


def test_a_child_without_a_spool_tells_the_log_and_not_descriptor_2(tmp_path):
    job = oddity(tmp_path, "child_without_spool")
    assert (tmp_path / "f").stat().st_size == 10
    assert any("no spool" in each["UNSEEN_CAUSE"] for each in job.module("PROCESS"))


@pytest.mark.parametrize("name", ["sandbox", "raw_sandbox"])
def test_weir_stands_aside_in_a_sandbox_and_says_so(tmp_path, name):
    job = oddity(tmp_path, name)
    assert job.file("POSIX", "f")["BYTES_WRITTEN"] == 10
    assert "KiB of writes by oddities: it entered a sandbox" in weir("summary", job.log).stdout


def test_a_warning_to_a_closed_pipe_raises_no_signal():
    reader, writer = os.pipe()
    os.close(reader)
    environment = {"LD_PRELOAD": str(RUNTIME), "WEIR_JOB": "junk"}
    assert "WEIR_JOB" in run("/bin/true", env=environment).stderr
    assert subprocess.call("/bin/true", env=environment, stderr=writer) == 0
    os.close(writer)
