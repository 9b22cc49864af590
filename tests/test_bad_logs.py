"""A damaged, foreign or hostile file gets one message and status 1, never wrong numbers."""

import bz2
import functools
import gzip
import json
import os
import random
import struct
from collections import Counter
from pathlib import Path

import pytest

from darshan_builder import (
    EDITIONS,
    FILE_ID,
    PACKERS,
    VERSION_2,
    Log,
    every_module,
    heat,
    log_2,
    numbered,
    plain,
    record_2,
    words,
)
from reading import LOG, assert_refused
from support import MIB, PATIENCE, REPO, WEIR, run, started
from trailer_builder import KEYS, TEXT, with_trailer

POSIX = {"POSIX": (4, [plain(69, 17)])}
SOUND = Log(modules=POSIX | {"STDIO": (2, [plain(14, 15)])}).build()


def zeroed(log, *spans):
    log = bytearray(log)
    for start, end in spans:
        log[start:end] = bytes(end - start)
    return log


REFUSALS = {
    "empty": (b"", "the file is empty"),
    "text": (b"3.14 is nearly pi\n" * 99, "not a Weir or Darshan log"),
    "gzipped text": (gzip.compress(b"hello"), "not a Weir or Darshan log"),
    "gzipped log": (gzip.compress(SOUND), "decompress it first"),
    "bzipped log": (bz2.compress(SOUND), "decompress it first"),
    "1.x": (gzip.compress(b"1.23".ljust(1024, b"\0")), "a Darshan 1.23 log"),
    "2.07": (log_2("2.07", []), "version 2.07 is unknown"),
    "3.50": (b"3.50" + SOUND[4:], "version 3.50 is unknown"),
    "trailer 2": (with_trailer([], version=2), "trailer version 2"),
    "half a record": (Log(modules={"POSIX": (4, [plain(9, 9)])}).build(), "cut short"),
    "foreign rank": (Log(modules={"POSIX": (4, [plain(69, 17, 4)])}).build(), "rank"),
    "last slot zeroed": (zeroed(SOUND, (192, 1328)), "leaves out a region"),
    "names zeroed": (zeroed(SOUND, (32, 48)), "leaves out a region"),
    "all slots zeroed": (zeroed(SOUND, (32, 1328)), "leaves out a region"),
    "record older than its runtime": (
        Log("3.10", {"POSIX": (3, [plain(64, 17)])}, release="3.1.7").build(),
        "cannot have POSIX records of version 3",
    ),
    "record newer than its file": (Log("3.00", POSIX).build(), "cannot have POSIX records"),
    "file older than its runtime": (Log("3.20", POSIX, release="3.3.0").build(), "is older than"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals(case):
    Path(LOG).write_bytes(REFUSALS[case][0])
    assert_refused(LOG, REFUSALS[case][1])


def test_what_is_no_file():
    os.mkdir("folder")
    os.mkfifo("fifo")
    assert_refused("folder", "is a directory")
    assert_refused("fifo", "not a regular file")
    assert_refused("absent", "No such file")


def damaged(log, chance):
    """Half of all damage falls on the header, where there is no checksum."""
    log = bytearray(log)
    header = {b"3.4": 1328}.get(bytes(log[:3]), 360)
    place = chance.randrange(min(len(log), chance.choice([header, len(log)])))
    kind = chance.randrange(4)
    if kind == 0:
        log[place] ^= 1 << chance.randrange(8)
    elif kind == 1:
        log[place] = chance.choice([chance.randrange(256), log[place] + 1, log[place] - 1]) % 256
    elif kind == 2:
        del log[place:]
    else:
        log = zeroed(log, (place, min(len(log), place + (2 << chance.randrange(10)))))
    return log


def figures(log):
    """For each command, all that it says of the job, or None if it refuses the log."""
    Path(LOG).write_bytes(log)
    for command in (["dump", "--all"], ["dump", "--dxt"], ["summary", "--json"]):
        with started(WEIR, *command, LOG, errors="replace") as process:
            output, complaint = process.communicate(timeout=PATIENCE)
        assert process.returncode in (0, 1), complaint
        if process.returncode:
            assert complaint.splitlines()[-1].startswith(f"weir: {LOG}: ")
            yield None
        elif command[0] == "summary":
            # A changed partial bit cannot be told. It alters only these, and the dump's headings.
            yield json.loads(output) | {"notes": None, "verdict": None}
        else:
            heading = ("module", "# **", "log version")
            yield [
                line for line in output.splitlines() if line and not any(map(line.count, heading))
            ]


def survey(log, copies):
    """Count how the commands take damaged copies of a log."""
    truth, outcomes = list(figures(log)), Counter()
    assert None not in truth
    for seed in range(copies):
        found = list(figures(damaged(log, random.Random(seed))))
        if any(each not in (None, true) for each, true in zip(found, truth)):
            outcomes[f"misread with seed {seed}"] += 1
        else:
            outcomes["refused" if None in found else "unharmed"] += 1
    return outcomes


CONTAINERS = {edition: Log(edition, every_module(edition)).build() for edition in EDITIONS} | {
    "bzip2": Log("3.41", every_module("3.41"), ">", "bzip2").build(),
    "2.06": log_2("2.06", [record_2(numbered(VERSION_2))]),
    "weir": (REPO / "tests" / "fixtures" / "format-1.darshan").read_bytes(),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_random_damage_is_refused_or_harmless(container):
    outcomes = survey(CONTAINERS[container], int(os.environ.get("DAMAGED_COPIES", "30")))
    print(container, dict(outcomes))
    assert "refused" in outcomes
    assert set(outcomes) <= {"refused", "unharmed"}


@functools.cache
def zeros(compression):
    """Sixteen GiB of them."""
    return PACKERS[compression](bytes(16 * MIB)) * 1024


def assert_defused(log, limit):
    Path(LOG).write_bytes(log)
    done = run("prlimit", f"--as={128 * MIB}", WEIR, "summary", LOG, status=1)
    assert done.stderr.startswith(f"weir: {LOG}: ")
    assert f"the limit of {limit}" in done.stderr


RATIOS = {"zlib": "600 times", "gzip": "600 times", "bzip2": "20000 times"}


@pytest.mark.plain_build_only
@pytest.mark.parametrize("compression", ["zlib", "bzip2"])
@pytest.mark.parametrize("region", ["job", "names", "POSIX"])
def test_a_bomb_in_a_region(compression, region):
    log = Log(modules=POSIX, compression=compression).build(**{region: zeros(compression)})
    assert_defused(log, "64 KiB" if region == "job" else RATIOS[compression])


@pytest.mark.plain_build_only
@pytest.mark.parametrize("compression", ["gzip", "bzip2"])
def test_a_bomb_in_a_2x_log(compression):
    log = log_2("2.06", [], compression=compression) + zeros(compression)
    assert_defused(log, RATIOS[compression])


@pytest.mark.plain_build_only
def test_a_bomb_of_distinct_names():
    log = Log(compression="bzip2")
    raw = b"".join(log.name(number, "x" * 60000) for number in range(500))
    assert_defused(log.build(names=bz2.compress(raw)), "512 times")


@pytest.mark.plain_build_only
def test_bombs_in_the_trailer():
    def one_group(rows, size):
        return with_trailer([("PROCESS", [*KEYS, ("x", TEXT)], rows, [b"", b"", bytes(size)])])

    assert_defused(one_group(1, 63 * MIB), "2000 times")
    assert_defused(one_group(16 * MIB, 16 * MIB), "16 rows")


@pytest.mark.plain_build_only
@pytest.mark.parametrize("compression", ["zlib", "bzip2"])
def test_idle_ranks_in_one_stream_are_no_bomb(compression):
    """Nothing real compresses better than heat maps that differ only in their rank."""
    ranks, idle = 12000, words("<", heat(0, [0] * 199 + [1], [0] * 200))[16:]
    raw = b"".join(struct.pack("<qq", FILE_ID, rank) + idle for rank in range(ranks))
    assert len(raw) > 32 * MIB
    log = Log(modules={"HEATMAP": (1, [])}, compression=compression, ranks=ranks)
    Path(LOG).write_bytes(log.build(HEATMAP=PACKERS[compression](raw)))
    print(len(raw) / Path(LOG).stat().st_size)
    done = run("sh", "-c", f'("$0" dump {LOG} || echo failed) | tail -n 1', WEIR)
    assert done.stdout.startswith(f"HEATMAP\t{ranks - 1}\t")
