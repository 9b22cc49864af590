"""The ABI table and the call tables agree with the real headers and libraries."""

import re
import zlib
from pathlib import Path

import pytest

from gen.calls import read_tables
from support import ALL_MPIS, OPEN_MPI, OPEN_MPI_5, REPO, build, run, tool

pytestmark = pytest.mark.plain_build_only

CALLS = {call.name: call for table in read_tables(REPO / "spec" / "calls") for call in table.calls}
UNWRAPPED_MPI = re.compile(
    r"P?MPI_(Wtime|Wtick|Aint_(add|diff)|T_\w+|Abi_\w+"
    r"|\w+_(c2f|f2c|c2f08|f082c|f2f08|f082f|toint|fromint))"
)
# Local queries, and cache control that does nothing.
UNWRAPPED_SHMEM = re.compile(
    r"shmem_((team_)?(my_pe|n_pes)|\w+_accessible|ptr|info_\w+|query_thread|ctx_get_team"
    r"|team_(get_config|translate_pe)|(set|clear)_cache\w+|udcflush\w*)"
)
WIDTHS = {
    1: "char int8_t",
    2: "short int16_t",
    4: "int float int32_t",
    8: "long longlong double size_t ptrdiff_t int64_t float_Complex",
    16: "longdouble double_Complex",
}


def prototypes(compiler, *headers):
    """The result and the parameters of each function that the headers declare."""
    Path("all.c").write_text("".join(f"#include <{header}>\n" for header in headers))
    # Open MPI hides the functions that MPI 3 removed, though it still has them.
    text = run(compiler, "-E", "-P", "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0", "all.c").stdout
    text = re.sub(r'__attribute__ ?\(\(visibility ?\("default"\)\)\)', "", text)
    text = re.sub(r"(?m)^ *(extern \w+)\n+", r"\1 ", text)
    return {
        name: (result, [] if rest.strip() in ("", "void") else rest.split(","))
        for result, name, rest in re.findall(r"(?m)^ *(\w[\w *]*?[ *])(\w+) ?\(([^;()]*)\)", text)
    }


def exports(mpi, stem, **how):
    """The functions of the libraries with this stem that a program is linked to."""
    program = build("empty.c", "-Wl,--no-as-needed", mpi=mpi, **how)
    paths = re.findall(rf"=> (\S*/{stem}\S*)", run("ldd", program).stdout)
    return set(re.findall(r" [TW] (\w+)", run(tool("nm"), "-D", "--defined-only", *paths).stdout))


def kind_of(declaration):
    kinds = {
        "pointer": r"[*\[]|shmem_(team|ctx)_t|_function\b",
        "long double": r"long double",
        "double": r"\b(float|double)\b",
        "wide": r"\b(MPI_(Count|Aint|Offset)|size_t|int64_t)\b",
        "handle": r"\b(MPI_\w+|weir_handle)\b",
        "int": r"\bint\b",
    }
    return next((kind for kind, mark in kinds.items() if re.search(mark, declaration)), "word")


def fits(ours, theirs):
    """A word forwards anything but a floating-point number, and a handle may be a pointer."""
    if ours == "uintptr_t":
        return "double" not in kind_of(theirs)
    return kind_of(ours) == kind_of(theirs) or (ours == "void *" and kind_of(theirs) == "handle")


def agrees(call, result, parameters):
    ours = [parameter.type for parameter in call.parameters if not parameter.variadic]
    theirs = [parameter for parameter in parameters if parameter.strip() != "..."]
    forwards_all = ours == ["uintptr_t"] * 6 and "MPI" not in call.name and len(theirs) < 6
    return (
        (len(ours) == len(theirs) or forwards_all)
        and all(map(fits, ours, theirs))
        and (result.strip() == "void" or (call.result != "void" and fits(call.result, result)))
    )


def test_abi_table(any_mpi):
    # The checksum makes a change of the table rebuild the program.
    table = zlib.crc32((REPO / "src/layers/mpi/abi_table.h").read_bytes())
    flags = [f"-DABI=WEIR_ABI_{any_mpi.abi}", f"-DTABLE={table}"]
    assert run(*any_mpi.launch(1), build("mpi_abi.c", *flags, mpi=any_mpi)).stdout == ""


def test_every_mpi_function_is_wrapped_as_declared(any_mpi):
    declared = prototypes(any_mpi.tool("mpicc"), "mpi.h")
    names = {name for name in exports(any_mpi, "libmpi") if re.match("P?MPI_[A-Z][a-z]", name)}
    names = {name for name in names & set(declared) if not UNWRAPPED_MPI.fullmatch(name)}
    assert len(names) > 700
    assert sorted(names - set(CALLS)) == []
    assert [name for name in sorted(names) if not agrees(CALLS[name], *declared[name])] == []


def test_no_row_names_a_function_that_no_mpi_has():
    known = set().union(*(exports(mpi, "libmpi") for mpi in ALL_MPIS))
    known |= set().union(*(exports(mpi, "liboshmem", shmem=True) for mpi in (OPEN_MPI, OPEN_MPI_5)))
    assert [name for name in CALLS if re.match("P?MPI_|shmem", name) and name not in known] == []


@pytest.mark.parametrize("library", [OPEN_MPI, OPEN_MPI_5], ids=lambda mpi: mpi.name)
def test_every_shmem_function_is_wrapped_as_declared(library):
    declared = prototypes(library.tool("oshcc"), "shmem.h", "shmemx.h")
    names = exports(library, "liboshmem", shmem=True) & set(declared)
    names = sorted(name for name in names if name.startswith(("sh", "start_pes")))
    names = [name for name in names if not UNWRAPPED_SHMEM.fullmatch(name)]
    assert len(names) > 800
    assert [name for name in names if name not in CALLS] == []
    assert [name for name in names if not agrees(CALLS[name], *declared[name])] == []

    for name in names:
        if CALLS[name].event in ("access", "gathering"):
            data = next(each for each in declared[name][1] if "*" in each).partition("*")[0]
            element = re.sub(r"const|(un)?signed|\bu(?=int)| ", "", data)
            bits = re.search(r"\d+|$", name)[0] or 8
            widths = [width for width, types in WIDTHS.items() if element in types.split()]
            width = int(bits) // 8 if element == "void" else widths[0]
            assert CALLS[name].constants["width"] == str(width), name
