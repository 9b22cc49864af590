"""The findings about messages and datatypes, on logs with known timers and on the examples."""

import json
import struct
from pathlib import Path

import pytest

from finding_support import accesses, example, findings, findings_in_run, record, write_log
from support import MPICH, weir
from trailer_builder import ANNOUNCING, DOUBLE, KEYS, TEXT, VARINT, varint, with_trailer

WALL = 9.0
LOG = "built.darshan"


def column(values):
    if isinstance(values[0], str):
        return TEXT, b"".join(f"{value}\0".encode() for value in values)
    if isinstance(values[0], float):
        return DOUBLE, struct.pack(f"<{len(values)}d", *values)
    return VARINT, b"".join(varint(2 * value) for value in values)


def table(module, rows):
    """Each row is an id, a rank and its counters."""
    ids, ranks, counters = zip(*rows)
    encoded = {name: column([each[name] for each in counters]) for name in counters[0]}
    columns = [*KEYS, *((f"{module}_{name}", kind) for name, (kind, _) in encoded.items())]
    values = [struct.pack(f"<{len(ids)}Q", *ids), column(ranks)[1]]
    return module, columns, len(rows), values + [stored for _, stored in encoded.values()]


def site(function, calls, size, seconds):
    """Calls of one size, with the time that each rank spent in them."""
    small = calls * (0 < size <= 100)
    counters = {"FUNCTION": function, "CALLS": calls, "BYTES_SENT": calls * size}
    counters |= {"SIZE_0_100": small, "SIZE_100K_1M": calls - small if size else 0}
    return [counters | {"F_TIME": float(each)} for each in seconds]


def job(*sites, types=(), darshan=None, writing=0.0):
    """Rank 0 spends `writing` seconds on the files of the Darshan log."""
    ranks = range(len(sites[0]))
    process = {"ROLE": "rank", "ENDING": "exit", "F_START_TIMESTAMP": 0.0, "F_IO_TIME": 0.0}
    process |= {"F_END_TIMESTAMP": WALL}
    times = [sum(each[rank]["F_TIME"] for each in sites) for rank in ranks]
    processes = [
        (1, rank, process | {"NUMBER": rank, "F_MPI_TIME": time, "F_MPI_THREAD_TIME": time})
        for rank, time in enumerate(times)
    ]
    processes[0][2]["F_IO_TIME"] = writing
    rows = [(10 + number, rank, each[rank]) for number, each in enumerate(sites) for rank in ranks]
    tables = [table("PROCESS", processes), table("SITE", rows)]
    tables += (
        [table("TYPE", [(5, rank, each) for each in types for rank in ranks])] if types else []
    )
    Path(LOG).write_bytes(with_trailer(tables, ranks=len(ranks), darshan=darshan))
    return findings(LOG)


def stakes(found):
    return [(each["kind"], pytest.approx(each["seconds"], rel=0.01)) for each in found]


def vector(piece, total, uses):
    shape = {"KEY": 7, "FAMILY": 7, "COMBINER": "vector", "SIZE": 1000 * piece, "PIECES": 1000}
    return shape | {"EXTENT": 9000 * piece, "USES": uses, "BYTES": total}


def test_the_ranks_that_compute_longest_are_named():
    [finding] = job(site("MPI_Barrier", 10, 0, [4, 0, 0, 4]))
    assert stakes([finding]) == [("mpi-wait", 2)]
    assert "ranks 1-2" in finding["text"]
    assert finding["evidence"] == {"file": None, "dataset": None, "rank": 1, "site": "MPI_Barrier"}


def test_a_little_imbalance_is_noise():
    assert job(site("MPI_Barrier", 10, 0, [0.4, 0, 0.4, 0.4])) == []


def test_ranks_that_take_turns_at_being_late():
    assert stakes(job(site("MPI_Allreduce", 100, 8, [3, 3]))) == [("mpi-wait", 3)]


@pytest.mark.parametrize(
    "busy", [site("MPI_Init", 1, 0, [5, 5]), site("MPI_Alltoall", 4000, 2**20, [5, 5])]
)
def test_starting_up_and_large_transfers_are_no_findings(busy):
    assert job(busy) == []


def test_small_messages_cost_what_the_busiest_rank_spends_on_them():
    sends = site("MPI_Isend", 10**6, 8, [0.5, 0.5])
    found = job(sends, site("MPI_Waitall", 1000, 0, [1.5, 1.7]), site("MPI_Init", 1, 0, [1, 1]))
    assert stakes(found) == [("small-messages", 2)]
    assert "MPI_Isend" in found[0]["text"]


def test_small_messages_under_a_hundredth_of_the_run_are_no_finding():
    assert job(site("MPI_Send", 10**6, 8, [0.08, 0.08])) == []


@pytest.mark.parametrize(("size", "seconds"), [(8, 2), (2**20, 3)])
def test_a_straggler_that_gathers_what_it_writes_would_save_that_too(size, seconds):
    writes = record("POSIX", "/run/out", 0, **accesses("WRITE", 4096, 2**20, 4))
    log = write_log(LOG, writes, ranks=2, seconds=int(WALL), release=ANNOUNCING)
    found = job(site("MPI_Gather", 2048, size, [1, 5]), darshan=log.read_bytes(), writing=4.0)
    assert ("straggler", seconds) in stakes(found)


def test_findings_are_ranked_by_seconds():
    found = job(site("MPI_Send", 10**6, 8, [1, 1]), site("MPI_Barrier", 1, 0, [0, 6]))
    assert stakes(found) == [("mpi-wait", 3), ("small-messages", 1)]
    text = weir("summary", LOG).stdout
    assert text.index("1. mpi-wait: 3.00 s at stake (33%)") < text.index("2. small-messages")
    assert all(f"Change: {each['change']}" in text for each in found)


@pytest.mark.parametrize(("piece", "expected"), [(8, [("fragmented-datatype", 3.8)]), (512, [])])
def test_only_short_pieces_make_a_fragmented_datatype(piece, expected):
    sends = site("MPI_Send", 1000, 10**6, [4, 4])
    assert stakes(job(sends, types=[vector(piece, 10**9, 1000)])) == expected


def test_the_summary_says_when_neither_io_nor_mpi_is_the_problem():
    assert job(site("MPI_Barrier", 10, 0, [0.01, 0.01])) == []
    verdict = json.loads(weir("summary", "--json", LOG).stdout)["verdict"]
    assert "MPI is not the problem either" in verdict


@pytest.mark.plain_build_only
@pytest.mark.parametrize("kind", ["small-messages", "fragmented-datatype"])
def test_an_example_has_its_finding_until_it_is_fixed(kind):
    """One rank is its own neighbour. Two that share a core take a time slice for each message."""
    command = example(kind, "-g", mpi=MPICH, ranks=1)
    [finding] = findings_in_run(*command, kind=kind)
    assert f"{kind}.c:" in finding["evidence"]["site"]
    assert findings_in_run(*command, "fixed", kind=kind) == []


@pytest.mark.plain_build_only
def test_the_example_of_imbalance_blames_rank_0():
    """Its fixed form is not tried: on a busy machine, ranks do wait for each other."""
    [finding] = findings_in_run(*example("mpi-wait", mpi=MPICH), kind="mpi-wait")
    assert finding["evidence"]["rank"] == 0
