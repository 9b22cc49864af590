"""Outside programs whose I/O is known by construction, scored by their own script."""

import shlex
import sys

import pytest

from support import BUILD, REPO, WEIR, require, run, shared

pytestmark = pytest.mark.plain_build_only

# Open MPI 4 has no large-count calls, MPICH has no OpenSHMEM, and Debian's mpi4py and PnetCDF are
# Open MPI's.
CANNOT_RUN = (
    "skip mpiio-large-count [openmpi]",
    "skip shmem-put-and-get [mpich]",
    "skip mpi4py-file-io [mpich]",
    "skip pnetcdf-variable [mpich]",
    "skip h5py-dataset [mpich]",
)

PROBES = sorted(
    path.stem
    for path in REPO.parent.glob("shared/probes/cases/*")
    if path.is_file() and path.suffix != ".h"
)


# Without the folder there is one test, which `shared` skips.
@pytest.mark.parametrize("name", PROBES or ["absent"])
def test_probe(name):
    weir = shlex.quote(str(WEIR))
    report = run(
        *(sys.executable, shared("probes/check"), name),
        *("--run", f"{weir} run -q -o {{log}} --", "--dump", f"{weir} dump {{log}}"),
        *("--cache", BUILD / "test-probes", "--timeout", 120),
    ).stdout.splitlines()
    skipped = [line for line in report if line.startswith("skip")]
    lacking = [line for line in skipped if not line.startswith(CANNOT_RUN)]
    require(not lacking, f"what these need: {lacking}")
    assert any(line.startswith("ok") for line in report)
