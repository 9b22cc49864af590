"""Makes logs of very many ranks or files, whose reports must aggregate."""

import random
import struct
import zlib
from pathlib import Path

from darshan_builder import Log
from trace_builder import table
from trailer_builder import ANNOUNCING, DOUBLE, KEYS, TEXT, with_trailer

STDIO = struct.Struct("<Qq14q15d")
LETTERS = str.maketrans("0123456789", "ghijklmnop")
BINS = 16


def packed(pieces):
    stream = zlib.compressobj(1)
    return b"".join(map(stream.compress, pieces)) + stream.flush()


def names(paths):
    return packed(struct.pack("<Q", id) + path.encode() + b"\0" for id, path in paths)


def written(record_id, rank, seconds):
    """One open, and one write of 100 bytes."""
    counts = [1, 0, 0, 1, 0, 0, 100, *[0] * 7]
    return STDIO.pack(record_id, rank, *counts, 0, seconds, 0, 1, 2, 1, 0, 1, 2, 2, *[0] * 5)


def many_files(path, count):
    """Nine in ten are one series. The others share no pattern, and lie ten to a folder."""

    def name(n):
        if n % 10:
            return f"/data/run/out.{n:07}.h5"
        return f"/data/{n // 100}/{n}.txt".translate(LETTERS)

    stored = {
        "names": names((n + 1, name(n)) for n in range(count)),
        "STDIO": packed(written(n + 1, n % 4, (count - n) * 1e-11) for n in range(count)),
    }
    Path(path).write_bytes(Log(modules={"STDIO": (2, [])}).build(**stored))


def many_ranks(path, ranks):
    """Each writes its own file, fills a heat map, and sends to two scattered peers."""
    chance = random.Random(1)
    heat = struct.Struct(f"<Qqdq16x{2 * BINS}q")
    files = [(rank + 2, f"/data/out.{rank}") for rank in range(ranks)]
    stored = {
        "names": names([(1, "heatmap:STDIO"), (2**40, "MPI_Send"), *files]),
        "STDIO": packed(written(rank + 2, rank, 0.5) for rank in range(ranks)),
        "HEATMAP": packed(
            heat.pack(1, rank, 9 / BINS, BINS, *range(1 + rank % 999, 1 + rank % 999 + 2 * BINS))
            for rank in range(ranks)
        ),
    }
    log = Log(modules={"STDIO": (2, []), "HEATMAP": (1, [])}, release=ANNOUNCING, ranks=ranks)
    pairs = [(n + 1, n // 2, n // 2, chance.randrange(ranks), 1, 8) for n in range(2 * ranks)]
    peers = table("PEER", [*KEYS, "PEER_FROM", "PEER_TO", "PEER_MESSAGES", "PEER_BYTES"], pairs)
    name, columns, rows, values = table(
        "MPI", [*KEYS, "MPI_CALLS"], [(2**40, rank, 2) for rank in range(ranks)]
    )
    times = struct.pack(f"<{ranks}d", *(1 + rank / ranks for rank in range(ranks)))
    calls = name, [*columns, ("MPI_F_TIME", DOUBLE)], rows, [*values, times]
    Path(path).write_bytes(with_trailer([peers, calls], darshan=log.build(**stored)))


def many_subarrays(path, ranks):
    """Each uses one subarray, of its own element of an array."""
    texts = [(f"TYPE_{name}", TEXT) for name in ("COMBINER", "ARGUMENTS", "PLACE", "CHILDREN")]
    shape = f"ndims=1 sizes=[{ranks}] subsizes=[1] order=c"
    rows = [(n + 1, n, 7, 7, 1, 8, "subarray", shape, f"starts=[{n}]", "") for n in range(ranks)]
    types = table(
        "TYPE", [*KEYS, "TYPE_KEY", "TYPE_FAMILY", "TYPE_USES", "TYPE_SIZE", *texts], rows
    )
    Path(path).write_bytes(with_trailer([types], ranks=ranks))
