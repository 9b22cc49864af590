"""Each form of each collective counts what a rank gave and got, and reads no ignored argument."""

import pytest

from mpi_jobs import moved, pairs, rows, run_case
from support import MPICH, MPIS

# Debian's Open MPI has only the forms of MPI 3.
FORMS = [(mpi, form) for mpi in MPIS for form in ["BLOCKING", "NONBLOCKING"]]
FORMS += [(MPICH, "PERSISTENT"), (MPICH, "LARGE_COUNT")]
each_form = pytest.mark.parametrize(("library", "form"), FORMS, ids=lambda x: getattr(x, "name", x))

# The integers that each rank gives and gets.
WITHIN = {
    "Bcast": ([0, 2, 0], [2, 0, 2]),
    "Reduce": ([2, 2, 2], [0, 2, 0]),
    "Allreduce": ([2, 2, 2], [2, 2, 2]),
    "Scan": ([2, 2, 2], [2, 2, 2]),
    "Exscan": ([2, 2, 2], [0, 2, 2]),
    "Reduce_scatter": ([6, 6, 6], [1, 2, 3]),
    "Reduce_scatter_block": ([6, 6, 6], [2, 2, 2]),
    "Gather": ([2, 2, 2], [0, 6, 0]),
    "Gatherv": ([1, 2, 3], [0, 6, 0]),
    "Scatter": ([0, 6, 0], [2, 2, 2]),
    "Scatterv": ([0, 6, 0], [1, 2, 3]),
    "Allgather": ([2, 2, 2], [6, 6, 6]),
    "Allgatherv": ([1, 2, 3], [6, 6, 6]),
    "Alltoall": ([6, 6, 6], [6, 6, 6]),
    "Alltoallv": ([6, 6, 6], [6, 6, 6]),
    "Alltoallw": ([12, 12, 12], [12, 12, 12]),
}
BETWEEN = {
    "Bcast": ([0, 2, 0], [0, 0, 2]),
    "Reduce": ([0, 0, 2], [0, 2, 0]),
    "Gather": ([0, 0, 2], [0, 2, 0]),
    "Scatterv": ([0, 1, 0], [0, 0, 1]),
    "Allgather": ([2, 2, 2], [2, 2, 4]),
    "Alltoall": ([2, 2, 4], [2, 2, 4]),
    "Reduce_scatter_block": ([4, 4, 4], [2, 2, 4]),
}
EDGES = {
    "line": [(0, 1), (1, 0), (1, 2), (2, 1)],
    "star": [(2, 0), (0, 2), (2, 1), (1, 2)],
    "one_way": [(0, 2)],
}


def starts(form):
    return 2 if form == "PERSISTENT" else 1


def in_bytes(form, integers):
    spell = {"NONBLOCKING": lambda name: f"I{name.lower()}", "PERSISTENT": "{}_init".format}
    return {
        spell.get(form, str)(name): tuple([4 * starts(form) * n for n in side] for side in sides)
        for name, sides in integers.items()
    }


def collect(library, form, case):
    run_case(library, "mpi_collectives.c", case, 3, f"-D{form}")
    return {name.removesuffix("_c"): each for name, each in moved().items()}


@each_form
@pytest.mark.parametrize("case", ["two_buffers", "in_place"])
def test_within_a_group(library, form, case, monkeypatch):
    # MPICH 4.0's default algorithm fails a persistent scatter, unprofiled too.
    monkeypatch.setenv("MPIR_CVAR_ISCATTER_INTRA_ALGORITHM", "tsp_tree")
    expected = in_bytes(form, WITHIN)
    assert collect(library, form, case) == expected
    [world] = rows("comms")
    assert world["collectives"] == 3 * len(WITHIN) * starts(form)
    assert world["bytes"] == sum(sum(sent) for sent, _ in expected.values())
    assert pairs() == {}


@each_form
def test_between_groups(library, form):
    messages = {"Send": ([20], [0]), "Recv": ([0], [20])}
    assert collect(library, form, "between_groups") == in_bytes(form, BETWEEN) | messages
    assert pairs() == {(1, 2): (1, 20)}


@each_form
@pytest.mark.parametrize("topology", EDGES)
def test_among_neighbours(library, form, topology):
    edges = EDGES[topology]
    sides = [[2 * sum(edge[end] == rank for edge in edges) for rank in range(3)] for end in (0, 1)]
    kinds = ["allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"]
    expected = in_bytes(form, {f"Neighbor_{kind}": sides for kind in kinds})
    assert collect(library, form, topology) == expected
    assert pairs() == dict.fromkeys(edges, (5 * starts(form), 40 * starts(form)))
