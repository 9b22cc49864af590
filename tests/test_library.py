"""libweirlog as others get it: installed, moved, and found by pkg-config and by CMake."""

import os
import re
import shutil
from pathlib import Path

import pytest

from support import BUILD, REPO, run, tool, weir

pytestmark = pytest.mark.plain_build_only

MANUAL = (REPO / "docs" / "library.md").read_text(encoding="utf-8")


def from_manual(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    run(tool("cmake"), "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def check_example(program, prefix):
    Path("data").write_bytes(bytes(3072))
    weir(
        "run", "-q", "--force", "-o", "job.darshan", "--", "dd", "if=data", "of=copy", "status=none"
    )
    written, verdict, files = run(program).stdout.splitlines()
    assert written == "3.00 KiB written"
    assert verdict == run(prefix / "bin/weir", "summary", "job.darshan").stdout.splitlines()[0]
    assert int(files.split()[0]) >= 2
    assert "absent" in run(program, "absent", status=1).stderr
    assert f"libweirlog.so.0 => {prefix}/" in run("ldd", program).stdout


@pytest.mark.parametrize("compiler", ["gcc -std=c11", "g++ -std=c++11 -x c++"])
def test_the_example_builds_with_pkg_config(prefix, compiler):
    tool(compiler.split()[0])
    Path("example.c").write_text(from_manual("c"))
    script = from_manual("sh").replace("\ncc ", f"\n{compiler} -Wall -Wextra -pedantic -Werror ")
    run("sh", "-ec", script, env={**os.environ, "PREFIX": str(prefix)})
    check_example("./example", prefix)


def test_the_example_builds_with_cmake(prefix):
    lists = "cmake_minimum_required(VERSION 3.18)\nproject(example C CXX)\n"
    for name, source in [("in_c", "example.c"), ("in_cxx", "example.cpp")]:
        Path(source).write_text(from_manual("c"))
        lists += f"add_executable({name} {source})\n" + from_manual("cmake").replace(
            "example", name
        )
    Path("CMakeLists.txt").write_text(lists)
    run("cmake", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    check_example("out/in_c", prefix)
    check_example("out/in_cxx", prefix)


def test_each_installed_header_compiles_alone(prefix):
    headers = sorted((prefix / "include/weir").glob("*.h"))
    assert {"log.h", "rewrite.h", "stripes.h"} <= {path.name for path in headers}
    for header in headers:
        Path("one.c").write_text(f"#include <weir/{header.name}>\nint used;\n")
        for compiler in (["gcc", "-std=c11"], ["g++", "-std=c++11", "-xc++"]):
            run(*compiler, "-pedantic", "-Werror", "-fsyntax-only", f"-I{prefix}/include", "one.c")


def test_exactly_the_public_functions_are_exported(prefix):
    paths = (prefix / "include/weir").glob("*.h")
    headers = "".join(path.read_text() for path in paths if path.name != "weir.h")
    declared = set(re.findall(r"^WEIR_API [^(;]*?(\w+)\(", headers, re.MULTILINE))
    symbols = run(tool("nm"), "-D", "--defined-only", prefix / "lib/libweirlog.so").stdout
    assert "weir_log_open" in declared
    assert {line.split()[-1] for line in symbols.splitlines()} == declared


def test_the_reading_commands_need_only_the_public_library(prefix):
    """They are built apart from the library's sources, but for the containers of src/base."""
    for folder in ("cli", "json", "base"):
        shutil.copytree(REPO / "src" / folder, folder)
    shutil.copy(BUILD / "generated/commands.h", ".")
    stems = ["summary*", "show*", "dump*", "command"]
    sources = [path for stem in stems for path in Path("cli").glob(f"{stem}.c")]
    sources += [f"json/{stem}.c" for stem in ("summary", "table", "values")]
    sources += [f"base/{stem}.c" for stem in ("error", "index", "terminal", "vector")]
    options = [
        "-D_GNU_SOURCE",
        '-DWEIR_VERSION="any"',
        "-shared",
        "-fPIC",
        "-Wl,--no-undefined",
        "-I.",
        f"-I{prefix}/include",
    ]
    run(
        "gcc",
        *options,
        *sources,
        f"-L{prefix}/lib",
        "-lweirlog",
        "-ljansson",
        "-lm",
        "-o",
        "readers",
    )
    assert "weir_table_new" in run(tool("nm"), "-D", "--undefined-only", "readers").stdout
