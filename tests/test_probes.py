"""Outside programs whose I/O is known by construction, scored by their own script."""

import shlex
import sys

import pytest

from support import BUILD, WEIR, require, run, shared

pytestmark = pytest.mark.plain_build_only

PROBES = [
    "read-write",
    "pread-pwrite",
    "vectored-io",
    "seek-and-sync",
    "append-offsets",
    "dup-shared-offset",
    "stat-family",
    "stdio-fread-fwrite",
    "stdio-text-lines",
    "stdio-fortified",
    "threads-*",
    "fork-counted-once",
    "ends-by-*",
    "twenty-thousand-files",
    "mpi-posix-shared-file",
    "mpiio-*",
    "fortran-*",
]
# Open MPI 4 has no large-count calls.
CANNOT_RUN = "skip mpiio-large-count [openmpi]"


@pytest.mark.parametrize("pattern", PROBES)
def test_probe(pattern):
    weir = shlex.quote(str(WEIR))
    report = run(
        *(sys.executable, shared("probes/check"), pattern),
        *("--run", f"{weir} run -q -o {{log}} --", "--dump", f"{weir} dump {{log}}"),
        *("--cache", BUILD / "test-probes", "--timeout", 120),
    ).stdout.splitlines()
    skipped = [line for line in report if line.startswith("skip")]
    lacking = [line for line in skipped if not line.startswith(CANNOT_RUN)]
    require(not lacking, f"what these need: {lacking}")
    assert any(line.startswith("ok") for line in report)
