"""Who waited for whom, in jobs that hang, checkpoint or run more than one world."""

import json
import shlex

from mpi_jobs import FLAGS, LOG, by_name, pairs, rows, run_case
from support import OPEN_MPI, build, weir

SOURCE = "mpi_waits.c"


def summary():
    return json.loads(weir("summary", "--json", LOG).stdout)


def members(name):
    return sorted(row["members"] for row in rows("comms") if row.get("name") == name)


def test_a_call_that_never_returned_has_its_site_and_its_time(mpi):
    program = build(SOURCE, *FLAGS, "-g", mpi=mpi)
    weir("run", "-q", "-o", LOG, "--", *mpi.launch(3), program, "hang", status=3)
    receive = by_name("calls")["MPI_Recv"]
    assert receive["calls_by_rank"] == [1, 1]
    assert receive["seconds"] > 5
    sites = {call["function"]: call["site"] for call in summary()["calls"]}
    assert "mpi_waits.c:" in sites["MPI_Recv"]


def test_the_slowest_rank_is_not_one_that_waits_in_mpi_io(mpi):
    run_case(mpi, SOURCE, "checkpoint", 3)
    assert summary()["split"]["slowest_rank"] == 1


def test_spawned_ranks_follow_their_parents():
    program = build(SOURCE, *FLAGS, mpi=OPEN_MPI)
    weir("run", "-q", "--trace", "-o", LOG, "--", *OPEN_MPI.launch(1), program, "spawn")
    answer = summary()
    assert (answer["ranks"], answer["split"]["slowest_rank"]) == (3, 0)
    assert "worlds" in [note["kind"] for note in answer["notes"]]
    assert by_name("calls")["MPI_Init"]["calls_by_rank"] == [1, 1, 1]
    assert pairs() == {(1, 2): (1, 8), (2, 1): (1, 8)}
    assert members("MPI_COMM_WORLD") == ["1-2"]
    calls = map(json.loads, weir("dump", "--dxt", "--format", "json", LOG).stdout.splitlines())
    rings = [call["name"] for call in calls if call["function"] == "MPI_Sendrecv_replace"]
    assert sorted(rings) == ["1->2", "2->1"]


def test_launches_in_turn_share_ranks_but_not_communicators(mpi):
    program = str(build(SOURCE, *FLAGS, mpi=mpi))
    script = ";".join(shlex.join([*map(str, mpi.launch(n)), program, "ring"]) for n in (2, 3))
    weir("run", "-q", "-o", LOG, "--", "sh", "-c", script)
    assert summary()["ranks"] == 3
    assert members("MPI_COMM_WORLD") == ["0-1", "0-2"]
    copies = [row for row in rows("comms") if row.get("origin") == "MPI_Comm_dup"]
    assert sorted((row["bytes"], row["parent"]) for row in copies) == [
        (16, "MPI_COMM_WORLD"),
        (36, "MPI_COMM_WORLD"),
    ]


def test_types_of_targets_and_of_packing_are_used(mpi):
    run_case(mpi, SOURCE, "types", 2)
    assert {name: (row["uses"], row["bytes"]) for name, row in by_name("types").items()} == {
        "MPI_COMBINER_VECTOR": (2, 24),
        "MPI_COMBINER_CONTIGUOUS": (4, 120),
    }
