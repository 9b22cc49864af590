"""Builds a log with a trace as docs/log-format.md specifies it, with none of Weir's code."""

import struct
import zlib
from typing import NamedTuple

from darshan_builder import FILE_ID
from trailer_builder import KEYS, TEXT, VARINT, WORD, varint, with_trailer

READ, WRITE, NEITHER = range(3)
FUNCTIONS = {
    "open": "POSIX",
    "pread": "POSIX",
    "pwrite": "POSIX",
    "MPI_File_write": "MPI-IO",
    "H5Dwrite": "HDF5",
    "MPI_Barrier": "MPI",
}


class Call(NamedTuple):
    function: str
    start: int  # in ticks of 100 ns
    end: int
    direction: int = NEITHER
    offset: int = -1
    size: int = -1
    within: str = ""
    object: int = FILE_ID


def encode(kind, value):
    if kind == TEXT:
        return value.encode() + b"\0"
    if kind == WORD:
        return struct.pack("<Q", value % 2**64)
    value = (value + 2**63) % 2**64 - 2**63
    return varint(2 * value if value >= 0 else -2 * value - 1)


def table(name, columns, rows):
    columns = [(each, VARINT) if isinstance(each, str) else each for each in columns]
    values = [b"".join(encode(kind, row[i]) for row in rows) for i, (_, kind) in enumerate(columns)]
    return name, columns, len(rows), values


def differences(calls):
    numbers = {"": -1} | {name: number for number, name in enumerate(FUNCTIONS)}
    habits, last_end = {}, 0
    for call in calls:
        function = numbers.get(call.function, len(FUNCTIONS))
        was, offset, size = habits.get(function, (0, 0, 0))
        habits[function] = call.object, call.offset + call.size * (call.offset >= 0), call.size
        changes = call.object - was, call.offset - offset, call.size - size
        times = call.start - last_end, call.end - call.start
        yield function, numbers[call.within], call.direction, *changes, *times
        last_end = call.end


def traced_log(calls, rank=1, stop=-1, stream=0, darshan=None):
    """One thread's calls: thread 77 of process 0, on node7."""
    layers = sum({1 << zlib.crc32(layer.encode()) % 64 for layer in FUNCTIONS.values()})
    span = 100 * min(call.start for call in calls), 100 * max(call.end for call in calls)
    columns = ["function", "enclosing", "direction", "object", "offset", "size", "gap", "duration"]
    process = [*KEYS, "PROCESS_NUMBER", ("PROCESS_HOST", TEXT)]
    group = ["stream", "start", "end", ("layers", WORD)]
    return with_trailer(
        [
            table("PROCESS", process, [(5, 1, 0, "node7")]),
            table("trace", columns, list(differences(calls))),
            table("trace.group", group, [(stream, *span, layers)]),
            table("trace.stream", ["process", "rank", "thread", "stop"], [(0, rank, 77, stop)]),
            table("trace.function", [("name", TEXT), ("layer", TEXT)], FUNCTIONS.items()),
        ],
        darshan=darshan,
    )


MS = 10_000
STACK = [
    Call("open", 1 * MS, 2 * MS),
    Call("pread", 3 * MS, 4 * MS, READ, 0, 10),
    Call("pwrite", 5 * MS, 6 * MS, WRITE, 100, 30, "MPI_File_write"),
    Call("pwrite", 7 * MS, 8 * MS, WRITE, 130, 20, "MPI_File_write"),
    Call("MPI_File_write", 5 * MS, 8 * MS, WRITE, 100, 50, "H5Dwrite"),
    Call("H5Dwrite", 5 * MS, 8 * MS, WRITE, -1, 50),
    Call("MPI_Barrier", 8 * MS, 9 * MS, object=0),
]
