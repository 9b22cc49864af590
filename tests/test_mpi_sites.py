"""A call site has its function, file and line, however the program was built."""

from pathlib import Path

import pytest

from mpi_jobs import LOG, rows
from support import MPICH, PROGRAMS, run, tool, weir

SOURCE = PROGRAMS / "mpi_sites.c"
BUILDS = {
    "pie": ("gcc", "-fPIE", "-pie"),
    "fixed": ("gcc", "-fno-PIE", "-no-pie"),
    "inlined": ("gcc", "-O2"),
    "clang": ("clang", "-O2"),
    "c++": ("g++", "-xc++"),
}


def compile_as(output, compiler, *flags):
    run(MPICH.tool("mpicc"), f"-cc={tool(compiler)}", "-g", *flags, SOURCE, "-o", output)


def sites(*arguments):
    weir("run", "-q", "-o", LOG, "--", *MPICH.launch(2), "./program", *arguments)
    return {row["function"]: row for row in rows("sites") if row["rank_count"] == 2}


def assert_place(site, mark, caller, binary):
    [line] = [n for n, text in enumerate(SOURCE.read_text().splitlines(), 1) if mark in text]
    assert (site["caller"], site["line"], site["calls"]) == (caller, line, 2)
    assert (Path(site["file"]).name, site["object"]) == (SOURCE.name, str(Path(binary).resolve()))


@pytest.mark.parametrize("kind", BUILDS)
def test_programs(kind):
    compile_as("program", *BUILDS[kind])
    found = sites()
    caller = "solver::meet" if kind == "c++" else "meet"
    assert_place(found["MPI_Barrier"], "the barrier", caller, "program")
    assert_place(found["open"], "the open", "work", "program")
    assert found["open"]["first_opened"] == str(Path("made").resolve())


def test_a_library_that_is_loaded_late():
    compile_as("program", "gcc")
    compile_as("plugin.so", "gcc", "-shared", "-fPIC")
    assert_place(sites("./plugin.so")["MPI_Barrier"], "the barrier", "meet", "plugin.so")


def test_a_stripped_program_has_offsets_that_addr2line_resolves():
    compile_as("whole", "gcc", "-fPIE", "-pie")
    run(tool("strip"), "-o", "program", "whole")
    site = sites()["MPI_Barrier"]
    assert not {"caller", "file", "line"} & set(site)
    assert site["name"] == f"MPI_Barrier at program+{site['offset']:#x}"
    assert run("addr2line", "-fe", "whole", hex(site["offset"] - 1)).stdout.startswith("meet\n")
    assert "Compile with -g" in weir("show", "sites", LOG).stdout
