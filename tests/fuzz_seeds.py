"""Makes the fuzzers' first inputs from the spools and log of a small job, and from built logs of
the versions and modules that Weir does not write."""

import struct
from pathlib import Path

from darshan_builder import EDITIONS, VERSION_2, Log, every_module, log_2, numbered, record_2
from made_logs import inflated
from support import REPO, weir
from trace_builder import STACK, traced_log

# The last command copies the spools, of its ancestors too, while they still run.
JOB = r"""
echo one > a; cat a a > 'b
c'; sort a | tee -a d >&2; dd if=a of=e bs=1 count=3; (exec /absent); sh -c 'kill -9 $$'
echo "$WEIR_JOB:$$" > job; cp -r "${WEIR_JOB##*:}" spools
"""
CHUNK = struct.Struct("<8x8s16xQQ")


def trimmed(spool):
    """The spool without the unused end of each chunk, where mutations would be wasted."""
    chunks = []
    while len(spool) >= CHUNK.size and CHUNK.unpack_from(spool)[0] == b"weirspl1":
        _, size, used = CHUNK.unpack_from(spool)
        kept = -(-used // 64) * 64
        chunks.append(spool[:32] + struct.pack("<Q", kept) + spool[40:kept])
        spool = spool[size:]
    return b"".join(chunks)


def uncompressed(log):
    """The Darshan part of Weir's log, with raw regions that mutations can reach."""
    extents = list(struct.iter_unpack("<QQ", log[32:1072]))
    body, places = inflated(log[1328 : extents[0][0]]), b""
    for offset, length in extents:
        raw = inflated(log[offset : offset + length])
        places += struct.pack("<QQ", 1328 + len(body) if raw else 0, len(raw))
        body += raw
    header = log[:16] + b"\2" + log[17:32] + places + log[1072:1328]
    return header + body.replace(b"weir_trailer=", b"weir_without=")


def darshan_3():
    for version in EDITIONS:
        for index, module in enumerate(every_module(version).items()):
            yield Log(version, dict([module]), "<>"[index % 2], "none").build()
    for compression in ("zlib", "bzip2", "none"):
        yield Log("3.41", every_module("3.41"), compression=compression).build()


def darshan_2():
    records = [record_2(numbered(VERSION_2), rank=-1), record_2({"POSIX_OPENS": 1}, 0)]
    for minor in range(7):
        yield log_2(f"2.0{minor}", records, "<>"[minor % 2], "none")
    for compression in ("gzip", "bzip2"):
        yield log_2("2.06", records, compression=compression, metadata="prev_ver=2.02\n")


def make(folder: Path):
    """Return the seeds of each fuzzer."""
    weir("run", "-q", "-o", "job.darshan", "--", "sh", "-c", JOB, cwd=folder)
    _, origin, rate, *_, pid = (folder / "job").read_text().split(":")
    job = struct.pack("<QQiHBB", int(origin), int(rate), int(pid), 0, 1, 0)
    spools = [trimmed(path.read_bytes()) for path in sorted((folder / "spools").iterdir())]
    spools = [spool for spool in spools if spool]
    logs = [folder / "job.darshan", *sorted((REPO / "tests" / "fixtures").glob("*.darshan"))]
    logs = [path.read_bytes() for path in logs]
    families = [[spool] for spool in spools] + [[spools[0], spool] for spool in spools[1:]]
    return {
        "darshan3": [*map(uncompressed, logs), *darshan_3()],
        "darshan2": list(darshan_2()),
        "trailer": [*logs, traced_log(STACK)],
        "spool": [job + b"NEXT SPOOL".join(family) for family in families],
    }
