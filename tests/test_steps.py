"""Launches stay apart as steps, and a job of several hosts is described as it would be on one."""

import json
import os
import shlex

import pytest

from hosts import cluster_in
from support import BUILD, OPEN_MPI, REPO, build, weir


def show(topic, log):
    return json.loads(weir("show", "--json", topic, log).stdout)["rows"]


def summary(log):
    return json.loads(weir("summary", "--json", log).stdout)


def launch(ranks, size, name, kib):
    """Ranks that only a launcher's variables make. Each writes a file of its own."""
    return "".join(
        f"RANK={rank} WORLD_SIZE={size} LC_ALL=C "
        f"dd if=/dev/zero of={name}{rank} bs=1k count={kib}\n"
        for rank in ranks
    )


def written(step):
    return {
        file["name"].rpartition("/")[2]: file["bytes_written"]
        for file in step["files"]
        if file["bytes_written"]
    }


def test_steps_keep_their_own_files_and_missing_ranks_through_a_merge():
    script = launch([0, 1], 2, "a", 1) + "cp a0 copy\n" + launch([0], 2, "b", 3)
    for log in ("one.darshan", "two.darshan"):
        weir("run", "-q", "-o", log, "--", "sh", "-c", script)
    first, second = show("steps", "one.darshan")
    assert (first["ranks"], first["hosts"], first["missing_ranks"]) == (2, 1, 0)
    assert (first["bytes_written"], second["bytes_written"]) == (2048, 3072)
    assert (written(first), written(second)) == ({"a0": 1024, "a1": 1024}, {"b0": 3072})
    assert second["missing"] == "rank 1"
    assert "of=b0" in second["name"]
    assert second["start_seconds"] >= first["start_seconds"] + first["elapsed_seconds"]

    job = summary("one.darshan")
    assert (job["mpi"], job["ranks"], job["hosts"], len(job["steps"])) == (False, 2, 1, 2)
    assert "1 of 2 ranks (rank 1) in step 1." in job["notes"][0]["text"]
    text = weir("summary", "one.darshan").stdout
    assert "2 ranks, 2 steps" in text
    assert "MPI" not in job["verdict"]
    assert "Wall time Computing I/O Metadata" in " ".join(text.split())

    weir("merge", "-o", "both.darshan", "one.darshan", "two.darshan")
    keys = ("step", "first_rank", "bytes_written", "missing")
    assert [tuple(map(step.get, keys)) for step in show("steps", "both.darshan")] == [
        (0, 0, 2048, None),
        (1, 0, 3072, "rank 1"),
        (2, 2, 2048, None),
        (3, 2, 3072, "rank 3"),
    ]


def test_what_a_script_does_around_its_only_launch_is_not_the_steps():
    weir("run", "-q", "-o", "log", "--", "sh", "-c", launch([0, 1], 2, "a", 1) + "cp a0 copy")
    (step,) = show("steps", "log")
    assert step["bytes_written"] == 2048


# What the ranks' records must agree on to come out right, and does not depend on timing.
RESOLVED = {
    "comms": ["origin", "size", "members", "messages", "collectives", "bytes"],
    "peers": ["from", "to", "messages", "bytes"],
    "sites": ["name", "calls", "rank_count", "bytes_sent"],
    "types": ["name", "tree"],
    "hints": ["name", "calls"],
    "regions": ["name", "calls", "ranks"],
    "steps": ["step", "name", "ranks", "first_rank", "missing_ranks"],
}


def own_rows(topic, log):
    """What starts ranks on other hosts has sites of its own."""
    return [row for row in show(topic, log) if topic != "sites" or "report_tour" in row["name"]]


def resolved(log):
    tables = {
        topic: sorted(json.dumps([row.get(key) for key in keys]) for row in own_rows(topic, log))
        for topic, keys in RESOLVED.items()
    }
    tables["files"] = {
        row["name"]: row["bytes_written"]
        for row in show("files", log)
        if "kind" not in row and row["bytes_written"]
    }
    assert all(tables.values())
    return tables


@pytest.mark.plain_build_only
def test_a_script_on_three_hosts_reads_as_on_one(tmp_path):
    flags = [f"-I{REPO}/include", "-Wl,--no-as-needed", BUILD / "lib/libweirtimers.so"]
    program = build("report_tour.c", "-g", *flags, f"-Wl,-rpath,{BUILD}/lib", mpi=OPEN_MPI)

    def script(launcher):
        commands = [[*OPEN_MPI.launch(2), program, "a"], [*launcher, program, "b"]]
        return [
            "sh",
            "-ec",
            "\n".join(shlex.join(map(str, each)) for each in (*commands, commands[0])),
        ]

    weir("run", "-q", "-o", "one", "--", *script(OPEN_MPI.launch(6)))
    with cluster_in(tmp_path) as cluster:
        command = script(cluster.launch(OPEN_MPI, 2))
        cluster.first.run(BUILD / "bin/weir", "run", "-q", "-o", "three", "--", *command)
    assert resolved("three") == resolved("one")
    assert [step["hosts"] for step in show("steps", "three")] == [1, 3, 1]
    job = summary("three")
    assert job["hosts"] == 3
    assert "clocks" in [note["kind"] for note in job["notes"]]
    assert "6 ranks on 3 hosts, 3 steps" in weir("summary", "three").stdout


def test_a_damaged_part_is_named_and_kept_and_joins_once_it_is_mended(tmp_path):
    def run_rank(rank):
        environment = {**os.environ, "RANK": str(rank), "WORLD_SIZE": "3"}
        weir("run", "-q", "-o", "log", "--", "cp", __file__, f"copy{rank}", env=environment)

    run_rank(0)
    (part,) = tmp_path.glob("*.parts/s-*")
    run_rank(1)
    sound = part.read_bytes()
    part.write_bytes(sound[:-10])
    (tmp_path / "log").unlink()
    assert part.name in weir("recover", "log").stderr
    assert [note["kind"] for note in summary("log")["notes"]][:2] == [
        "missing-ranks",
        "damaged-parts",
    ]
    assert show("steps", "log")[0]["missing"] == "ranks 0, 2"
    part.write_bytes(sound)
    weir("recover", "log")
    assert show("steps", "log")[0]["missing"] == "rank 2"
