"""Counts stay exact beside other allocators, in any build of the program and at any moment."""

from pathlib import Path

import pytest

from support import EMULATOR, MIB, Dump, build, in_order, profile, require, run, tool, weir


def written(job, name, module="POSIX"):
    return job.file(module, name).pick("WRITES", "BYTES_WRITTEN")


def installed(library):
    path = Path(run(tool("gcc"), f"-print-file-name={library}").stdout.strip())
    require(path.is_absolute(), library)
    return path


def allocate_beside(tmp_path, allocator, first):
    job = profile(tmp_path, *in_order(allocator, first), build("hazards.c"), "allocation")
    assert written(job, "data") == (2, 10)
    assert written(job, "child", "STDIO") == (1, 5)
    assert written(job, "child") == (1, 4)
    return job


@pytest.mark.parametrize("first", ["weir", "other"])
@pytest.mark.parametrize("library", ["libjemalloc.so.2", "libtcmalloc_minimal.so.4"])
def test_other_allocators(tmp_path, library, first):
    allocate_beside(tmp_path, installed(library), first)


@pytest.mark.parametrize("first", ["weir", "other"])
def test_an_allocator_that_uses_files(tmp_path, first):
    job = allocate_beside(tmp_path, build("file_allocator.c", "-shared", "-fPIC"), first)
    calls = Path("allocations").stat().st_size
    assert job.file("POSIX", "allocations").pick("OPENS", "WRITES", "MMAPS") == (calls,) * 3


@pytest.mark.parametrize("offsets", [[], ["-D_FILE_OFFSET_BITS=64"]], ids=["plain", "large"])
@pytest.mark.parametrize("level", range(4))
def test_fortified_and_large_file_builds_count_the_same(tmp_path, level, offsets):
    program = build("fortified.c", f"-D_FORTIFY_SOURCE={level}", *offsets)
    imports = run(tool("nm"), "-u", program).stdout
    assert ("__pread" in imports, "lseek64" in imports) == (level > 0, bool(offsets))
    job = profile(tmp_path, program)
    posix, stdio = job.file("POSIX", "data"), job.file("STDIO", "data")
    assert posix.pick("OPENS", "DUPS", "SEEKS", "STATS", "MMAPS") == (4, 1, 1, 2, 1)
    assert posix.pick("READS", "BYTES_READ", "MAX_BYTE_READ") == (3, 30, 89)
    assert stdio.pick("OPENS", "SEEKS", "READS", "BYTES_READ") == (1, 1, 5, 40)
    assert (written(job, "data"), written(job, "data", "STDIO")) == ((2, 12), (1, 100))
    assert job.file("META", "data").pick("TRUNCATES", "LOOKUPS") == (2, 2)
    assert job.file("META", "link").pick("LINKS", "LOOKUPS") == (1, 1)


def test_thousands_of_short_threads_and_their_destructors(tmp_path):
    job = profile(tmp_path, build("hazards.c"), "threads")
    assert written(job, "data") == (8001, 40_000)
    [process] = job.module("PROCESS")
    assert process["WEIR_MEMORY"] < 2 * MIB


def test_cancelled_threads_and_their_cleanup_handlers(tmp_path):
    assert written(profile(tmp_path, build("hazards.c"), "cancellation"), "cleanup") == (200, 200)


def test_signal_handlers_that_open_files_and_share_a_descriptor(tmp_path):
    log = tmp_path / "job.darshan"
    loops = int(weir("run", "-q", "-o", log, "--", *EMULATOR, build("hazards.c"), "signals").stdout)
    job = Dump(log)
    assert written(job, "data") == (loops + 200, Path("data").stat().st_size)
    assert written(job, "loop") == (loops, loops)
    assert [written(job, path) for path in tmp_path.glob("h??")] == [(1, 5)] * 200


def test_a_daemon(tmp_path):
    job = profile(tmp_path, build("hazards.c"), "daemon")
    assert (written(job, "data"), written(job, "daemon")) == ((2, 11), (1, 100))
