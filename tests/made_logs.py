"""Makes small Darshan logs whose content a test chooses, and takes logs apart."""

import struct
import subprocess
import zlib
from pathlib import Path

from support import MPICH, build, profile, tool

POSIX, TRACE, HEATMAP = 1, 10, 15
HEADER = 1328
START = 1_700_000_000


def posix(record_id, rank, written, *, opened=0.5, seconds=1.0, renamed_from=0, spread=None):
    """`spread` is the fastest and slowest rank, their times, and the variance of time."""
    counts, times = [0] * 69, [0.0] * 17
    counts[0], counts[4], counts[12], counts[15] = 1, 1, renamed_from, written
    times[0], times[9] = opened, seconds
    if spread:
        counts[65], counts[67], times[13], times[14], times[15] = spread
    return POSIX, struct.pack("<Qq69q17d", record_id, rank, *counts, *times)


def heat(rank, width, written):
    bins = [*written, *[0] * len(written)]
    return HEATMAP, struct.pack(f"<Qqdq16x{len(bins)}q", 99, rank, width, len(written), *bins)


def trace(record_id, rank, start, end):
    return TRACE, struct.pack("<Qq8x64s4q2d", record_id, rank, b"node7", 1, 0, 0, 10, start, end)


def make_log(path, *records, names=None, ranks=1, start=0, seconds=10, job_id=7, partial=0):
    """With no `seconds` it is the leftover log of a killed process, which has no end."""
    names = {1: "/data/a", 2: "/data/b", 99: "heatmap:POSIX"} | (names or {})
    end = START + start + seconds if seconds else 0
    job = struct.pack("<7q1024s", 1000, START + start, 0, end, 0, ranks, job_id, b"lib_ver=3.5.0\n")
    job += b"./app\next4\t/data\0"
    table = b"".join(struct.pack("<Q", id) + name.encode() + b"\0" for id, name in names.items())
    body, extents = job, []
    for part in [table, *(b"".join(raw for at, raw in records if at == s) for s in range(64))]:
        extents += [HEADER + len(body) if part else 0, len(part)]
        body += part
    versions = [4 if slot == POSIX else 1 for slot in range(64)]
    header = struct.pack("<8sqB7xQ130Q64I", b"3.41", 6567223, 2, partial, *extents, *versions)
    Path(path).write_bytes(header + body)
    return Path(path)


def inflated(stored):
    raw = b""
    while stored:
        stream = zlib.decompressobj()
        raw += stream.decompress(stored)
        stored = stream.unused_data
    return raw


def region(path, slot):
    stored = Path(path).read_bytes()
    offset, length = struct.unpack_from("<2Q", stored, 48 + 16 * slot)
    return inflated(stored[offset:][:length])


def unpacked(path):
    """All that a log of Weir's holds, decompressed."""
    stored = Path(path).read_bytes()
    has_trailer = stored.endswith(b"WEIRTAIL")
    length = struct.unpack("<Q", stored[-48:-40])[0] if has_trailer else len(stored)
    raw = stored[:HEADER] + inflated(stored[HEADER:length])
    if has_trailer:
        raw += subprocess.check_output([tool("zstd"), "-dc"], input=stored[length:-48])
    return raw


def heat_of(record):
    return [value for name, value in record.counters.items() if name.startswith("WRITE_BIN")]


def events(path):
    """The rank, start and end of each record that `trace` made."""
    return list(struct.iter_unpack("<8xq104x2d", region(path, TRACE)))


def ring_job(folder):
    folder.mkdir()
    return profile(folder, *MPICH.launch(2), build("split_ring.c", "-g", mpi=MPICH))


def lineage(dump, rank):
    """The origins of a rank's communicators, by following parents from its ring to the world."""
    comms = {each.id: each for each in dump.module("COMM") if each.rank == rank}
    (comm,) = (each for each in comms.values() if each["MESSAGES"])
    origins = []
    while comm["PARENT"]:
        origins.append(comm["ORIGIN"])
        comm = comms[comm["PARENT"] % 2**64]
    return [*origins, comm.name]
