"""Layouts on Lustre. There is no Lustre to test on, so strace gives the answers that it would,
built from the structures of Lustre's lustre_user.h."""

import json
import struct

import pytest

from support import MIB, Dump, profile, tool, weir

EOF = 2**64 - 1
INSTANTIATED = 0x10


def plain(targets, size=MIB, pattern=1, pool=None, count=None):
    magic = 0x0BD10BD0 if pool is None else 0x0BD30BD0
    head = struct.pack("<II16xIHH", magic, pattern, size, count or len(targets), 0)
    name = b"" if pool is None else pool.encode().ljust(16, b"\0")
    return head + name + b"".join(struct.pack("<20xI", target) for target in targets)


def composite(*components):
    """Each component is (id, flags, start, end, plain layout)."""
    offset, entries = 32 + 48 * len(components), b""
    for *fields, layout in components:
        entries += struct.pack("<IIQQII16x", *fields, offset, len(layout))
        offset += len(layout)
    head = struct.pack("<IIIHH16x", 0x0BD60BD0, offset, 1, 0, len(components))
    return head + entries + b"".join(each[-1] for each in components)


def log_with(folder, attribute):
    injections = [
        "fstatfs:poke_exit=@arg2=" + struct.pack("<q", 0x0BD00BD0).hex(),
        f"fgetxattr:retval={len(attribute)}:poke_exit=@arg3={attribute.hex()}",
    ]
    strace = [tool("strace"), "-o", "/dev/null", *(f"--inject={each}" for each in injections)]
    return profile(folder, *strace, "dd", "if=/dev/zero", "of=data", "count=1", "status=none")


def stripes(job):
    rows = json.loads(weir("show", "files", "--json", job.log).stdout)["rows"]
    (row,) = [each for each in rows if each["name"].endswith("/data")]
    return row.get("stripes")


def test_a_plain_layout(tmp_path):
    job = log_with(tmp_path, plain([7, 3, 260], size=4 * MIB, pool="flash"))
    assert stripes(job) == [
        {"start": 0, "end": None, "stripe_size": 4 * MIB, "targets": [7, 3, 260]}
    ]
    assert job.file("LUSTRE", "data")["COMP1_POOL_NAME"] == "flash"


def test_a_progressive_layout_has_the_components_that_the_file_reached(tmp_path):
    layout = composite(
        (1, INSTANTIATED, 0, MIB, plain([], pattern=0x100)),
        (0x20002, INSTANTIATED, MIB, 64 * MIB, plain([5, 5], pattern=0x201)),
        (3, 0, 64 * MIB, EOF, plain([], count=0xFFFF)),
    )
    job = log_with(tmp_path, layout)
    assert [(each["end"], each["targets"]) for each in stripes(job)] == [
        (MIB, []),
        (64 * MIB, [5, 5]),
    ]
    record = job.file("LUSTRE", "data")
    assert record.pick("COMP1_STRIPE_PATTERN", "COMP2_STRIPE_PATTERN") == (
        "mdt",
        "raid0,overstriped",
    )
    assert record.pick("COMP2_FLAGS", "COMP2_MIRROR_ID", "NUM_STRIPES") == ("init", 2, 2)


@pytest.mark.parametrize(
    "attribute",
    [plain([1, 2])[:-1], composite((1, INSTANTIATED, 0, EOF, plain([1])))[:90], b"foreign layout"],
    ids=["cut", "cut-component", "foreign"],
)
def test_what_cannot_be_decoded_gives_no_record(tmp_path, attribute):
    job = log_with(tmp_path, attribute)
    assert not Dump(job.log).module("LUSTRE")
    assert job.file("POSIX", "data").pick("BYTES_WRITTEN", "FILE_ALIGNMENT") == (512, MIB)
