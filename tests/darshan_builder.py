"""Builds Darshan logs of every version, byte by byte, with none of Weir's code or tables."""

import bz2
import gzip
import re
import struct
import zlib
from dataclasses import dataclass, field

MAGIC, START, FILE_ID, PATH = 6567223, 1_400_000_000, 77, "/data/run/output.0001.h5"
PACKERS = {
    "zlib": zlib.compress,
    "bzip2": bz2.compress,
    "none": bytes,
    "gzip": lambda raw: gzip.compress(raw, mtime=0),
}


def names(text):
    """Split words, and expand their braces as a shell does."""
    result = []
    for word in text.split():
        if found := re.search(r"\{([^{}]*)\}", word):
            head, tail = word[: found.start()], word[found.end() :]
            result += names(" ".join(head + each + tail for each in found[1].split(",")))
        else:
            result.append(word)
    return result


SLOTS = names(
    "NULL POSIX MPI-IO H5{F,D} PNETCDF_{FILE,VAR} BG/Q LUSTRE STDIO DXT_{POSIX,MPIIO} MDHIM"
    " APXC APMPI HEATMAP DFS DAOS"
)
# The modules of 3.41 that had no slot yet, and a release that wrote the version.
EDITIONS = {
    "3.00": (["H5D", "PNETCDF_VAR"], "3.0.1"),
    "3.10": (["H5D", "PNETCDF_VAR"], "3.1.0"),
    "3.20": (["PNETCDF_VAR"], "3.2.0"),
    "3.21": (["PNETCDF_VAR"], "3.4.0"),
    "3.41": ([], "3.4.6"),
}

SIZES = "{0_100,100_1K,1K_10K,10K_100K,100K_1M,1M_4M,4M_10M,10M_100M,100M_1G,1G_PLUS}"
PATTERNS = (
    "MODE BYTES_{READ,WRITTEN} MAX_BYTE_{READ,WRITTEN} {CONSEC,SEQ}_{READS,WRITES} RW_SWITCHES"
    " {MEM,FILE}_{NOT_ALIGNED,ALIGNMENT} MAX_{READ,WRITE}_TIME_SIZE SIZE_{READ,WRITE}_" + SIZES
)
COMMON = "STRIDE{1,2,3,4}_STRIDE STRIDE{1,2,3,4}_COUNT ACCESS{1,2,3,4}_ACCESS ACCESS{1,2,3,4}_COUNT"
RANKS = "{FASTEST,SLOWEST}_{RANK,RANK_BYTES}"
SPREAD = "F_MAX_{READ,WRITE}_TIME F_{FASTEST,SLOWEST}_RANK_TIME F_VARIANCE_RANK_{TIME,BYTES}"
VERSION_2 = names(
    "{INDEP,COLL}_OPENS {INDEP,COLL,SPLIT,NB}_{READS,WRITES} SYNCS"
    " POSIX_{READS,WRITES,OPENS,SEEKS,STATS,MMAPS,FREADS,FWRITES,FOPENS,FSEEKS,FSYNCS,FDSYNCS}"
    " {INDEP,COLL}_NC_OPENS HDF5_OPENS COMBINER_{NAMED,DUP,CONTIGUOUS,VECTOR,HVECTOR_INTEGER}"
    " COMBINER_{HVECTOR,INDEXED,HINDEXED_INTEGER,HINDEXED,INDEXED_BLOCK,STRUCT_INTEGER,STRUCT}"
    " COMBINER_{SUBARRAY,DARRAY,F90_REAL,F90_COMPLEX,F90_INTEGER,RESIZED} HINTS VIEWS"
    f" {PATTERNS} SIZE_{{READ,WRITE}}_AGG_{SIZES} EXTENT_{{READ,WRITE}}_{SIZES}"
    f" {COMMON} DEVICE SIZE_AT_OPEN {RANKS}"
    " F_{OPEN,READ_START,WRITE_START,CLOSE,READ_END,WRITE_END}_TIMESTAMP"
    " F_POSIX_{READ,WRITE,META}_TIME F_MPI_{META,READ,WRITE}_TIME " + SPREAD
)


def numbered(counters):
    """A different value for each counter, so that none can pass for its neighbour."""
    return {
        name: index + 0.5 if name.startswith("F_") else 100 + index
        for index, name in enumerate(counters)
    }


def words(order, values):
    """Eight bytes for each number. Bytes go as they are."""
    return b"".join(
        value
        if isinstance(value, bytes)
        else struct.pack(order + ("d" if isinstance(value, float) else "q"), value)
        for value in values
    )


def text(content, size):
    return content.encode().ljust(size, b"\0")


@dataclass
class Log:
    """A Darshan 3 log. A module, named or a slot's number, maps to its version and records."""

    version: str = "3.41"
    modules: dict = field(default_factory=dict)
    order: str = "<"
    compression: str = "zlib"
    partial: tuple = ()
    release: str = ""
    ranks: int = 4

    def slot(self, module):
        slots = [name for name in SLOTS if name not in EDITIONS[self.version][0]]
        return module if isinstance(module, int) else slots.index(module)

    def job(self):
        times = [START, 5, START + 9, 5] if self.version == "3.41" else [START, START + 9]
        metadata = text(f"lib_ver={self.release or EDITIONS[self.version][1]}\n", 1024)
        return words(self.order, [1000, *times, self.ranks, 42, metadata, b"app -v\nxfs\t/data"])

    def name(self, record_id=FILE_ID, name=PATH):
        if self.version == "3.00":
            return struct.pack(self.order + "qI", record_id, len(name)) + name.encode()
        return words(self.order, [record_id, name.encode(), b"\0"])

    def regions(self):
        """The stored bytes of each region. Each record is a stream, as if from its own rank."""
        pack = PACKERS[self.compression]
        regions = {"job": pack(self.job()), "names": pack(self.name()) * 2}
        for module in sorted(self.modules, key=self.slot):
            records = self.modules[module][1]
            regions[module] = b"".join(pack(words(self.order, record)) for record in records)
        return regions

    def build(self, **stored):
        """Return the file, with the stored bytes of any regions replaced."""
        regions = self.regions() | stored
        count, offset, mask = (64, 1328, "7xQ") if self.version == "3.41" else (16, 360, "3xI")
        extents, versions = [0] * (2 + 2 * count), [0] * count
        for name, region in regions.items():
            if name in self.modules:
                versions[self.slot(name)] = self.modules[name][0]
            if name != "job":
                place = 0 if name == "names" else 2 + 2 * self.slot(name)
                extents[place : place + 2] = offset, len(region)
            offset += len(region)
        header = struct.pack(
            f"{self.order}8sqB{mask}{len(extents)}Q{count}I",
            self.version.encode(),
            MAGIC,
            list(PACKERS).index(self.compression),
            sum(1 << self.slot(module) for module in self.partial),
            *extents,
            *versions,
        )
        return header + b"".join(regions.values())


def record_2(counters, record_id=FILE_ID, rank=0):
    zeros = {name: 0.0 if name.startswith("F_") else 0 for name in VERSION_2}
    return [record_id, rank, text(PATH[-15:], 16), *(zeros | counters).values()]


def log_2(version, records, order="<", compression="gzip", metadata=""):
    """A Darshan 2.x log. As in Darshan's own, the job shares a stream with the first record."""
    size, room = (4096, 1024) if version >= "2.04" else (1024, 64 * (version > "2.00"))
    job = words(order, [text(version, 8), MAGIC, 1000, START, START + 9, 4, 42])
    job += text(metadata, room) + b"app -v\n-5\tnfs\t/home\n7\text3\t/old\n7\txfs\t/data"
    streams = [words(order, record) for record in records] or [b""]
    streams[0] = job.ljust(size, b"\0") + streams[0]
    return b"".join(map(PACKERS[compression], streams))


def plain(integers, reals, rank=0):
    return [FILE_ID, rank, *range(1, integers + 1), *(index / 4 for index in range(reals))]


def trace(writes, reads):
    head = [FILE_ID, 1, 0, text("node7", 64), len(writes), len(reads)]
    return head + [word for event in writes + reads for word in event]


def heat(rank, writes, reads, width=0.1):
    return [FILE_ID, rank, width, len(writes), 0xDEAD, 0xBEEF, *writes, *reads]


def stripes(components, targets):
    """A LUSTRE record of version 2. A component is its stripe size, stripe count and pool."""
    record = [FILE_ID, 0, len(components), len(targets)]
    for index, (size, count, pool) in enumerate(components):
        record += [size, count, 0, 16, index << 20, -1, 0, text(pool, 16)]
    return record + targets


def every_module(version):
    """Records of each module that the first release of a file version had, in its layouts."""
    events = [[0, 10, 0.5, 1.0], [10, 20, 1.5, 2.0]]
    modules = {"POSIX": (1, 68, 15), "MPI-IO": (1, 51, 15), "H5F": (1, 1, 2), "BG/Q": (1, 12, 1)}
    modules["PNETCDF_FILE"] = (1, 2, 2)
    others = {}
    if version >= "3.10":
        modules |= {"POSIX": (3, 64, 17), "STDIO": (1, 13, 15), "BG/Q": (2, 11, 1)}
        others["LUSTRE"] = (1, [[FILE_ID, 0, 9, 1, 0, 4096, 2, 5, 6]])
    if version >= "3.20":
        modules |= {"POSIX": (4, 69, 17), "MPI-IO": (3, 51, 17), "STDIO": (2, 14, 15)}
        modules |= {"H5F": (3, 3, 5), "H5D": (1, 94, 17), "PNETCDF_FILE": (2, 2, 4)}
        others["DXT_POSIX"] = (1, [trace(events, events)] * 2)
        others["DXT_MPIIO"] = (2, [trace(events, [])])
        others["MDHIM"] = (1, [[FILE_ID, 0, 1, 2, 3, 4, 2, 0.5, 1.5, 2.5, 3.5, 8, 9]])
    if version >= "3.21":
        modules["H5D"] = (2, 95, 17)
        others["HEATMAP"] = (1, [heat(0, [1, 2], [3, 4]), heat(1, [5, 6], [7, 8])])
        others["APMPI"] = (1, [[1, -1, 0x41504D5049, 0, 0.5, 0.5], [*plain(396, 240), bytes(128)]])
        others["APXC"] = (1, [[2, -1, 0x4155544F50455246, 1, 2, 3, 1, 2, 9], plain(396, 0)])
    if version >= "3.41":
        modules |= {"PNETCDF_FILE": (3, 9, 8), "PNETCDF_VAR": (1, 121, 17)}
        modules |= {"DFS": (1, 52, 19), "DAOS": (1, 64, 21)}
        others["LUSTRE"] = (2, [stripes([(4096, 1, "a"), (8192, 2, "b")], [5, 6, 7])])
    return others | {
        name: (layout, [plain(*sizes, rank) for rank in (-1, 2)])
        for name, (layout, *sizes) in modules.items()
    }
