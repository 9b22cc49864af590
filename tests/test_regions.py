"""The timers of <weir/weir.h>, alone and under `weir run`, and `weir show regions`."""

import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest

from support import BUILD, MPICH, PROGRAMS, REPO, build, profile, run, tool, weir

LIBRARY = BUILD / "lib" / "libweirtimers.so"
LINK = ["-Wl,--no-as-needed", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}"]


@pytest.fixture(scope="module")
def program():
    return build("regions.c", f"-I{REPO}/include", *LINK)


def show(log):
    table = json.loads(weir("show", "regions", "--json", log).stdout)
    return {row["name"]: row for row in table["rows"]}, [note["kind"] for note in table["notes"]]


def calls(job):
    return {record.name: record["CALLS"] for record in job.module("REGION")}


def region(job, name):
    (record,) = job.named("REGION", name)
    return record


@pytest.mark.parametrize("case", ["brief", "misuse", "excess", "threads", "forked"])
def test_timers_work_unprofiled(program, case):
    assert run(program, case).stderr == ""


def test_io_and_mpi_time_are_unknown_unprofiled(program):
    assert list(map(float, run(program, "nest").stdout.split()))[3:] == [-1, -1]


def test_the_log_has_what_the_program_read(program, tmp_path):
    job = profile(tmp_path, "sh", "-c", f"{program} nest >times")
    assert calls(job) == {"solve": 1, "solve/assemble": 3, "solve/sleep": 1, "solve/save": 1}
    times = region(job, "solve").pick("F_ELAPSED", "F_USER", "F_SYSTEM", "F_IO", "F_MPI")
    assert times == pytest.approx(list(map(float, Path("times").read_text().split())), abs=2e-6)
    posix = sum(job.file("POSIX", "data").pick("F_WRITE_TIME", "F_META_TIME"))
    assert region(job, "solve/save")["F_IO"] == pytest.approx(posix, abs=3e-6)
    assert region(job, "solve/assemble")["F_IO"] == 0
    rows, notes = show(job.log)
    assert ([row["depth"] for row in rows.values()], notes) == ([0, 1, 1, 1], [])
    means = [row["mean_seconds"] for row in rows.values()]
    assert means == sorted(means, reverse=True)


def test_misuse_is_counted(program, tmp_path):
    job = profile(tmp_path, program, "misuse")
    assert calls(job) == {"outer": 1, "outer/" + "x" * 127: 1, "<MISUSE>": 0}
    assert region(job, "<MISUSE>")["MISUSES"] == 12
    assert show(job.log)[1] == ["misused-regions"]


def test_depth_and_number_are_bounded(program, tmp_path):
    rows, _ = show(profile(tmp_path, program, "excess").log)
    assert len(rows) == 4096
    first = list(rows).index("r")
    assert list(rows)[first : first + 32] == ["/".join("r" * n) for n in range(1, 33)]


def test_threads_add_up_and_end_their_regions(program, tmp_path):
    job = profile(tmp_path, program, "threads")
    assert calls(job) == {"main": 1, "worker": 8, "worker/task": 8000}
    assert region(job, "worker")["UNFINISHED"] == 0


def test_a_child_adds_only_what_it_began(program, tmp_path):
    job = profile(tmp_path, program, "forked")
    assert calls(job) == {"parent": 1, "parent/both": 3}
    assert sum(region(job, "parent/both").pick("F_USER", "F_SYSTEM")) >= 0.029


@pytest.mark.parametrize(
    ("case", "status", "unfinished"),
    [("linger", 0, 0), ("killed", -signal.SIGKILL, 1), ("replaced", 0, 1)],
)
def test_a_region_lasts_until_its_program_ends(program, tmp_path, case, status, unfinished):
    job = profile(tmp_path, program, case, status=status)
    solve, (process,) = region(job, "solve"), job.module("PROCESS")
    assert solve.pick("CALLS", "UNFINISHED") == (1, unfinished)
    assert 0.1 <= solve["F_ELAPSED"] <= process["F_END_TIMESTAMP"] - 0.3 * (case == "replaced")
    assert 0 < solve["F_IO"] < solve["F_ELAPSED"] - 0.09
    assert ("unfinished-regions" in show(job.log)[1]) == unfinished


def test_a_privately_loaded_library_reaches_the_log(tmp_path):
    script = f"""import ctypes, os
timers = ctypes.CDLL("{LIBRARY}", os.RTLD_LOCAL | os.RTLD_DEEPBIND)
assert timers.weir_region_begin(b"late") == timers.weir_region_end(b"late") == 0"""
    assert calls(profile(tmp_path, sys.executable, "-c", script)) == {"late": 1}


def build_fortran(mpi):
    sources = [REPO / "bindings/fortran/weir.f90", PROGRAMS / "regions_mpi.F90"]
    run(tool("gfortran"), "-std=f2003", "-Wall", "-Werror", "-fsyntax-only", sources[0])
    run(mpi.tool("mpif90"), *sources, *LINK, "-o", "solver")
    return [*mpi.launch(2), "./solver"]


def test_ranks_are_compared_from_fortran(mpi, tmp_path):
    launch = build_fortran(mpi)
    assert run(*launch).stdout == "12.0 ms|1.50 KiB/s|\n"
    rows, _ = show(profile(tmp_path, *launch).log)
    work, wait = rows["solve/work"], rows["solve/wait"]
    assert (work["ranks"], work["least_rank"], work["most_rank"], work["mpi_share"]) == (2, 0, 1, 0)
    least, most = (share["elapsed_seconds"] for share in work["by_rank"])
    assert most >= 0.3
    assert (work["least_seconds"], work["most_seconds"]) == pytest.approx((least, most), abs=1e-8)
    assert work["imbalance"] == pytest.approx((most - least) / 2 / most)
    assert wait["most_rank"] == 0
    assert 0.5 < wait["mpi_share"] <= 1.01


def test_the_call_that_a_rank_died_in_counts(tmp_path):
    job = profile(tmp_path, *build_fortran(MPICH), "die", status=9)
    waiting = next(record for record in job.named("REGION", "solve/wait") if record.rank == 0)
    assert waiting["UNFINISHED"] == 1
    assert waiting["F_ELAPSED"] / 2 < waiting["F_MPI"] <= waiting["F_ELAPSED"]


@pytest.mark.plain_build_only
def test_the_example_builds_against_a_moved_installation(tmp_path):
    run(tool("cmake"), "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename(tmp_path / "moved")
    dynamic = run(tool("readelf"), "--dynamic", prefix / "lib/libweirtimers.so").stdout
    assert set(re.findall(r"NEEDED.*\[(lib.*)\]", dynamic)) == {"libc.so.6"}

    def ask(*questions):
        environment = {**os.environ, "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
        return run(tool("pkg-config"), *questions, "weirtimers", env=environment).stdout.split()

    assert Path(*ask("--variable=fortran_source")).is_file()
    example = REPO / "examples/timers.c"
    flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", example, *ask("--cflags", "--libs")]
    run(tool("g++"), "-std=c++11", *flags, f"-Wl,-rpath,{prefix}/lib", "-o", "in_cxx")
    Path("CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(weir REQUIRED)
add_executable(in_c {example})
target_link_libraries(in_c weir::weirtimers)""")
    run("cmake", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    job = profile(tmp_path, "sh", "-ec", "./in_cxx; out/in_c")
    assert calls(job) == {"solve": 2, "solve/assemble": 8, "solve/save": 8}
