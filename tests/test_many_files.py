"""Totals stay exact however many files and processes a job has."""

import shutil
import tempfile
from pathlib import Path

import pytest

from losses import notes, written
from support import MIB, WEIR, build, profile, run, weir


@pytest.fixture
def fast_folder():
    folder = Path(tempfile.mkdtemp(dir="/dev/shm"))
    yield folder
    shutil.rmtree(folder)


def make_files(folder, count, length, memory):
    log = Path("job.darshan").resolve()
    command = [build("many_files.c"), count, length]
    weir("run", "-q", "-o", log, "--memory", memory, "--", *command, cwd=folder)
    assert written(log) == (count, 3 * count)
    return log


def detail(log):
    """Return how many files from the first on have a full record, and what Weir's memory was."""
    script = r"""$4 == "PROCESS_WEIR_MEMORY" { memory = $5 }
        $4 ~ /^(POSIX_WRITES|META_UNLINKS)$/ && $5 == 1 { sub(".*/", "", $6); seen[$6 + 0]++ }
        END { for (n = 0; seen[n] == 2; n++); print n, memory }"""
    pipeline = '"$0" dump "$1" | grep -E "_WRITES|_UNLINKS|_MEMORY" | awk -F "\t" "$2"'
    return map(int, run("sh", "-c", pipeline, WEIR, log, script).stdout.split())


@pytest.mark.plain_build_only
def test_a_million_files_fit_the_default_budget(fast_folder):
    # The default is spelled out because a memory limit on the tests would lower it.
    assert "Default: 256M" in weir("run", "--help").stdout
    log = make_files(fast_folder, 1_000_000, 8, "256M")
    files, memory = detail(log)
    assert files >= 200_000
    assert memory <= 256 * MIB
    assert notes(log, "folded")
    assert f"{fast_folder}/*" in weir("summary", log).stdout


@pytest.mark.plain_build_only
def test_long_names_keep_their_detail(fast_folder):
    log = make_files(fast_folder, 100_000, 250, "256M")
    assert not notes(log, "folded")
    assert not notes(log, "lost-calls")


def test_a_tiny_budget_keeps_totals(fast_folder):
    log = make_files(fast_folder, 20_000, 8, "1M")
    files, memory = detail(log)
    assert 500 < files < 20_000
    assert memory <= MIB
    assert notes(log, "folded")


def test_each_truncation_and_removal_is_counted_and_timed(tmp_path):
    job = profile(tmp_path, "sh", "-c", "truncate -s 9 $(seq 100) && rm $(seq 100)")
    for name in map(str, range(1, 101)):
        assert job.file("POSIX", name)["OPENS"] == 1
        meta = job.file("META", name)
        assert meta.pick("TRUNCATES", "UNLINKS") == (1, 1)
        assert meta["F_TIME"] > 0


def test_short_processes_are_packed_and_keep_totals(tmp_path):
    script = """for i in $(seq 400); do /bin/echo abc >> lines; done
        until [ -s "${WEIR_JOB##*:}/pack" ]; do sleep 0.05; done"""
    job = profile(tmp_path, "sh", "-c", script)
    assert job.file("STDIO", "lines")["BYTES_WRITTEN"] == 1600
    echoes = job.named("PROCESS", "/bin/echo abc")
    assert [each.pick("ENDING", "BYTES_WRITTEN") for each in echoes] == [("exit", 4)] * 400
    assert not notes(job.log, "unseen-io")
