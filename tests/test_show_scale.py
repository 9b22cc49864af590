"""The topics on MPI cope with 100,000 ranks, and with members whose records are missing."""

import struct
from pathlib import Path

import pytest

from mpi_jobs import LOG, rows
from trailer_builder import KEYS, VARINT, varint, with_trailer

RANKS = 100_000


def write_log(module, counters, records):
    """Each record is an id, a rank and its counters."""
    ids, *numbers = zip(*records)
    columns = [*KEYS, *((f"{module}_{name}", VARINT) for name in counters)]
    values = [struct.pack(f"<{len(ids)}Q", *ids)]
    values += [b"".join(varint(2 * n) for n in column) for column in numbers]
    Path(LOG).write_bytes(with_trailer([(module, columns, len(ids), values)], ranks=RANKS))


def test_calls():
    write_log("MPI", ["CALLS"], [(7, rank, 1 + rank % 3) for rank in range(RANKS)])
    [row] = rows("calls")
    assert row["calls_by_rank"] == [1 + rank % 3 for rank in range(RANKS)]
    assert (row["calls"], row["seconds"]) == (sum(row["calls_by_rank"]), None)


def test_peers():
    ring = [(1 + rank, rank, rank, (rank + 1) % RANKS, 2, rank) for rank in range(RANKS)]
    write_log("PEER", ["FROM", "TO", "MESSAGES", "BYTES"], ring)
    assert [row["from"] for row in rows("peers")] == list(reversed(range(RANKS)))


@pytest.mark.parametrize(
    ("size", "places", "members"),
    [
        (RANKS, {rank: RANKS - 1 - rank for rank in range(RANKS)}, "99999-0"),
        (7, {7: 0, 5: 1, 3: 2, 1: 3, 20: 4, 30: 5, 31: 6}, "7-1:2,20,30-31"),
        (2**40, {4: 1, 5: 2, 6: 9}, "?,4-5,?,6,?"),
        (2, {0: 0, 1: 1, 2: 1}, "several among 0-2"),
    ],
    ids=["reversed", "strides", "gaps", "mixed"],
)
def test_members(size, places, members):
    write_log("COMM", ["SIZE", "RANK"], [(7, rank, size, place) for rank, place in places.items()])
    assert [row["members"] for row in rows("comms")] == [members]
