"""Logs whose every counter a test chooses, live runs of the examples, and their findings."""

import functools
import itertools
import json
import re
import struct
import zlib
from pathlib import Path

from support import REPO, build, weir

EXAMPLES = REPO / "examples" / "findings"
BOUNDS = ["0", "100", "1K", "10K", "100K", "1M", "4M", "10M", "100M", "1G", "PLUS"]
SIZES = [f"{low}_{high}" for low, high in itertools.pairwise(BOUNDS)]
EDGES = [100, 2**10, 10 * 2**10, 100 * 2**10, 2**20, 4 * 2**20, 10 * 2**20, 100 * 2**20, 2**30]
# The slot and version of each module.
MODULES = {"POSIX": (1, 4), "MPI-IO": (2, 3), "LUSTRE": (8, 2), "STDIO": (9, 2)}


@functools.cache
def counters_of(module):
    """The names of a module's counters in stored order, from the dump of a blank record."""
    integers, reals = {"POSIX": (69, 17), "MPI-IO": (51, 17), "STDIO": (14, 15)}[module]
    log = write_log("blank.darshan", (module, "/blank", 0, bytes(8 * (integers + reals))))
    lines = weir("dump", log).stdout.splitlines()
    log.unlink()
    return [line.split("\t")[3].partition("_")[2] for line in lines if line.startswith(module)]


def record(module, name, rank=0, **counters):
    """Counters are named without their prefix, and the others are 0."""
    names = counters_of(module)
    assert set(counters) <= set(names), set(counters) - set(names)
    packed = [struct.pack("<d" if n.startswith("F_") else "<q", counters.get(n, 0)) for n in names]
    return module, name, rank, b"".join(packed)


def size_class(size):
    return SIZES[sum(size > edge for edge in EDGES)]


def accesses(way, count, size, seconds):
    """POSIX's counters for a file that is opened, and read or written from start to end."""
    done = {"READ": "READ", "WRITE": "WRITTEN"}[way]
    return {
        "OPENS": 1,
        f"{way}S": count,
        f"SEQ_{way}S": count - 1,
        f"CONSEC_{way}S": count - 1,
        f"BYTES_{done}": count * size,
        f"MAX_BYTE_{done}": count * size - 1,
        f"SIZE_{way}_{size_class(size)}": count,
        f"F_{way}_TIME": seconds,
        "ACCESS1_ACCESS": size,
        "ACCESS1_COUNT": count,
        "FILE_ALIGNMENT": 4096,
    }


def write_log(path, *records, ranks=1, seconds=100, file_system="ext4", release="3.5.0"):
    """A Darshan log of (module, name, rank, the bytes after the id and rank)."""
    ids = {name: zlib.crc32(name.encode()) << 20 | n for n, (_, name, _, _) in enumerate(records)}
    start = 1_700_000_000
    job = struct.pack(
        "<7q1024s", 1000, start, 0, start + seconds, 0, ranks, 7, f"lib_ver={release}\n".encode()
    )
    body = job + f"./app\n{file_system}\t/\0".encode()
    regions, versions = [[] for _ in range(64)], [0] * 64
    for module, name, rank, raw in records:
        slot, versions[MODULES[module][0]] = MODULES[module]
        regions[slot].append(struct.pack("<Qq", ids[name], rank) + raw)
    names = [struct.pack("<Q", number) + name.encode() + b"\0" for name, number in ids.items()]
    extents = []
    for part in map(b"".join, [names, *regions]):
        extents += [1328 + len(body) if part else 0, len(part)]
        body += part
    header = struct.pack("<8sqB7xQ130Q64I", b"3.41", 6567223, 2, 0, *extents, *versions)
    Path(path).write_bytes(header + body)
    return Path(path)


def findings(log, kind=None):
    found = json.loads(weir("summary", "--json", log).stdout)["findings"]
    return [each for each in found if kind in (None, each["kind"])]


def findings_of(*records, kind=None, **job):
    return findings(write_log("built.darshan", *records, **job), kind)


def findings_in_run(*command, kind=None):
    weir("run", "-q", "--force", "-o", "live.darshan", "--", *command)
    return findings("live.darshan", kind)


def example(kind, *flags, mpi=None, ranks=None):
    """The command that runs an example, by default on as many ranks as its line `Run:` says."""
    source = EXAMPLES / f"{kind}.c"
    stated = re.search(r"Run: .*-n (\d+)", source.read_text())
    return [*(mpi.launch(ranks or stated[1]) if stated else []), build(source, *flags, mpi=mpi)]
