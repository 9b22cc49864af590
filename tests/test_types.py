"""Datatypes and views in `weir show types`, against programs/types_*."""

import json
import os

import pytest

from support import MPICH, Dump, build, run, weir

LOG = "job.darshan"


def show(log=LOG):
    return json.loads(weir("show", "types", "--json", log).stdout)


def record(mpi, ranks, *command, **options):
    """Profile a job, and give its output, which must be the same as without Weir."""
    plain = run(*mpi.launch(ranks), *command)
    done = weir("run", "-q", "-o", LOG, "--", *mpi.launch(ranks), *command, **options)
    # MPICH's datatype engine reports handles that were never freed.
    assert (done.stdout, "leak" in done.stderr) == (plain.stdout, "leak" in plain.stderr)
    return done.stdout


def case(mpi, name, ranks=1, **options):
    record(mpi, ranks, build("types_cases.c", mpi=mpi), name, **options)
    return show()


def by_combiner(table):
    rows = {row["tree"]["combiner"]: row for row in table["rows"]}
    assert len(rows) == len(table["rows"])
    return rows


def measures(tree):
    return tuple(tree[key] for key in ("bytes", "extent", "pieces", "shortest", "longest"))


def kinds(table):
    return {note["kind"] for note in table["notes"]}


def starts(tree):
    return [(each["world_rank"], each["starts"]) for each in tree["ranks"]]


# The size, extent and pieces of each, and its arguments.
EVERY = {
    "contiguous": ((18, 24, 4, 2, 6), {"count": 3}),
    "vector": ((24, 40, 3, 8, 8), {"count": 3, "blocklength": 2, "stride": 4}),
    "hvector": ((24, 40, 3, 8, 8), {"stride": -16, "lower_bound": -32}),
    "indexed": ((16, 24, 2, 4, 12), {"blocklengths": [1, 2, 1], "displacements": [0, 1, 5]}),
    "hindexed": ((12, 12, 2, 4, 8), {"blocklengths": [1, 2], "displacements": [8, 0]}),
    "indexed_block": ((24, 28, 2, 12, 12), {"blocklength": 3, "displacements": [0, 4]}),
    "hindexed_block": ((24, 24, 1, 24, 24), {"blocklength": 3, "displacements": [0, 12]}),
    "subarray": ((24, 96, 2, 12, 12), {"sizes": [4, 6], "subsizes": [2, 3], "order": "c"}),
    "darray": (
        (36, 60, 2, 12, 24),
        {"distribs": ["none", "cyclic"], "dargs": ["default", 2], "order": "fortran", "size": 2},
    ),
    "resized": ((4, 12, 1, 4, 4), {"lb": -1, "lower_bound": -1}),
    "dup": ((16, 16, 1, 16, 16), {}),
    "struct": ((32, 40, 3, 4, 16), {"displacements": [0, 4, 16, 24]}),
}


def test_every_combiner_has_its_tree_though_handles_are_reused(mpi):
    rows = by_combiner(case(mpi, "every", 2))
    assert rows.keys() == EVERY.keys()
    for name, (expected, arguments) in EVERY.items():
        row, uses = rows[name], 4 if name == "struct" else 2
        assert measures(row["tree"]) == expected, name
        assert arguments.items() <= row["tree"].items(), name
        assert (row["uses"], row["ranks"]) == (uses, 2), name
        assert row["bytes"] == (60 if name == "darray" else uses * expected[0]), name
    assert starts(rows["subarray"]["tree"]) == [(0, [0, 1]), (1, [1, 1])]
    dealt = rows["darray"]["tree"]["ranks"]
    assert [(each["rank"], each["bytes"]) for each in dealt] == [(0, 36), (1, 24)]
    real, pair, integer, inner = rows["struct"]["tree"]["types"]
    assert (real["combiner"], real["precision"], real["range"]) == ("f90_real", 6, 30)
    assert (pair["combiner"], integer["combiner"]) == ("f90_complex", "f90_integer")
    assert rows["dup"]["tree"]["types"] == [inner]
    assert inner["types"][0]["combiner"] == "MPI_DOUBLE"
    keys = [(each.rank, each["KEY"]) for each in Dump(LOG).module("TYPE")]
    assert len(keys) == len(set(keys))


def test_large_count_constructors_equal_the_classic_ones():
    rows = by_combiner(case(MPICH, "large"))
    assert rows["vector"]["uses"] == 2
    assert measures(rows["subarray"]["tree"]) == EVERY["subarray"][0]
    assert measures(rows["struct"]["tree"]) == (6, 12, 2, 2, 4)


def test_uses_and_views_survive_anonymising_and_merging(mpi, tmp_path):
    table = case(mpi, "uses", 2)
    cell, tile = table["rows"]
    # A write, a broadcast, a put and a short receive on each rank.
    assert (cell["uses"], cell["bytes"]) == (8, 2 * 8 * (12 + 5 + 3 + 1))
    path = str(tmp_path / 'gr"id')
    assert cell["files"] == [{"role": "etype", "views": 2, "name": path}]
    assert tile["files"] == [{"role": "filetype", "views": 2, "name": path}]
    text = [line.strip() for line in weir("show", "types", LOG).stdout.splitlines()]
    assert text[-7:] == [
        "subarray ndims=2 sizes=[4,6] subsizes=[4,3] order=c",
        "size 96 B, extent 192 B, 4 pieces of 24 B",
        "on rank 0: starts=[0,0]",
        "on rank 1: starts=[0,3]",
        "contiguous count=2",
        "MPI_INT",
        f"filetype in 2 views of {path}",
    ]

    weir("convert", "--anonymize", LOG, "-o", "hidden.darshan")
    hidden = show("hidden.darshan")["rows"][1]
    assert hidden["tree"] == tile["tree"]
    files = json.loads(weir("show", "files", "--json", "hidden.darshan").stdout)["rows"]
    assert hidden["files"][0]["name"] in {row["name"] for row in files} - {path}

    os.rename(LOG, "first.darshan")
    case(mpi, "uses", 2)
    weir("merge", "first.darshan", LOG, "-o", "both.darshan")
    both = show("both.darshan")["rows"][1]
    assert (both["views"], both["tree"]["types"]) == (4, tile["tree"]["types"])


@pytest.mark.parametrize("flags", [[], ["-DUSE_MPI_F08"]], ids=["use-mpi", "use-mpi_f08"])
def test_a_subarray_from_fortran(mpi, flags):
    record(mpi, 2, build("types_subarray.F90", *flags, mpi=mpi))
    (row,) = show()["rows"]
    tree = row["tree"]
    assert (tree["sizes"], tree["subsizes"], tree["order"]) == ([4, 6], [2, 3], "fortran")
    assert starts(tree) == [(0, [1, 0]), (1, [1, 3])]
    assert measures(tree) == (24, 96, 3, 8, 8)
    assert (tree["types"][0]["combiner"], row["views"]) == ("MPI_INTEGER", 2)


@pytest.mark.parametrize(("oracle", "count"), [("pack", 1500), ("view", 300)])
def test_random_types_have_the_pieces_that_mpi_shows(mpi, oracle, count):
    command = [build("types_random.c", mpi=mpi), oracle, 1, count]
    printed = record(mpi, 1, *command)
    trees = {row["tree"]["extent"]: row["tree"] for row in show()["rows"] if "tree" in row}
    assert len(printed.splitlines()) == count
    for line in printed.splitlines():
        extent, size, *pieces = map(int, line.split())
        assert measures(trees[extent]) == (size, extent, *pieces), json.dumps(trees[extent])


def test_threads_decode_at_the_same_time(mpi):
    rows = case(mpi, "threads")["rows"]
    seen = {row["tree"].get("count", 1): (row["uses"], row["tree"]["pieces"]) for row in rows}
    assert seen == {1: (2000, 1), **{count: (400, count) for count in range(2, 7)}}
    assert {row["tree"]["lower_bound"] for row in rows} == {-1}


def nodes(tree):
    return [tree, *(node for child in tree["types"] for node in nodes(child))]


def test_long_deep_and_shared_types_stay_bounded(mpi):
    table = case(mpi, "huge")
    trees = {name: row["tree"] for name, row in by_combiner(table).items()}
    long, deep, shared = trees["indexed"], trees["contiguous"], trees["struct"]
    assert measures(long) == (1_500_000, 2_999_999, 1_000_000, 1, 2)
    assert (long["displacements"], long["omitted"]) == (list(range(0, 96, 3)), 1_000_000 - 32)
    assert measures(deep) == (5, 5, None, None, None)
    assert [node.get("cut", False) for node in nodes(deep)] == [False] * 64 + [True]
    assert measures(shared) == (2**18, 2**18, None, None, None)
    assert len(nodes(shared)) == 256
    assert shared["abridged"]
    assert len(Dump(LOG).module("TYPE")) < 150
    assert kinds(table) == {"long-types", "cut-types"}


def test_many_types_fold_and_leave_room_for_files(mpi):
    table = case(mpi, "many", env={**os.environ, "WEIR_MEMORY": "4M"})
    rows = table["rows"]
    assert rows[0]["name"] == "other"
    assert 100 < len(rows) < 1000
    assert {row["uses"] for row in rows[1:]} == {2}
    assert sum(row["uses"] for row in rows) == 40_000
    assert sum(row["bytes"] for row in rows) == 160_000
    assert kinds(table) == {"folded-types"}
    assert sum("/file" in each.name for each in Dump(LOG).module("STDIO")) == 500
