"""Everyday programs, whose byte totals are known from their files."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from support import MIB, PROGRAMS, WEIR, profile, require, run, tool, weir

pytestmark = pytest.mark.plain_build_only

INPUTS = {"in/small": 1, "in/odd": 70_001, "in/large": 3 * MIB + 17}


@pytest.fixture
def inputs():
    Path("in").mkdir()
    for name, size in INPUTS.items():
        Path(name).write_bytes(random.Random(size).randbytes(size))


def moved(job, direction):
    """The bytes of each file in the job's folder, through descriptors and streams."""
    totals, folder = Counter(), f"{job.log.parent}/"
    for record in job.module("POSIX") + job.module("STDIO"):
        if record.name.startswith(folder):
            totals[record.name.removeprefix(folder)] += record[f"BYTES_{direction}"]
    return dict(+totals)


def sizes(*names):
    return {str(name): Path(name).stat().st_size for name in names}


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        ("tar cf out in", ["out"]),
        ("tar cf - in | gzip -1 >out", ["out"]),
        ("gzip -1 -k in/*", [f"{name}.gz" for name in INPUTS]),
        # A clone would move no bytes.
        ("cp -r --reflink=never in out", [name.replace("in", "out") for name in INPUTS]),
        ("cat in/* >out", ["out"]),
        ("sha256sum in/* >out", ["out"]),
    ],
)
def test_shell_tools(tmp_path, inputs, command, outputs):
    job = profile(tmp_path, "sh", "-c", command)
    assert moved(job, "READ") == INPUTS
    assert moved(job, "WRITTEN") == sizes(*outputs)


def test_unpacking(tmp_path, inputs):
    run("tar", "czf", "archive", "--remove-files", "in")
    job = profile(tmp_path, "tar", "xzf", "archive")
    assert (moved(job, "READ"), moved(job, "WRITTEN")) == (sizes("archive"), INPUTS)


def traced(*command):
    """Run a command under weir and strace at once; return the dump and the kernel's byte counts."""
    calls = "read,write,pread64,pwrite64,readv,writev,copy_file_range"
    Path("trace").mkdir()
    job = profile(
        Path.cwd(), tool("strace"), "-ffy", "-s0", "-o", "trace/of", "-e", calls, *command
    )
    truth = {"READ": Counter(), "WRITTEN": Counter()}
    pattern = rf"^(\w+)\(\d+<{re.escape(str(Path.cwd()))}/([^>]+)>.* = (\d+)$"
    for trace in Path("trace").iterdir():
        for call, name, size in re.findall(pattern, trace.read_text(), re.MULTILINE):
            truth["READ" if "read" in call else "WRITTEN"][name] += int(size)
    return job, {direction: dict(+counts) for direction, counts in truth.items()}


def without_traces(totals):
    return {name: size for name, size in totals.items() if not name.startswith("trace/")}


def test_sqlite_with_its_journal():
    statements = """PRAGMA cache_size = 10; CREATE TABLE t(key, value);
        INSERT INTO t SELECT value, zeroblob(900) FROM generate_series(1, 2000);
        UPDATE t SET value = 'x' WHERE key % 3 = 0; SELECT count(*) FROM t;"""
    job, truth = traced(tool("sqlite3"), "base", statements)
    assert truth["WRITTEN"].keys() == {"base", "base-journal"}
    assert {each: without_traces(moved(job, each)) for each in truth} == truth


def test_parallel_make_with_gcc():
    units = [f"unit{number}" for number in range(6)]
    for unit in units:
        Path(f"{unit}.c").write_text(f"int {unit}(int x) {{ return x * x; }}\n" + "// pad\n" * 999)
    Path("Makefile").write_text(
        f"all: {' '.join(f'{unit}.o' for unit in units)}\n%.o: %.c\n\tgcc -O1 -save-temps -c $<\n"
    )
    job, truth = traced(tool("make"), "-j4")
    assert without_traces(moved(job, "WRITTEN")) == truth["WRITTEN"]
    assert truth["WRITTEN"].keys() == {f"{unit}.{kind}" for unit in units for kind in "iso"}
    # The assembler seeks in its object file, and stdio then reads blocks that it never asked for.
    texts = ["Makefile", *(f"{unit}.{kind}" for unit in units for kind in "cis")]
    read = moved(job, "READ")
    assert {name: read[name] for name in texts} == {name: truth["READ"][name] for name in texts}


def test_numpy_save(tmp_path):
    require(Path("/usr/lib/python3/dist-packages/numpy").exists(), "python3-numpy")
    script = "import numpy; numpy.save('array', numpy.ones(10**6))"
    job = profile(tmp_path, "/usr/bin/python3", "-c", script)
    assert moved(job, "WRITTEN") == sizes("array.npy") == {"array.npy": 8_000_128}


def test_cxx_streams(tmp_path):
    run(tool("g++"), "-O2", "-o", "streams", PROGRAMS / "streams.cpp")
    job = profile(tmp_path, "./streams")
    assert moved(job, "WRITTEN") == moved(job, "READ") == sizes("data") == {"data": MIB}


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_pool_over_twenty_thousand_files(tmp_path, method):
    Path("in").mkdir()
    files = {f"in/{number}": number % 97 + 1 for number in range(20_000)}
    # Links are far quicker to make and remove than files.
    for size in set(files.values()):
        Path(f"of-{size}").write_bytes(bytes(size))
    for name, size in files.items():
        Path(name).hardlink_to(f"of-{size}")
    # Leaving the block ends the workers with SIGTERM.
    script = f"""if True:
        import multiprocessing, pathlib
        with multiprocessing.get_context({method!r}).Pool(4) as pool:
            pool.map(pathlib.Path.read_bytes, pathlib.Path("in").iterdir())"""
    weir("run", "-q", "-o", "log", "--", "/usr/bin/python3", "-c", script)
    # A Dump of every counter would take seconds to parse.
    pipeline = '"$0" dump log | grep -F POSIX_BYTES_READ | grep -F "$1/" | cut -f5,6'
    read = Counter()
    for size, path in map(str.split, run("sh", "-c", pipeline, WEIR, tmp_path).stdout.splitlines()):
        read[path.removeprefix(f"{tmp_path}/")] += int(size)
    assert dict(+read) == files


def test_what_children_read_counts_once_however_they_start(tmp_path, inputs):
    script = """if True:
        import os
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.read(os.open("in/small", os.O_RDONLY), 1)
        if os.fork() == 0:
            os.read(os.open("in/odd", os.O_RDONLY), 70_001)
            os._exit(0)
        os.wait()
        os.waitpid(os.posix_spawnp("head", ["head", "-c100", "in/large"], os.environ), 0)
        os.execvp("head", ["head", "-c20", "in/large"])"""
    job = profile(tmp_path, "/usr/bin/python3", "-Sc", script)
    assert moved(job, "READ") == INPUTS | {"in/large": 120}


def test_workers_that_are_killed_as_they_exit_lose_nothing(tmp_path):
    script = """if True:
        import subprocess, time
        for n in range(60):
            worker = subprocess.Popen(["sh", "-c", f"printf abcd > {n}; echo"], stdout=-1)
            worker.stdout.read(1)
            moment = time.perf_counter() + n * 5e-6
            while time.perf_counter() < moment:
                pass
            worker.kill()
            worker.communicate()"""
    job = profile(tmp_path, "/usr/bin/python3", "-Sc", script)
    assert moved(job, "WRITTEN") == {str(n): 4 for n in range(60)}
