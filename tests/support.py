"""Builds programs, runs them under weir and reads back what it recorded."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parent.parent
PROGRAMS = REPO / "tests" / "programs"
BUILD = Path(os.environ.get("TEST_BUILD", REPO / "build")).resolve()
WEIR = BUILD / "bin" / "weir"
RUNTIME = BUILD / "lib" / "libweir.so"
# Where scripts/get-mpis put the MPIs of packages/conda.txt.
CONDA_MPIS = Path(os.environ.get("TEST_MPIS", REPO / "build" / "mpis")).resolve()
# Where the libraries are, if the build under test is for AArch64. See test_ports.py.
SYSROOT = os.environ.get("TEST_SYSROOT")

KIB, MIB, GIB = 2**10, 2**20, 2**30
# Only a hang takes this many seconds.
PATIENCE = 240


def require(found, what):
    """Return what was found. A missing dependency fails under CI and skips elsewhere."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is missing")
    return found


def tool(name):
    return require(shutil.which(name), name)


def shared(name):
    """Return a path in the optional folder of outside test material, beside the repository."""
    path = REPO.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


@contextlib.contextmanager
def started(*command, **options):
    """Start a command with piped streams, and end its process group if it is left running."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        list(map(str, command)), text=True, start_new_session=True, **pipes, **options
    ) as process:
        try:
            yield process
        finally:
            # SIGTERM first, so that a launcher can end its ranks.
            for number in (signal.SIGTERM, signal.SIGKILL):
                if process.poll() is None:
                    os.killpg(process.pid, number)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(5)


def run(*command, status=0, stdin="", patience=PATIENCE, **options):
    """Run a command to its end and check its status, which is -N for death by signal N."""
    with started(*command, **options) as process:
        stdout, stderr = process.communicate(stdin, timeout=patience)
    assert process.returncode == status, f"{process.args}\n{stdout}\n{stderr}"
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def qemu(sysroot):
    return ["qemu-aarch64", "-L", sysroot]


EMULATOR = qemu(SYSROOT) if SYSROOT else []


def weir(*arguments, **options):
    return run(*EMULATOR, WEIR, *arguments, **options)


@dataclass(frozen=True)
class Mpi:
    name: str
    abi: str  # as in abi_table.h
    launch_options: tuple[str, ...] = ()
    folder: str = ""  # in CONDA_MPIS, unless it is Debian's

    @property
    def has_fortran(self):
        return self.abi != "STANDARD"

    def tool(self, name):
        if not self.folder:
            return tool(name if name.startswith("osh") else f"{name}.{self.name}")
        suffix = "_abi" if self.abi == "STANDARD" and name == "mpicc" else ""
        return tool(str(CONDA_MPIS / self.folder / "bin" / (name + suffix)))

    def flags(self, source):
        """What the compiler's wrapper leaves out."""
        flags = [f"-Wl,-rpath,{CONDA_MPIS / self.folder / 'lib'}"] if self.folder else []
        if self == MPICH_5 and source.suffix == ".F90":
            # Its modules need a newer gfortran than Debian's, and MPICH 4's have the same ABI.
            flags += ["-I" + run("pkg-config", "--variable=includedir", "mpich").stdout.strip()]
        return flags

    def launch(self, ranks):
        return [self.tool("mpiexec"), *self.launch_options, "-n", ranks]


CROWDED = ("--oversubscribe", "--bind-to", "none")
MPICH = Mpi("mpich", "MPICH")
OPEN_MPI = Mpi("openmpi", "OPEN_MPI", CROWDED)
MPICH_5 = Mpi("mpich5", "MPICH", folder="mpich5")
STANDARD_ABI = Mpi("standard", "STANDARD", folder="mpich5")
OPEN_MPI_5 = Mpi("openmpi5", "OPEN_MPI", CROWDED, folder="ompi5")
# The fixture `mpi` goes through the first list, and `any_mpi` through the second.
MPIS = [MPICH, OPEN_MPI]
ALL_MPIS = [*MPIS, MPICH_5, STANDARD_ABI, OPEN_MPI_5]


def build(name, *flags, mpi=None, shmem=False):
    """Compile a file of tests/programs, once for all tests, and return the executable."""
    source = PROGRAMS / name
    plain, wrapper = {".c": ("gcc", "mpicc"), ".F90": ("gfortran", "mpif90")}[source.suffix]
    plain = f"aarch64-linux-gnu-{plain}" if SYSROOT else plain
    compiler = mpi.tool("oshcc" if shmem else wrapper) if mpi else tool(plain)
    command = [compiler, "-O1", "-pthread", "-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", *flags, source]
    command += mpi.flags(source) if mpi else []
    if source.suffix == ".c":
        command += ["-Wall", "-Wextra", "-Werror"]

    inputs = [path.read_bytes() for path in [source, *sorted(PROGRAMS.glob("*.h"))]]
    key = hashlib.sha256(repr([command, inputs]).encode()).hexdigest()[:16]
    program = BUILD / "test-programs" / key / source.stem
    if not program.exists():
        # Another test file may be building the same program.
        draft = program.with_suffix(f".{os.getpid()}")
        program.parent.mkdir(parents=True, exist_ok=True)
        run(*command, "-o", draft, cwd=program.parent)
        draft.rename(program)
    return program


@dataclass
class Record:
    """One record of a dump. Its counters are named without the module's prefix."""

    module: str
    rank: int
    id: int
    name: str
    counters: dict = field(default_factory=dict)

    def __getitem__(self, counter):
        return self.counters[counter]

    def pick(self, *counters):
        return tuple(self[counter] for counter in counters)


def parse_value(text):
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return text


class Dump:
    """What `weir dump` prints for a log. Relative file names start in the log's folder."""

    def __init__(self, log, *options):
        self.log = log
        self.header = {}
        self.records = []
        for line in weir("dump", *options, log).stdout.splitlines():
            if line.startswith("# metadata: "):
                key, _, value = line.removeprefix("# metadata: ").partition(" = ")
                self.header[key] = value
            elif line.startswith("#"):
                key, _, value = line.removeprefix("# ").partition(": ")
                self.header[key] = value
            elif line:
                self.add_counter(*line.split("\t"))

    def add_counter(self, module, rank, record_id, counter, value, name, _mount, _type):
        counter = counter.partition("_")[2]
        # Every record of a module begins with the same counter.
        last = self.records[-1] if self.records else None
        if not last or last.module != module or counter == next(iter(last.counters)):
            self.records.append(Record(module, int(rank), int(record_id), name))
        self.records[-1].counters[counter] = parse_value(value)

    def module(self, module):
        return [record for record in self.records if record.module == module]

    def named(self, module, name):
        return [record for record in self.module(module) if record.name == name]

    def file_records(self, module, path):
        return self.named(module, str(self.log.parent / path))

    def file(self, module, path):
        records = self.file_records(module, path)
        assert len(records) == 1, f"{module} has {len(records)} records of {path}"
        return records[0]


def profile(folder, *command, **options):
    """Run a command under weir in a folder, and return the dump of its log."""
    log = folder / "job.darshan"
    weir("run", "-q", "-o", log, "--", *EMULATOR, *command, cwd=folder, **options)
    return Dump(log)


def in_order(other, first):
    """A prefix for a profiled command that preloads another library before or after Weir."""
    libraries = f"{RUNTIME}:{other}" if first == "weir" else f"{other}:{RUNTIME}"
    return ["env", f"LD_PRELOAD={libraries}"]
