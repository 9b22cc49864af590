"""The rows and constants of netCDF and PnetCDF agree with the real headers."""

import re
from pathlib import Path

import pytest

from support import OPEN_MPI, REPO, run
from test_mpi_tables import CALLS, agrees, prototypes

pytestmark = pytest.mark.plain_build_only

# What a header may call the parameter of each role.
NAMES = {
    "id": "ncid|parent_ncid|grpid|ncid_out",
    "varid": "varid",
    "varids": "varids",
    "dimension": "dimid",
    "length": "lenp",
    "path": "path",
    "new_id": "ncidp|varidp",
    "count": "countp?|counts",
    "counts": "counts",
    "stride": "stridep?",
    "strides": "strides",
    "number": "num|count",
    "items": "bufcount",
    "item_type": "buftype",
    "file_type": "filetype",
    "request": "req|reqid",
    "requests": "reqs|array_of_requests",
}


def header_paths(family):
    if family == "PNETCDF":
        return ["pnetcdf.h"]
    folder = run("pkg-config", "--variable=libdir", "netcdf").stdout.strip()
    return [f"{folder}/netcdf/mpi/include/netcdf{part}.h" for part in ("", "_mem", "_par")]


@pytest.mark.parametrize(("family", "accesses"), [("NETCDF", 150), ("PNETCDF", 810)])
def test_rows(family, accesses):
    declared = prototypes(OPEN_MPI.tool("mpicc"), *header_paths(family))
    rows = {name: call for name, call in CALLS.items() if call.family == family}
    pattern = r"nc(mpi)?_[ibm]?(put|get)_var(?!_chunk)\w*"
    needed = {name for name in declared if re.fullmatch(pattern, name)}
    assert len(needed) == accesses
    assert sorted(needed - set(rows)) == sorted(set(rows) - set(declared)) == []
    for name, call in rows.items():
        result, parameters = declared[name]
        assert agrees(call, result, parameters), name
        for ours, theirs in zip(call.parameters, parameters):
            assert ours.role == "_" or re.search(rf"\b({NAMES[ours.role]})\b", theirs), name


def test_constants():
    source = (REPO / "src/layers/netcdf/objects.h").read_text()
    constants = dict(re.findall(r"WEIR_(NC_\w+) = (-?\d+)", source))
    checked = set()
    for header in ("netcdf.h", "pnetcdf.h"):
        Path("all.c").write_text(f"#include <{header}>\n")
        macros = run(OPEN_MPI.tool("mpicc"), "-E", "-dM", "all.c").stdout
        for name, value in re.findall(r"(?m)^#define (\w+) \(?(-?\d+)\)?$", macros):
            if name in constants:
                assert value == constants[name], name
                checked.add(name)
    assert checked == set(constants)
