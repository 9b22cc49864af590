"""Point-to-point calls count what moved, for the call that asked for it."""

import pytest

from mpi_jobs import FLAGS, LOG, by_name, moved, pairs, rows, run_case
from support import MPICH, build, run, weir


def exchange(mpi, case, ranks=2):
    return run_case(mpi, "mpi_messages.c", case, ranks)


def test_every_mode_of_sending(mpi):
    exchange(mpi, "modes")
    blocking = ["Send", "Bsend", "Rsend", "Ssend"]
    sends = [*blocking, *(f"I{n.lower()}" for n in blocking), *(f"{n}_init" for n in blocking)]
    sent = {name: ([4 * count], [0]) for count, name in enumerate(sends, start=1)}
    assert moved() == sent | {"Irecv": ([0], [4 * 78])}
    assert pairs() == {(0, 1): (12, 4 * 78)}


def test_short_wildcard_and_matched_receives(mpi):
    exchange(mpi, "receives")
    assert moved() == {
        "Send": ([24], [0]),
        "Recv": ([0], [4]),
        "Mrecv": ([0], [8]),
        "Imrecv": ([0], [12]),
        "Sendrecv": ([20, 24], [24, 20]),
        "Sendrecv_replace": ([28, 0], [0, 28]),
    }
    assert by_name("calls")["MPI_Recv"]["calls_by_size"] == [2] + [0] * 9
    assert pairs() == {(0, 1): (6, 72), (1, 0): (1, 24)}


def test_null_peers_and_cancelled_and_freed_requests(mpi):
    exchange(mpi, "nothing_moves")
    assert moved() == pairs() == {}
    calls = by_name("calls")
    assert calls["MPI_Irecv"]["calls_by_rank"] == [3, 3]
    assert not any("calls_by_size" in calls[name] for name in ["MPI_Send", "MPI_Recv", "MPI_Irecv"])


def test_every_form_of_wait_and_test(mpi):
    exchange(mpi, "completions")
    each = [4 * (sum(range(1, 17)) + 16 * 50)] * 2
    assert moved() == {"Send": (each, [0, 0]), "Irecv": ([0, 0], each)}
    assert by_name("calls")["MPI_Irecv"]["calls_by_size"][:2] == [32, 32]


def test_persistent_requests_outlive_their_communicator_and_type(mpi):
    exchange(mpi, "persistent")
    assert moved() == {"Send_init": ([120, 120], [0, 0]), "Recv_init": ([0, 0], [120, 120])}
    assert sum(by_name("calls")["MPI_Recv_init"]["calls_by_size"]) == 10
    assert pairs() == {(0, 1): (5, 120), (1, 0): (5, 120)}


def test_partitioned_large_count_and_nonblocking_exchanges():
    exchange(MPICH, "version_4")
    assert {name.removesuffix("_c"): each for name, each in moved().items()} == {
        "Psend_init": ([240], [0]),
        "Precv_init": ([0], [240]),
        "Sendrecv": ([12, 12], [12, 12]),
        "Isendrecv": ([24, 24], [24, 24]),
        "Isendrecv_replace": ([28, 28], [28, 28]),
    }


def test_threads_reuse_handles_and_end_each_other_s_requests(mpi):
    exchange(mpi, "threads", ranks=1)
    assert moved() == {"Send": ([400], [0]), "Issend": ([640000], [0]), "Irecv": ([0], [640400])}
    calls = by_name("calls")
    assert calls["MPI_Irecv"]["calls"] == sum(calls["MPI_Irecv"]["calls_by_size"]) == 80004
    assert calls["MPI_Wait"]["calls"] == 160004
    assert pairs() == {(0, 0): (80004, 640400)}


def test_a_ring_with_wildcard_receives_gives_the_exact_matrix(mpi):
    exchange(mpi, "ring", ranks=4)
    assert pairs() == {(rank, (rank + 1) % 4): (10, 40 * (rank + 1)) for rank in range(4)}
    assert [row["from"] for row in rows("peers")] == [3, 2, 1, 0]
    assert "Rank 3 sent the most, 160 B" in weir("show", "peers", LOG).stdout
    row = by_name("calls")["MPI_Sendrecv"]
    times = row["nanoseconds_by_rank"]
    assert row["ranks"] == [0, 1, 2, 3]
    assert row["slowest_rank"] == times.index(max(times))
    assert row["seconds"] == pytest.approx(sum(times) / 1e9, abs=1e-8)
    assert 0 < row["shortest_call_seconds"] <= row["seconds"] / 40 <= row["longest_call_seconds"]


def test_pcontrol_pauses_and_resumes(mpi):
    exchange(mpi, "paused")
    calls = by_name("calls")
    assert (calls["MPI_Sendrecv"]["calls"], calls["MPI_Pcontrol"]["calls"]) == (40, 6)
    assert "MPI_Comm_split" not in calls
    assert pairs() == {(0, 1): (20, 80), (1, 0): (20, 160)}
    assert {row["members"]: row["collectives"] for row in rows("comms")} == {"0-1": 0, "1-0": 2}


def test_calls_fail_as_they_do_unprofiled(mpi):
    plain = run(*mpi.launch(2), build("mpi_messages.c", *FLAGS, mpi=mpi), "failures").stdout
    assert plain.count("truncated") == 16
    assert "truncated: 0" not in plain
    assert exchange(mpi, "failures").stdout == plain
    assert by_name("calls")["MPI_Send"]["calls_by_rank"] == [2, 48]
    assert moved() == {"Send": ([0, 16 * 812], [0, 0]), "Irecv": ([0], [16 * 12])}
    assert pairs() == {(1, 0): (48, 16 * 812)}
