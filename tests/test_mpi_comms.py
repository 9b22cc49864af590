"""Communicators are put together from their members' records, and followed through reuse."""

import pytest

from mpi_jobs import by_name, moved, pairs, rows, run_case


def play(mpi, case, ranks=2):
    return run_case(mpi, "mpi_comms.c", case, ranks)


def pick(topic, *keys):
    return [tuple(row.get(key) for key in keys) for row in rows(topic)]


def test_names_origins_and_members(mpi):
    play(mpi, "family", ranks=6)
    assert set(pick("comms", "name", "origin", "parent", "members", "collectives")) == {
        ("MPI_COMM_WORLD", None, None, "0-5", 0),
        ("MPI_COMM_SELF", None, None, "each of 0-5", 6),
        ("back", "MPI_Comm_split", "MPI_COMM_WORLD", "5-0", 0),
        ("even", "MPI_Comm_split", "back", "0-4:2", 0),
        ("odd", "MPI_Comm_split", "back", "1-5:2", 0),
        ("inter", "MPI_Intercomm_create", None, "0-4:2 | 1-5:2", 0),
        ("merged", "MPI_Intercomm_merge", "inter", "1-5:2,0-4:2", 6),
    }


def test_nonblocking_copies_are_told_apart_whenever_they_are_first_used(mpi):
    play(mpi, "copies")
    copies = [row for row in rows("comms") if row.get("origin") == "MPI_Comm_idup"]
    assert sorted(row["bytes"] for row in copies) == [0, 8, 804]
    assert {row["members"] for row in copies} == {"0-1"}


def test_a_reused_handle(mpi):
    play(mpi, "reuse")
    assert pairs() == {(0, 1): (3, 12), (1, 0): (3, 24)}
    made = {("0-1", None, 0), ("0-1", 3, 12), ("1-0", 3, 24)}
    assert set(pick("comms", "members", "creations", "bytes")) == made


def test_a_window_on_a_reordered_communicator(mpi):
    play(mpi, "window", ranks=3)
    assert moved() == {
        "Put": ([4], [0]),
        "Get": ([0], [8]),
        "Accumulate": ([12], [0]),
        "Get_accumulate": ([0], [16]),
        "Fetch_and_op": ([4], [4]),
        "Compare_and_swap": ([8], [4]),
        "Rput": ([20], [0]),
        "Rget": ([0], [24]),
        "Raccumulate": ([28], [0]),
        "Rget_accumulate": ([32], [32]),
        "Send": ([40], [0]),
        "Recv": ([0], [40]),
    }
    assert pairs() == {(0, 2): (7, 108), (2, 0): (7, 128)}
    assert by_name("comms")["back"]["bytes"] == 196


def test_calls_from_callbacks(mpi):
    play(mpi, "callbacks")
    assert moved() == {
        "Allreduce": ([12, 12], [12, 12]),
        "Bcast": ([0, 28], [28, 0]),
        "File_write_at_all": ([20, 20], [0, 0]),
    }
    assert set(pick("comms", "name", "collectives")) == {("MPI_COMM_WORLD", 0), ("back", 4)}


@pytest.mark.plain_build_only
def test_memory_does_not_grow_with_handles_that_are_freed(mpi):
    early, late = map(int, play(mpi, "churn", ranks=1).stdout.split())
    assert 0 < early == late
    assert moved() == {"Send_init": ([6_000_000], [0]), "Irecv": ([0], [6_000_000])}
    assert set(pick("comms", "creations", "messages")) == {(None, 0), (10**6, 10**6)}
