"""Darshan 2.x logs, and how their one record is split into modules."""

import pytest

from darshan_builder import (
    COMMON,
    PATH,
    PATTERNS,
    RANKS,
    SIZES,
    SPREAD,
    START,
    VERSION_2,
    log_2,
    names,
    numbered,
    record_2,
)
from reading import counters, known, read

STORED = numbered(VERSION_2) | {"DEVICE": 7}
RANK_TIMES = RANKS + " F_{FASTEST,SLOWEST}_RANK_TIME"
SPAN = " F_{READ,WRITE}_{START,END}_TIMESTAMP"
OPEN_CLOSE = {
    "F_OPEN_START_TIMESTAMP": STORED["F_OPEN_TIMESTAMP"],
    "F_CLOSE_END_TIMESTAMP": STORED["F_CLOSE_TIMESTAMP"],
}


def same(counters, prefix=""):
    return {name.replace(prefix, ""): STORED[name] for name in names(counters)}


def expected_posix():
    record = same(f"{PATTERNS} {COMMON} {RANKS} {SPREAD}" + SPAN) | OPEN_CLOSE
    record |= same("POSIX_{STATS,MMAPS,FSYNCS,FDSYNCS} F_POSIX_{READ,WRITE,META}_TIME", "POSIX_")
    for name in names("OPENS READS WRITES SEEKS"):
        record[name] = STORED["POSIX_" + name] + STORED["POSIX_F" + name]
    del record["MODE"]
    return record


def expected_mpiio(has_ranks):
    record = same("{INDEP,COLL}_OPENS {INDEP,COLL,SPLIT,NB}_{READS,WRITES} SYNCS HINTS VIEWS MODE")
    record |= same("SIZE_{READ,WRITE}_AGG_" + SIZES + SPAN) | OPEN_CLOSE
    return record | same("F_MPI_{READ,WRITE,META}_TIME", "MPI_") | same(RANK_TIMES * has_ranks)


@pytest.mark.parametrize("minor", range(7))
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("compression", ["gzip", "bzip2", "none"])
def test_a_record_is_split_into_modules(minor, order, compression):
    records = [record_2(STORED, rank=rank) for rank in (-1, 3)]
    output = read(log_2(f"2.0{minor}", records, order, compression), "dump").stdout
    expected = {
        "POSIX": expected_posix(),
        "MPI-IO": expected_mpiio(minor >= 5),
        "H5F": {"OPENS": STORED["HDF5_OPENS"]} | OPEN_CLOSE,
        "PNETCDF_FILE": {"OPENS": STORED["INDEP_NC_OPENS"] + STORED["COLL_NC_OPENS"]} | OPEN_CLOSE,
        "V2": {
            name: value
            for name, value in STORED.items()
            if name.startswith(("COMBINER", "EXTENT", "DEVICE", "SIZE_AT"))
        },
    }
    for module, record in expected.items():
        assert list(map(known, counters(output, module))) == [record] * 2
    # Of two mounts with the record's key, the last counts.
    assert f"\t...{PATH[-15:]}\t/data\txfs\n" in output
    assert "# exe: app -v\n" in output
    assert "# run time: 10.0000\n" in output


def test_a_condensed_record_is_named_and_serves_only_its_layers():
    records = [record_2({"POSIX_OPENS": 2000, "MODE": 0o644}, record_id=0)]
    output = read(log_2("2.05", records), "dump").stdout
    assert "\tPOSIX_OPENS\t2000\t<FILES PAST THE FIRST 1024>\t" in output
    assert counters(output, "POSIX")[0]["MODE"] == 0o644
    assert not counters(output, "MPI-IO")


@pytest.mark.parametrize(("first", "has_ranks"), [("1.23", False), ("2.02", False), ("2.05", True)])
def test_a_converted_log_means_what_its_first_version_did(first, has_ranks):
    log = log_2("2.06", [record_2(STORED)], metadata=f"prev_ver={first}\n")
    assert known(counters(read(log, "dump").stdout, "MPI-IO")[0]) == expected_mpiio(has_ranks)


def test_times_since_1970_are_counted_from_the_start():
    log = log_2("2.02", [record_2({"POSIX_OPENS": 1, "F_OPEN_TIMESTAMP": START + 2.5})])
    [record] = counters(read(log, "dump").stdout, "POSIX")
    assert (record["F_OPEN_START_TIMESTAMP"], record["F_CLOSE_END_TIMESTAMP"]) == (2.5, 0)
