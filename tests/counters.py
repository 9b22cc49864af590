"""Checks on a whole record, shared by the tests of each layer."""

import pytest

from support import GIB, KIB, MIB

# Size class -> its largest size.
SIZE_CLASSES = {
    "0_100": 100,
    "100_1K": KIB,
    "1K_10K": 10 * KIB,
    "10K_100K": 100 * KIB,
    "100K_1M": MIB,
    "1M_4M": 4 * MIB,
    "4M_10M": 10 * MIB,
    "10M_100M": 100 * MIB,
    "100M_1G": GIB,
    "1G_PLUS": None,
}
# A dump prints six decimals.
ROUNDING = 5e-6


def about(seconds):
    return pytest.approx(seconds, abs=ROUNDING)


def assert_integers(record, **expected):
    """Every integer counter is 0 unless named. One that depends on timing is given as a set."""
    actual = {name: value for name, value in record.counters.items() if not name.startswith("F_")}
    wanted = dict.fromkeys(actual, 0)
    for name, value in expected.items():
        allowed = isinstance(value, set) and actual[name] in value
        wanted[name] = actual[name] if allowed else value
    assert actual == wanted


def common(kind, *pairs):
    """Name the ACCESS or STRIDE counters for pairs of value and count."""
    counters = {}
    for place, (value, count) in enumerate(pairs, start=1):
        counters[f"{kind}{place}_{kind}"] = value
        counters[f"{kind}{place}_COUNT"] = count
    return counters


def assert_timeline(dump, record, *events):
    """The timestamps, named as OPEN_START, come in this order and lie within the job."""
    stamps = [record[f"F_{event}_TIMESTAMP"] for event in events]
    assert stamps == sorted(stamps)
    assert 0 < stamps[0] < stamps[-1] <= float(dump.header["run time"]) + 1e-4


def assert_timers(record):
    """Each kind of call took time, no less than its longest call and no more than was there."""
    timers = record.pick("F_READ_TIME", "F_WRITE_TIME", "F_META_TIME")
    assert min(timers) > 0
    span = record["F_CLOSE_END_TIMESTAMP"] - record["F_OPEN_START_TIMESTAMP"]
    assert sum(timers) <= span + ROUNDING
    if record.module != "STDIO":
        assert 0 < record["F_MAX_READ_TIME"] <= record["F_READ_TIME"]
        assert 0 < record["F_MAX_WRITE_TIME"] <= record["F_WRITE_TIME"]
