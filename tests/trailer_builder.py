"""Builds a trailer as docs/log-format.md specifies it, with none of Weir's code."""

import struct
import zlib

from darshan_builder import Log

VARINT, WORD, DOUBLE, TEXT = 1, 2, 3, 4
ANNOUNCING = "3.5.0\nweir_trailer=1"
KEYS = [("id", WORD), ("rank", VARINT)]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def part(content):
    return varint(len(content)) + content


def frame(raw):
    """A zstd frame whose blocks are stored, or are runs of one byte."""
    blocks, size = [], 128 << 10
    # Lengths come first, so a short first block leaves the rest to be runs.
    starts = [0, *range(16, len(raw), size)]
    for start, end in zip(starts, [*starts[1:], len(raw)]):
        block = raw[start:end]
        is_run = len(block) > 1 and block == block[:1] * len(block)
        header = (end == len(raw)) | is_run << 1 | len(block) << 3
        blocks.append(header.to_bytes(3, "little") + (block[:1] if is_run else block))
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(blocks)


def with_trailer(tables, spare=b"", version=1, ranks=4, darshan=None):
    """A log with tables of (name, columns, rows, each column's bytes). `spare` ends each entry."""
    darshan = darshan or Log(release=ANNOUNCING, ranks=ranks).build()
    body = index = b""
    for name, columns, rows, values in tables:
        raw = b"".join(map(part, values))
        stored = frame(raw)
        group = b"".join(map(varint, [len(body), len(stored), len(raw), zlib.crc32(stored), rows]))
        listed = b"".join(part(f"{key}\0".encode() + varint(kind) + spare) for key, kind in columns)
        index += part(f"{name}\0".encode() + part(listed) + part(part(group + spare)) + spare)
        body += stored
    stored = frame(index)
    sizes = len(darshan), len(body), len(stored), len(index)
    footer = struct.pack("<2Q5I", *sizes, zlib.crc32(stored), zlib.crc32(darshan), version)
    return darshan + body + stored + footer + struct.pack("<I", zlib.crc32(footer)) + b"WEIRTAIL"
