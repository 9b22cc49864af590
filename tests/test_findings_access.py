"""The findings on how files are used, in logs whose counters and timers are known."""

import pytest

from finding_support import accesses, findings, findings_of, record
from support import GIB, KIB, MIB, shared

LUSTRE = {"file_system": "lustre"}


def posix(*access, name="/run/data", rank=0, **counters):
    return record("POSIX", name, rank, **accesses(*access) | counters)


def stakes(*records, **job):
    """The seconds of each kind, in a run of 100."""
    found = findings_of(*records, **job)
    for each in found:
        assert each["evidence"]["file"].startswith("/")
        assert each["change"].endswith(".")
    return {each["kind"]: each["seconds"] for each in found}


def about(**seconds):
    return pytest.approx({kind.replace("_", "-"): n for kind, n in seconds.items()}, rel=0.03)


@pytest.mark.parametrize("way", ["READ", "WRITE"])
def test_tiny_requests_cost_nearly_all_their_time(way):
    assert stakes(posix(way, 10**7, 8, 40)) == about(small_requests=40)


@pytest.mark.parametrize(("count", "advice"), [(10**7, "std::endl"), (10**4, "O_SYNC")])
def test_the_change_for_tiny_writes_depends_on_their_pace(count, advice):
    [finding] = findings_of(posix("WRITE", count, 8, 40))
    assert advice in finding["change"]


@pytest.mark.parametrize("file_system", ["ext4", "lustre", "gpfs"])
@pytest.mark.parametrize("size", [MIB - 4096, MIB])
def test_a_mebibyte_is_not_small(file_system, size):
    assert stakes(posix("WRITE", 10**5, size, 90), file_system=file_system) == {}


def test_what_is_small_depends_on_the_file_system():
    writes = posix("WRITE", 10**5, 64 * KIB, 60)
    assert stakes(writes) == {}
    assert stakes(writes, **LUSTRE) == about(small_requests=28)


def test_under_a_hundredth_of_the_run_is_no_finding():
    assert stakes(posix("WRITE", 10**6, 8, 0.9)) == {}


def test_ranks_that_work_side_by_side_count_once():
    own = [posix("WRITE", 10**6, 8, 20, name=f"/run/out.{n}", rank=n) for n in range(4)]
    [finding] = findings_of(*own, ranks=4)
    assert finding["seconds"] == pytest.approx(20, rel=0.01)
    assert finding["evidence"]["file"] == "/run/out.*"
    assert stakes(posix("WRITE", 4 * 10**6, 8, 80, rank=-1), ranks=4) == about(small_requests=20)


def test_the_one_rank_that_used_a_file_is_named():
    mpiio = record("MPI-IO", "/run/data", 2, INDEP_WRITES=10**6, BYTES_WRITTEN=8 * 10**6)
    writes = posix("WRITE", 10**6, 8, 20, rank=2)
    [finding] = findings_of(writes, mpiio, ranks=4, kind="small-requests")
    assert finding["evidence"]["rank"] == 2
    assert "MPI-IO" in finding["change"]


def test_claims_too_small_alone_are_told_together_under_their_folder():
    slight = [posix("READ", 10**4, 8, 0.5, name=f"/run/in/{name}/x") for name in "abcdefgh"]
    [finding] = findings_of(posix("READ", 10**4, 8, 0.01, name="/home/settings"), *slight)
    assert finding["seconds"] == pytest.approx(4, rel=0.01)
    assert finding["evidence"]["file"] == "/run/in/*"


def test_small_pieces_that_mpi_io_made_are_not_blamed_on_the_program():
    mpiio = record("MPI-IO", "/run/data", COLL_WRITES=1, BYTES_WRITTEN=8 * 10**6, F_WRITE_TIME=41)
    assert "small-requests" not in stakes(posix("WRITE", 10**6, 8, 40), mpiio)


def samples(count, size, way="WRITE"):
    name = "/run/sample-{}.dat".format
    return [posix(way, 1, size, 0.001, name=name(n), F_META_TIME=0.02) for n in range(count)]


@pytest.mark.parametrize(("way", "advice"), [("WRITE", "append"), ("READ", "Pack")])
def test_many_small_files_cost_their_opens_and_first_calls(way, advice):
    [finding] = findings_of(*samples(1000, 100, way))
    assert (finding["kind"], finding["seconds"]) == ("many-small-files", pytest.approx(21, 0.01))
    assert finding["evidence"]["file"] == "/run/sample-*.dat"
    assert advice in finding["change"]


@pytest.mark.parametrize(("count", "size"), [(150, 100), (1000, MIB)])
def test_few_files_or_large_ones_are_not_many_small_files(count, size):
    assert stakes(*samples(count, size), **LUSTRE) == {}


def test_reopening_a_file_is_a_storm():
    reopened = posix("WRITE", 10**5, 100, 0.1, OPENS=10**5, F_META_TIME=30)
    assert stakes(reopened) == about(metadata_storm=30)


def test_one_slow_open_on_each_rank_is_no_storm():
    opened = posix("WRITE", 4096, MIB, 10, rank=-1, OPENS=4096, F_META_TIME=4096 * 50)
    assert "metadata-storm" not in stakes(opened, ranks=4096, **LUSTRE)


def modules(way):
    name = "/home/env/lib/python3.11/site-packages/big/part{}.py".format
    each = {"rank": -1, "OPENS": 64, "STATS": 128, "MAX_BYTE_READ": 8999, "F_META_TIME": 6.4}
    return [posix(way, 64, 9000, 3, name=name(n), **each) for n in range(300)]


def test_imports_on_every_rank_are_a_storm_and_nothing_else():
    [finding] = findings_of(*modules("READ"), ranks=64, **LUSTRE)
    assert (finding["kind"], finding["seconds"]) == ("metadata-storm", pytest.approx(30))
    assert "Python's imports" in finding["text"]


def test_installing_modules_is_not_importing_them():
    assert "metadata-storm" not in stakes(*modules("WRITE"), ranks=64, **LUSTRE)


def test_a_few_thousand_quick_imports_are_no_finding():
    name = "/usr/lib/python3/dist-packages/numpy/core.py"
    quick, slow = (
        posix("READ", 1, 9000, 0, name=name, STATS=2000, F_META_TIME=n) for n in (0.03, 0.3)
    )
    assert stakes(quick, seconds=1) == {}
    assert stakes(slow, seconds=1) == about(metadata_storm=0.3)


def test_a_pattern_keeps_the_folders_that_its_files_share():
    names = [f"/home/u42/run7/part{n}/out" for n in (10, 11, 12)]
    [finding] = findings_of(*(posix("WRITE", 10**6, 8, 5, name=name) for name in names))
    assert finding["evidence"]["file"] == "/home/u42/run7/part*/out"


def test_filling_in_the_lengths_of_large_records_is_neither_random_nor_unaligned():
    """These are the counters of gfortran's unformatted writes."""
    size = 1500 * (128 * KIB + 8)
    marks = {"WRITES": 4501, "SIZE_WRITE_0_100": 3001, "FILE_NOT_ALIGNED": 4497}
    marks |= {"CONSEC_WRITES": 1500, "BYTES_WRITTEN": size + 6000, "MAX_BYTE_WRITTEN": size - 1}
    assert stakes(posix("WRITE", 1500, 128 * KIB, 90, SEQ_WRITES=3000, **marks)) == {}
    shuffled = posix("WRITE", 1500, 128 * KIB, 90, SEQ_WRITES=2250, **marks | {"WRITES": 3000})
    assert "random-access" in stakes(shuffled)


def test_an_extra_block_costs_little_in_a_local_cache():
    assert stakes(posix("WRITE", 5000, 12 * KIB, 60, FILE_NOT_ALIGNED=5000)) == about(unaligned=4.5)


def test_reads_that_jump_about_cost_what_a_disk_would_not_take_in_order():
    jumps = {"SEQ_READS": 2500, "CONSEC_READS": 0, "MAX_BYTE_READ": 100 * GIB}
    assert stakes(posix("READ", 5000, 40 * KIB, 50, **jumps)) == about(random_access=49)
    assert stakes(posix("READ", 5000, 4 * MIB, 50, **jumps)) == {}


def test_reads_that_only_skip_forward_are_small_and_not_random():
    strided = posix("READ", 10**6, 8, 30, CONSEC_READS=0, MAX_BYTE_READ=GIB)
    assert stakes(strided) == about(small_requests=30)


def test_writes_of_a_stripe_that_straddle_two_cost_double():
    shifted = posix("WRITE", 5000, MIB, 60, FILE_ALIGNMENT=MIB, FILE_NOT_ALIGNED=5000)
    [finding] = findings_of(shifted, **LUSTRE)
    assert (finding["kind"], finding["seconds"]) == ("unaligned", pytest.approx(30))
    assert str(MIB) in finding["change"]


@pytest.mark.parametrize("size", [MIB + 100, 256 * MIB])
def test_a_stream_of_odd_sizes_or_of_huge_writes_is_not_unaligned(size):
    writes = posix("WRITE", 500, size, 60, FILE_ALIGNMENT=MIB, FILE_NOT_ALIGNED=499)
    assert stakes(writes, **LUSTRE) == {}


@pytest.mark.parametrize(("size", "advice"), [(GIB, "keep it in memory"), (500 * GIB, "not fit")])
def test_reading_a_file_four_times_wastes_three(size, advice):
    [finding] = findings_of(posix("READ", 4 * size // MIB, MIB, 40, MAX_BYTE_READ=size - 1))
    assert (finding["kind"], finding["seconds"]) == ("repeated-reads", pytest.approx(30))
    assert advice in finding["change"]


def test_a_file_that_every_rank_reads_could_be_broadcast():
    copies = [posix("READ", 1024, MIB, 16, rank=rank) for rank in range(8)]
    [finding] = findings_of(*copies, ranks=8)
    assert (finding["kind"], finding["seconds"]) == ("repeated-reads", pytest.approx(14))
    assert "MPI_Bcast" in finding["change"]


def test_ranks_that_read_their_own_parts_repeat_nothing():
    ends = {rank: (rank + 1) * GIB - 1 for rank in range(8)}
    parts = [posix("READ", 1024, MIB, 16, rank=r, MAX_BYTE_READ=end) for r, end in ends.items()]
    assert stakes(*parts, ranks=8) == {}


def test_reading_back_what_was_written_anew_repeats_nothing():
    scratch = posix("READ", 8192, MIB, 40, MAX_BYTE_READ=GIB, WRITES=8192, BYTES_WRITTEN=8 * GIB)
    assert stakes(scratch) == {}


def test_a_sync_after_each_small_write():
    assert stakes(posix("WRITE", 5000, 256, 50, FSYNCS=5000)) == about(frequent_sync=49.5)


def test_a_sync_after_each_checkpoint_or_one_that_is_free_is_no_finding():
    assert stakes(posix("WRITE", 100, 64 * MIB, 50, FSYNCS=100)) == {}
    assert "frequent-sync" not in stakes(posix("WRITE", 10**7, 256, 10, FSYNCS=10**7))
    assert stakes(posix("WRITE", 5000, 64 * KIB, 50, FSYNCS=5000), file_system="tmpfs") == {}


def stream(writes, size, seconds, **counters):
    counters |= {"OPENS": 1, "WRITES": writes, "BYTES_WRITTEN": writes * size}
    return record("STDIO", "/run/out.txt", F_WRITE_TIME=seconds, **counters)


def test_a_flush_after_each_line():
    [finding] = findings_of(stream(10**6, 40, 20, FLUSHES=10**6))
    assert (finding["kind"], finding["seconds"]) == ("frequent-sync", pytest.approx(19.8, 0.01))
    assert "fflush" in finding["change"]


def test_a_stream_that_is_written_in_order_and_read_at_random():
    ends = {"MAX_BYTE_READ": 8 * 10**6, "MAX_BYTE_WRITTEN": 8 * 10**6}
    reads = {"READS": 10**6, "BYTES_READ": 8 * 10**6, "F_READ_TIME": 20}
    [finding] = findings_of(stream(10**6, 8, 2, SEEKS=10**6, F_META_TIME=10, **reads, **ends))
    assert (finding["kind"], finding["seconds"]) == ("random-access", pytest.approx(30, 0.01))
    assert "reads" in finding["text"]


def test_darshan_times_the_formatting_inside_tiny_stream_calls():
    assert stakes(stream(10**8, 20, 30)) == about(formatting=30)
    assert stakes(stream(10**7, 20, 80)) == about(formatting=10)
    assert stakes(stream(10**6, 8 * KIB, 30)) == {}
    assert "setvbuf" in findings_of(stream(10**7, 20, 80))[0]["change"]


def test_the_public_logs_have_these_findings_and_no_others():
    kinds = {"small-requests", "many-small-files", "metadata-storm", "random-access", "unaligned"}
    kinds |= {"repeated-reads", "frequent-sync", "formatting"}
    found = {
        (log.stem.partition("-")[0], each["kind"])
        for log in shared("darshan-logs/logs").iterdir()
        for each in findings(log)
        if each["kind"] in kinds
    }
    assert found == {
        ("dlio", "repeated-reads"),
        ("hdf5_file_opens_only", "metadata-storm"),
        ("partial_data_dxt", "small-requests"),
    }
