"""The findings about parallel I/O, on logs with known counters, public logs and the examples."""

import json
import shlex
import struct
import sys

import pytest

from finding_support import (
    accesses,
    example,
    findings,
    findings_in_run,
    findings_of,
    record,
    size_class,
    write_log,
)
from support import GIB, KIB, MIB, MPICH, OPEN_MPI, build, run, shared, weir

KINDS = {"straggler", "stripe-count", "amplification", "chunk-mismatch"}
KINDS |= {"collective-not-aggregated", "independent-strided"}
FILE = "/data/out.dat"
plain = pytest.mark.plain_build_only


def stakes(found):
    return [(each["kind"], pytest.approx(each["seconds"], rel=0.01)) for each in found]


def kinds(found):
    return [each["kind"] for each in found if each["kind"] in KINDS]


def posix(name, rank, count, size, seconds, way="WRITE", **more):
    return record("POSIX", name, rank, **accesses(way, count, size, seconds) | more)


def mpiio(name, rank, mode, count, size, seconds, **more):
    counters = {f"{mode}_WRITES": count, f"SIZE_WRITE_AGG_{size_class(size)}": count}
    counters |= {"COLL_OPENS": 1, "BYTES_WRITTEN": count * size, "F_WRITE_TIME": seconds}
    return record("MPI-IO", name, rank, **counters | more)


def lustre(name, *targets, rank=0):
    component = struct.pack("<7q16x", MIB, len(targets), 0, 16, 0, -1, 0)
    layout = struct.pack("<2q", 1, len(targets)) + component
    return "LUSTRE", name, rank, layout + struct.pack(f"<{len(targets)}q", *targets)


def test_a_rank_that_writes_everything_is_a_straggler():
    [finding] = findings_of(posix(FILE, 2, 1000, MIB, 40), ranks=4)
    assert stakes([finding]) == [("straggler", 30)]
    assert (finding["evidence"]["rank"], finding["evidence"]["file"]) == (2, FILE)
    assert "MPI_File_write_at_all" in finding["change"]


def test_a_slow_file_of_80_bytes_makes_no_straggler():
    assert kinds(findings_of(posix(FILE, 0, 1, 80, 40), ranks=4)) == []


def test_ranks_with_like_loads_in_unlike_files_are_no_stragglers():
    names = ["wind", "rain", "snow", "hail"]
    records = [
        posix(f"/data/{name}", rank, 1000, MIB, 20 + rank * 5) for rank, name in enumerate(names)
    ]
    assert findings_of(*records, ranks=4) == []


@pytest.mark.parametrize(
    ("ranks", "aggregators", "expected"), [(16, 1, []), (512, 8, []), (512, 1, ["straggler"])]
)
def test_an_aggregator_is_no_straggler_unless_alone_for_many_nodes(ranks, aggregators, expected):
    records = [mpiio(FILE, rank, "COLL", 2, MIB, 41) for rank in range(ranks)]
    records += [posix(FILE, rank, 2 * ranks // aggregators, MIB, 40) for rank in range(aggregators)]
    found = findings_of(*records, ranks=ranks)
    assert [each["kind"] for each in found] == expected
    assert all("cb_nodes" in each["change"] for each in found)


def test_a_rank_on_a_slow_target_is_a_straggler():
    records = [posix(f"/d/out.{rank}", rank, 100, MIB, 50 if rank == 5 else 5) for rank in range(8)]
    records += [lustre(f"/d/out.{rank}", 20 + rank, rank=rank) for rank in range(8)]
    [finding] = findings_of(*records, ranks=8, file_system="lustre")
    assert stakes([finding]) == [("straggler", 50 - (50 + 7 * 5) / 8)]
    assert finding["evidence"]["file"] == "/d/out.5"
    assert "OST 25" in finding["change"]


def striped(name, stripes, gibibytes=16, way="WRITE"):
    """A file that 64 ranks share evenly for 40 s."""
    whole = posix(name, -1, gibibytes * 1024, MIB, 64 * 40, way, F_SLOWEST_RANK_TIME=40)
    return whole, lustre(name, *range(stripes), rank=-1)


def on_lustre(*records):
    return findings_of(*records, ranks=64, file_system="lustre", kind="stripe-count")


def test_a_large_shared_file_on_one_target():
    [finding] = on_lustre(*striped("/it's $HOME/out.dat", 1))
    assert stakes([finding]) == [("stripe-count", 35)]
    command = shlex.split(finding["change"].partition("run: ")[2])
    assert command == ["lfs", "setstripe", "-c", "16", "/it's $HOME"]


def test_input_on_one_target_is_to_be_migrated():
    [finding] = on_lustre(*striped(FILE, 1, way="READ"))
    assert finding["change"].endswith(f"lfs migrate -c 16 {FILE}")


@pytest.mark.parametrize(("stripes", "gibibytes"), [(8, 16), (1, 2)])
def test_enough_stripes_for_the_size(stripes, gibibytes):
    assert on_lustre(*striped(FILE, stripes, gibibytes)) == []


@pytest.mark.parametrize(("large", "small", "expected"), [(1, 16, ["/d/2"]), (16, 1, [])])
def test_a_series_is_judged_by_the_layout_of_its_largest_file(large, small, expected):
    first = posix("/d/1", 0, 1, KIB, 0.01), lustre("/d/1", *range(small))
    found = on_lustre(*first, *striped("/d/2", large))
    assert [each["evidence"]["file"] for each in found] == expected


def in_pieces(mode, calls, name=FILE, seconds=40, spread=1):
    """Four ranks write 64 MiB each in interleaved pieces of 1 KiB, whose overhead is 3/4."""
    layout = {"CONSEC_WRITES": 0, "MAX_BYTE_WRITTEN": spread * 256 * MIB - 1}
    views = int(calls < 2**16)
    for rank in range(4):
        yield mpiio(name, rank, mode, calls, 64 * MIB // calls, seconds, VIEWS=views)
        yield posix(name, rank, 2**16, KIB, seconds, **layout)


@pytest.mark.parametrize(
    ("mode", "calls", "spread", "kind", "change"),
    [
        ("COLL", 2, 1, "collective-not-aggregated", "romio_cb_write=enable"),
        ("INDEP", 2, 1, "independent-strided", "Keep the view"),
        ("INDEP", 2**16, 1, "independent-strided", "MPI_File_set_view"),
        ("COLL", 2, 8, "amplification", "no gaps"),
    ],
)
def test_small_pieces_are_put_down_to_their_cause_alone(mode, calls, spread, kind, change):
    [finding] = findings_of(*in_pieces(mode, calls, spread=spread), ranks=4)
    assert stakes([finding]) == [(kind, 30)]
    assert finding["evidence"]["file"] == FILE
    assert change in finding["change"]


def test_a_cause_hides_no_symptom_in_other_files():
    other = posix("/data/log.txt", 0, 10000, 50, 20)
    found = findings_of(*in_pieces("INDEP", 2**16), other, ranks=4)
    assert [(each["kind"], each["evidence"]["file"]) for each in found] == [
        ("independent-strided", FILE),
        ("small-requests", "/data/log.txt"),
    ]


def test_files_that_cost_too_little_alone_are_added_up():
    records = [each for name in "ghijklmn" for each in in_pieces("COLL", 2, f"/{name}", seconds=1)]
    [finding] = findings_of(*records, ranks=4)
    assert finding["kind"] == "collective-not-aggregated"
    assert finding["seconds"] == pytest.approx(8 * 0.75, rel=0.15)
    assert "7 more files" in finding["text"]


def test_sieving_costs_the_excess_and_the_reads_before_the_writes():
    sieve = accesses("READ", 100, 4 * MIB, 10)
    records = (
        mpiio(FILE, 0, "INDEP", 10, 10 * MIB, 50, VIEWS=1),
        posix(FILE, 0, 100, 4 * MIB, 40, **sieve),
    )
    [finding] = findings_of(*records)
    assert stakes([finding]) == [("amplification", 40)]
    assert "romio_ds_write=disable" in finding["change"]


def test_large_requests_are_rightly_cut_into_stripes():
    records = [mpiio(FILE, rank, "COLL", 1, GIB, 40, VIEWS=1) for rank in range(4)]
    records += [posix(FILE, rank, 1024, MIB, 40) for rank in range(4)]
    assert findings_of(*records, ranks=4, file_system="lustre") == []


def notes_of(log):
    notes = json.loads(weir("summary", "--json", log).stdout)["notes"]
    return {note["kind"]: note.get("finding") for note in notes}


@pytest.mark.parametrize(("ranks", "finding"), [(16, None), (512, "straggler")])
def test_the_note_on_waiting_gives_way_to_its_finding(ranks, finding):
    records = [mpiio(FILE, rank, "COLL", 2, MIB, 41) for rank in range(ranks)]
    log = write_log("built.darshan", *records, posix(FILE, 0, 2 * ranks, MIB, 40), ranks=ranks)
    assert notes_of(log)["inside-mpi"] == finding
    assert ("Note: Of " in weir("summary", log).stdout) == (finding is None)


def test_the_public_logs_have_just_the_known_faults():
    logs = sorted(shared("darshan-logs/logs").iterdir())
    found = {log.stem: [each for each in findings(log) if each["kind"] in KINDS] for log in logs}
    assert {name: kinds(each) for name, each in found.items() if each} == {
        "imbalanced-io": ["straggler", "stripe-count"],
        "e3sm_io_heatmap_only": ["amplification"],
        "sample-badost": ["straggler"],
    }
    straggler, stripes = found["imbalanced-io"]
    assert straggler["evidence"]["rank"] == 0
    assert "all 98.6 GiB" in straggler["text"]
    assert "49.3 GiB has a stripe count of 1" in stripes["text"]
    assert (
        straggler["evidence"]["file"] == stripes["evidence"]["file"] == "/lus/theta-fs0/3981085427"
    )
    assert "(72.1 GiB) became 284 GiB" in found["e3sm_io_heatmap_only"][0]["text"]


@plain
@pytest.mark.parametrize(
    ("kind", "dataset", "change"),
    [
        ("amplification", "/table", "H5Pset_chunk"),
        ("chunk-mismatch", "/movie", "chunks of 64x1x256"),
    ],
)
def test_the_examples_of_hdf5(kind, dataset, change):
    flags = run("pkg-config", "--cflags", "--libs", "hdf5-serial").stdout.split()
    command = example(kind, "-Wl,--no-as-needed", *flags)
    [finding] = findings_in_run(*command, kind=kind)
    assert finding["evidence"]["dataset"] == dataset
    assert change in finding["change"]
    assert findings("live.darshan", "repeated-reads") == []
    assert notes_of("live.darshan")["amplified"] == kind
    assert "far more was done" not in weir("summary", "live.darshan").stdout
    assert kinds(findings_in_run(*command, "fixed")) == []


TINY_CHUNKS = """
import h5py, itertools, numpy
with h5py.File("tiny.h5", "w") as file:
    for name in itertools.product("ghijklmnopqr", repeat=2):
        file.create_dataset("".join(name), (64, 64), "f8", chunks=(2, 2))[:] = numpy.ones((64, 64))
"""


@plain
def test_many_datasets_with_tiny_chunks_make_one_finding():
    found = findings_in_run(sys.executable, "-c", TINY_CHUNKS, kind="chunk-mismatch")
    [finding] = [each for each in found if "more datasets" in each["text"]]
    assert "Chunks of 2x2 hold only 32 B" in finding["text"]
    assert "create_dataset" in finding["change"]


@plain
def test_open_mpi_merges_nothing_with_fcoll_individual():
    kind = "collective-not-aggregated"
    launcher, *rest = example(kind, mpi=OPEN_MPI)
    command = [launcher, "--mca", "fcoll", "individual", *rest]
    [finding] = findings_in_run(*command, kind=kind)
    assert "8 collective writes (64.0 MiB) became 524,288 POSIX writes" in finding["text"]
    assert finding["evidence"]["site"].startswith("MPI_File_write_all in main")
    assert finding["change"].startswith("Run with mpiexec --mca fcoll vulcan")
    assert findings("live.darshan", "small-requests") == []
    assert kinds(findings_in_run(*command, "fixed")) == []


@plain
def test_mpich_merges_the_same_write_and_its_aggregator_is_no_straggler():
    assert kinds(findings_in_run(*example("collective-not-aggregated", mpi=MPICH))) == []


@plain
def test_the_example_of_independent_writes(mpi):
    command = example("independent-strided", mpi=mpi)
    [finding] = findings_in_run(*command, kind="independent-strided")
    assert finding["evidence"]["site"].startswith("MPI_File_write_at in main")
    assert kinds(findings_in_run(*command, "fixed")) == []


@plain
def test_independent_transfers_of_hdf5_have_one_finding():
    flags = run("pkg-config", "--cflags", "--libs", "hdf5-mpich").stdout.split()
    program = build("hdf5_columns.c", "-Wl,--no-as-needed", *flags, mpi=MPICH)
    found = findings_in_run(*MPICH.launch(2), program)
    assert kinds(found) == ["independent-strided"]
    assert any("H5FD_MPIO_COLLECTIVE" in each["change"] for each in found)


@plain
def test_the_example_of_a_straggler():
    command = example("straggler", mpi=MPICH)
    [finding] = findings_in_run(*command, kind="straggler")
    assert finding["evidence"]["rank"] == 0
    assert finding["evidence"]["file"].endswith("snapshot.0")
    assert kinds(findings_in_run(*command, "fixed")) == []
