"""What libweir.so brings into a process."""

import re

import pytest

from support import KIB, MIB, RUNTIME, Dump, build, run, tool, weir

pytestmark = pytest.mark.plain_build_only


def test_the_runtime_needs_libc_alone():
    dynamic = run(tool("readelf"), "--dynamic", RUNTIME).stdout
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)
    # The loader is a part of glibc.
    assert [name for name in needed if not name.startswith("ld-linux")] == ["libc.so.6"]


def test_the_runtime_resolves_without_mpi():
    done = weir("run", "-q", "--", "env", "LD_BIND_NOW=1", "sh", "-c", "cat /proc/$$/maps")
    assert str(RUNTIME) in done.stdout
    assert "libmpi" not in done.stdout
    assert done.stderr == ""


def test_a_hundred_files_cost_under_two_mebibytes(tmp_path):
    program = build("hundred_files.c")
    alone = int(run(program).stdout)
    profiled = int(weir("run", "-q", "-o", "job.darshan", "--", program).stdout)
    job = Dump(tmp_path / "job.darshan")
    assert [job.file("STDIO", f"file-{n}")["BYTES_READ"] for n in range(100)] == [100] * 100
    assert (profiled - alone) * KIB < 2 * MIB
    [process] = job.module("PROCESS")
    assert 0 < process["WEIR_MEMORY"] < 2 * MIB
