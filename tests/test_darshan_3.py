"""Record versions, shapes and containers of Darshan 3 that no public log has."""

import struct

import pytest

from darshan_builder import (
    COMMON,
    EDITIONS,
    FILE_ID,
    PATH,
    PATTERNS,
    RANKS,
    SPREAD,
    Log,
    every_module,
    heat,
    names,
    numbered,
    plain,
    stripes,
    trace,
)
from reading import counters, known, read
from trailer_builder import KEYS, VARINT, WORD, with_trailer

TIMERS = (
    "F_{OPEN,READ,WRITE}_START_TIMESTAMP F_{READ,WRITE,CLOSE}_END_TIMESTAMP"
    " F_{READ,WRITE,META}_TIME " + SPREAD
)
POSIX = (
    f"OPENS READS WRITES SEEKS STATS MMAPS %s FSYNCS FDSYNCS {PATTERNS} {COMMON} {RANKS} {TIMERS}"
)
TWO_TIMES = "F_{OPEN_START,CLOSE_END}_TIMESTAMP"
FOUR_TIMES = "F_{OPEN,CLOSE}_START_TIMESTAMP F_{OPEN,CLOSE}_END_TIMESTAMP"
BGQ = "CSJOBID NNODES RANKSPERNODE DDRPERNODE INODES {A,B,C,D,E}NODES TORUSENABLED F_TIMESTAMP"


@pytest.fixture(params=["<", ">"], ids=["little", "big"])
def order(request):
    return request.param


def dumped(order, edition, module, version, records):
    log = Log(edition, {module: (version, records)}, order)
    return counters(read(log.build(), "dump").stdout, module)


# A word named +X is added to X, and _ is passed over.
@pytest.mark.parametrize(
    ("edition", "module", "version", "layout"),
    [
        ("3.00", "POSIX", 1, POSIX % "+OPENS +READS +WRITES +SEEKS"),
        ("3.00", "POSIX", 2, POSIX % ""),
        ("3.00", "H5F", 1, "OPENS " + TWO_TIMES),
        ("3.10", "H5F", 2, "OPENS " + FOUR_TIMES),
        ("3.00", "PNETCDF_FILE", 1, "OPENS +OPENS " + TWO_TIMES),
        ("3.21", "PNETCDF_FILE", 2, "OPENS +OPENS " + FOUR_TIMES),
        ("3.00", "BG/Q", 1, "_ " + BGQ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_old_records(order, edition, module, version, layout):
    stored = numbered(names(layout))
    expected = {
        name: value + stored.get("+" + name, 0)
        for name, value in stored.items()
        if name[0] not in "+_"
    }
    records = [[FILE_ID, rank, *stored.values()] for rank in (-1, 3)]
    assert list(map(known, dumped(order, edition, module, version, records))) == [expected] * 2


def test_mdhim_stores_a_count_even_with_no_servers(order):
    fixed = names("PUTS GETS {PUT,GET}_MAX_SIZE SERVERS F_{PUT,GET}_TIMESTAMP")
    fixed = numbered(fixed + names("F_{PUT,GET}_MAX_DURATION"))
    none, two = fixed | {"SERVERS": 0}, fixed | {"SERVERS": 2}
    records = [[FILE_ID, 0, *none.values(), 7], [FILE_ID, 1, *two.values(), 8, 9]]
    expected = [none, two | {"SERVER_0": 8, "SERVER_1": 9}]
    assert dumped(order, "3.21", "MDHIM", 1, records) == expected


def test_lustre_components(order):
    records = [
        stripes([(4096, 1, "flash"), (8192, 2, "sixteen-letters!")], [5, 6, 7]),
        stripes([], []),
        stripes([(512, 1, ""), (-1, 2, ""), (64, 1, "")], [1, 2, 3, 4]),
        stripes([(128, 1, "")], [9]),
    ]
    two, none, unused, last = dumped(order, "3.41", "LUSTRE", 2, records)
    shown = names("NUM_{COMPONENTS,STRIPES} COMP1_OST_ID_0 COMP2_{OST_ID_0,OST_ID_1,EXT_START}")
    assert [two[name] for name in shown] == [2, 3, 5, 6, 7, 1 << 20]
    assert (two["COMP1_POOL_NAME"], two["COMP2_POOL_NAME"]) == ("flash", "sixteen-letters!")
    assert none == {"NUM_COMPONENTS": 0, "NUM_STRIPES": 0}
    assert [unused[name] for name in shown[:3]] == [1, 1, 1]
    assert not any(name.startswith("COMP2") for name in unused)
    assert (last["COMP1_STRIPE_SIZE"], last["COMP1_OST_ID_0"]) == (128, 9)


@pytest.mark.parametrize(("module", "version"), [("DXT_POSIX", 2), ("DXT_MPIIO", 3)])
def test_traces_with_thread_ids(order, module, version):
    record = trace([[0, 10, 0.5, 1.0, 111], [10, 20, 1.5, 2.0, 222]], [[5, 6, 2.5, 3.0, 333]])
    log = Log("3.41", {module: (version, [record] * 2)}, order, release="3.5.0")
    lines = [line.split() for line in read(log.build(), "dump", "--dxt").stdout.splitlines()]
    assert [" ".join(line[1:]) for line in lines if line[:1] == ["X" + module[3:]]] == [
        "1 write 0 0 10 0.5000 1.0000 111",
        "1 write 1 10 20 1.5000 2.0000 222",
        "1 read 0 5 6 2.5000 3.0000 333",
    ] * 2


def test_heat_maps_that_are_off_by_a_bin_keep_their_bytes(order):
    records = [
        heat(0, [1, 2], [3, 4]),
        heat(1, [5], [6]),
        heat(2, [1, 2, 30], [3, 4, 50]),
        heat(3, [7], [8], width=0.2),
    ]
    maps = [list(record.values()) for record in dumped(order, "3.21", "HEATMAP", 1, records)]
    # The width, then reads, then writes.
    assert maps == [[0.1, 3, 4, 1, 2], [0.1, 6, 0, 5, 0], [0.1, 3, 54, 1, 32], [0.2, 8, 7]]


@pytest.mark.parametrize("edition", EDITIONS)
def test_order_and_compression_change_no_line(edition):
    def lines(order, compression):
        modules = every_module(edition)
        # Their UUIDs are bytes, which the builder would swap.
        modules = {name: each for name, each in modules.items() if name not in ("DFS", "DAOS")}
        output = read(Log(edition, modules, order, compression).build(), "dump", "--all").stdout
        return [line for line in output.splitlines() if "compress" not in line]

    first = lines("<", "zlib")
    assert f"POSIX\t2\t{FILE_ID}\tPOSIX_MODE" in "\n".join(first)
    assert any(line.endswith(f"\t{PATH}\t/data\txfs") for line in first)
    for variant in [(">", "zlib"), ("<", "bzip2"), (">", "bzip2"), ("<", "none"), (">", "none")]:
        assert lines(*variant) == first


@pytest.mark.parametrize(("edition", "slot"), [("3.10", 11), ("3.21", 15), ("3.41", 63)])
def test_an_unknown_slot_is_named_and_skipped(order, edition, slot):
    log = Log(edition, {"POSIX": (4, [plain(69, 17)]), slot: (7, [[1, 2, 3]])}, order).build()
    done = read(log, "dump")
    assert f"<UNKNOWN> module (id {slot})" in done.stdout
    assert "<UNKNOWN>" in done.stderr
    assert counters(done.stdout, "POSIX")[0]["OPENS"] == 1
    assert f"unknown module in slot {slot}" in read(log, "summary").stdout


def test_a_newer_module_fails_the_command_after_the_others_are_read():
    log = Log("3.41", {"POSIX": (5, [plain(80, 17)]), "STDIO": (2, [plain(14, 15)])}).build()
    done = read(log, "dump", status=1)
    assert counters(done.stdout, "STDIO")[0]["OPENS"] == 1
    assert not counters(done.stdout, "POSIX")
    assert "POSIX records are of version 5" in done.stderr
    assert "POSIX records are of version 5" in read(log, "summary", status=1).stderr


@pytest.mark.parametrize("edition", ["3.10", "3.21", "3.41"])
def test_partial_bits(order, edition):
    modules = {"POSIX": (4, [plain(69, 17)]), "STDIO": (2, [plain(14, 15)])}
    done = read(Log(edition, modules, order, partial=("NULL", "STDIO", "MDHIM")).build(), "dump")
    warned = [line.split()[3] for line in done.stderr.splitlines() if "incomplete" in line]
    assert warned == ["STDIO", "MDHIM"]
    assert counters(done.stdout, "STDIO")[0]["OPENS"] == 1


def test_the_mapped_log_of_a_killed_process():
    """It has no end time, and its regions have gaps and lie in order of first use."""
    log = Log(modules={"POSIX": (4, [plain(69, 17)]), "STDIO": (2, [plain(14, 15)])})
    log.compression = "none"
    regions = log.regions()
    regions["job"] = regions["job"][:24] + bytes(16) + regions["job"][40:]
    offsets = {"job": 1328, "names": 5424, "STDIO": 20000, "POSIX": 30000}
    mapped = bytearray(log.build()[:1328].ljust(40960, b"\0"))
    for name, offset in offsets.items():
        mapped[offset : offset + len(regions[name])] = regions[name]
    for name, place in {"names": 32, "POSIX": 48 + 16, "STDIO": 48 + 9 * 16}.items():
        struct.pack_into("<Q", mapped, place, offsets[name])
    output = read(mapped, "dump").stdout
    assert [counters(output, name)[0]["READS"] for name in ("POSIX", "STDIO")] == [4, 3]
    assert '"wall_seconds":null' in read(mapped, "summary", "--json").stdout.replace(" ", "")


def test_bytes_after_the_regions_are_ignored():
    log = Log(modules={"POSIX": (4, [plain(69, 17)])}).build()
    assert read(log + b"another tool's notes", "dump").stdout == read(log, "dump").stdout


def test_unknown_parts_of_a_trailer_are_skipped():
    columns = [("FUTURE", 9), *KEYS, ("META_UNLINKS", VARINT)]
    meta = ("META", columns, 1, [b"any", struct.pack("<Q", FILE_ID), b"\0", b"\6"])
    done = read(with_trailer([("GPU", [("x", WORD)], 1, [bytes(8)]), meta], b"more"), "dump")
    assert list(map(known, counters(done.stdout, "META"))) == [{"UNLINKS": 3}]
    assert "GPU" in done.stderr
