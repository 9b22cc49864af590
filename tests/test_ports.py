"""Builds Weir for AArch64 and with clang, and repeats a part of the suite on each build."""

import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import BUILD, PROGRAMS, REPO, Dump, qemu, run, shared, tool, weir

pytestmark = pytest.mark.plain_build_only

SYSROOT = BUILD / "sysroot"
FIXTURES = sorted((REPO / "tests" / "fixtures").glob("*.darshan"))
# Both byte orders and both major formats; traces, heat maps and many files.
SHARED_LOGS = [
    "apmpi-apxc.darshan",
    "dlio-python3_id3116902-2111438.darshan",
    "imbalanced-io.darshan",
    "mpi-io-test-ppc64-3.1.3.darshan",
    "mpi-io-test-x86_64-3.2.0.darshan",
    "runtime_and_dxt_heatmaps_diagonal_write_only.darshan",
    "v2-mpi-io-test-ppc64-2.3.1_id426989.darshan.gz",
    "v2-mpi-io-test-x86_64-2.0.0_id16795.darshan.gz",
]
REPEATED = ["conventions", "hazards", "oddities", "posix", "random_calls", "stdio"]
# qemu-user has no seccomp and no pwritev2, and the rest need programs or libraries of the host's.
NOT_EMULATED = ["sandbox", "random_calls", "allocator", "closed_pipe", "libc_s_own_answer"]


@dataclass(frozen=True)
class Port:
    folder: Path
    emulator: list

    def weir(self, *arguments):
        return run(*self.emulator, self.folder / "bin" / "weir", *arguments)


def make(name, *options):
    """A build type that CMake does not know adds no flags, so there is no time spent on -g."""
    folder = BUILD / name
    common = ["-DCMAKE_BUILD_TYPE=Port", "-DCMAKE_C_FLAGS=-O2", "-DWEIR_WERROR=ON"]
    tests = ["-DWEIR_TESTS=ON", f"-DWEIR_PYTEST={Path(sys.executable).with_name('pytest')}"]
    run(tool("cmake"), "-S", REPO, "-B", folder, *common, *tests, *options)
    run("cmake", "--build", folder, "--parallel", 2, patience=800)
    return folder


@pytest.fixture(scope="module")
def aarch64():
    for name in ("aarch64-linux-gnu-gcc", "qemu-aarch64", "apt-get"):
        tool(name)
    run(REPO / "scripts" / "get-sysroot", SYSROOT, "libcmocka-dev", "libmpich12")
    toolchain = f"-DCMAKE_TOOLCHAIN_FILE={REPO}/cmake/aarch64.cmake"
    return Port(make("aarch64", toolchain, f"-DCMAKE_SYSROOT={SYSROOT}"), qemu(SYSROOT))


@pytest.fixture(scope="module")
def clang():
    return Port(make("clang", f"-DCMAKE_C_COMPILER={tool('clang')}"), [])


@pytest.fixture(params=["aarch64", "clang"])
def port(request):
    return request.getfixturevalue(request.param)


def test_the_unit_tests_pass(port):
    options = ["--parallel", 2, "--output-on-failure", "--no-tests=error"]
    run("ctest", "-R", "^unit/", *options, cwd=port.folder)


def test_programs_are_counted_exactly(port, tmp_path):
    environment = os.environ | {"TEST_BUILD": str(port.folder), "TEST_SEEDS": "5"}
    options = [f"--basetemp={tmp_path}/inner"]
    if port.emulator:
        environment["TEST_SYSROOT"] = str(SYSROOT)
        options += ["-k", f"not ({' or '.join(NOT_EMULATED)})"]
    files = [f"tests/test_{name}.py" for name in REPEATED]
    run(sys.executable, "-m", "pytest", *options, *files, cwd=REPO, env=environment)


@pytest.mark.parametrize("log", [*FIXTURES, *SHARED_LOGS], ids=lambda log: Path(log).name)
def test_a_log_reads_the_same(port, log):
    path = log if log in FIXTURES else shared("darshan-logs") / "logs" / log
    for command in (["dump"], ["summary"], ["summary", "--json"]):
        assert port.weir(*command, path).stdout == weir(*command, path).stdout


def test_calls_through_a_binding_keep_their_lines_on_aarch64(aarch64, tmp_path):
    source = PROGRAMS / "binding_sites.c"
    # MPICH's own libraries are found when the program runs. Fortran would bring libgcc.
    libraries = ["-l:libmpichfort.so.12", "-lgcc_s", "-Wl,--allow-shlib-undefined,-z,lazy"]
    flags = [f"--sysroot={SYSROOT}", "-g", "-Wl,--no-as-needed"]
    run("aarch64-linux-gnu-gcc", *flags, source, *libraries, "-o", "program")
    log = tmp_path / "job.darshan"
    aarch64.weir("run", "-q", "-o", log, "--", *aarch64.emulator, "-E", "UCX_TLS=self", "./program")

    lines = enumerate(source.read_text().splitlines(), 1)
    made = {n: int(found[1]) for n, line in lines if (found := re.search(r"/\* (\d+) \*/", line))}
    assert {site["LINE"]: site["CALLS"] for site in Dump(log).module("SITE")} == made


def versions_in(library):
    """For each function, the address of each of its versions."""
    found = defaultdict(dict)
    symbols = run(tool("nm"), "-D", "--defined-only", library).stdout
    for address, name, version in re.findall(r"(\w+) [TWi] (\w+)(.*)", symbols):
        found[name][version] = address
    return found


def test_wrappers_have_the_symbol_versions_of_the_port_s_libc(port):
    compiler = "aarch64-linux-gnu-gcc" if port.emulator else "gcc"
    libc = versions_in(run(compiler, "-print-file-name=libc.so.6").stdout.strip())
    ours = versions_in(port.folder / "lib" / "libweir.so")
    assert len(ours["quick_exit"]) == len(libc["quick_exit"]) == 2
    for name in ours.keys() & libc.keys():
        if "" in ours[name]:
            assert len(set(libc[name].values())) == 1, f"the versions of {name} differ"
        else:
            assert ours[name].keys() == libc[name].keys(), name
