"""`weir show` on real runs and on Darshan's logs, held against the counters that dump prints."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest

from support import MIB, Dump, profile, shared, weir

TOPICS = re.findall(r"^  (\w+) ", weir("help", "show").stdout.partition("Topics:")[2], re.MULTILINE)


def show(topic, log, *options):
    return json.loads(weir("show", topic, log, "--json", *options).stdout)


def by_name(rows):
    return {row["name"]: row for row in rows}


def kinds(table):
    return [note["kind"] for note in table["notes"]]


def sample(pattern):
    return min(shared("darshan-logs/logs").glob(pattern + "*"))


def test_a_file_has_its_layers(tmp_path):
    log = profile(tmp_path, "dd", "if=/dev/zero", "of=data", "bs=1M", "count=8", "status=none").log
    file = by_name(show("files", log)["rows"])[str(tmp_path / "data")]
    posix = by_name(file["layers"])["POSIX"]
    assert (file["bytes_written"], posix["writes"], posix["ranks"]) == (8 * MIB, 8, 1)
    heading, *lines = weir("show", "files", log).stdout.splitlines()
    place = heading.index("File and layers")
    names = [line[place:] for line in lines]
    row = names.index(str(tmp_path / "data"))
    assert names[row + 1] == "  POSIX"
    assert lines[row].index("8.00 MiB") + 8 == heading.index("Written") + 7


def test_ranks_add_up_and_support_files_come_last(shared_job):
    rows = show("files", shared_job.log)["rows"]
    written = Counter()
    for record in shared_job.module("POSIX"):
        written[record.name] += record["BYTES_WRITTEN"]
    for name, total in written.items():
        assert by_name(by_name(rows)[name]["layers"])["POSIX"]["bytes_written"] == total
    order = [(row.get("kind") in ("support", "stream"), -row["seconds"]) for row in rows]
    assert order == sorted(order)
    assert max(layer["ranks"] for row in rows for layer in row["layers"]) == 3


def test_the_limit_can_be_lifted(tmp_path):
    log = profile(tmp_path, "touch", *(f"file{i}" for i in range(30))).log
    table = show("files", log)
    assert len(table["rows"]) == table["row_count"] >= 30
    assert f"and {table['row_count'] - 20} more" in weir("show", "files", log).stdout
    assert weir("show", "--all", "files", log).stdout.count(f"{tmp_path}/file") == 30
    assert show("files", log, "--limit=2")["rows"] == table["rows"][:2]


def test_processes_make_a_tree_and_names_stay_text(tmp_path):
    name = os.fsdecode(b"a\x1b[2J\n\xff")
    script = 'sleep 0; sh -c \'dd if=/dev/zero of="$0" bs=1M count=32; exit 3\' "$0"; :'
    log = profile(tmp_path, "sh", "-c", script, name).log
    outer, inner, dd, sleep = show("processes", log)["rows"]
    assert "parent" not in outer
    assert inner["parent"] == sleep["parent"] == outer["number"]
    assert (dd["parent"], dd["bytes_written"], inner["status"]) == (inner["number"], 32 * MIB, 3)
    heading, *lines = weir("show", "processes", log).stdout.splitlines()
    assert lines[2][heading.index("Command") :].startswith(
        "    dd if=/dev/zero of=a\\x1b[2J\\n\\xff"
    )
    assert f"{tmp_path}/a\\x1b[2J\\n\\xff\n" in weir("show", "files", log).stdout


def test_bad_usage_bad_logs_and_absent_data(tmp_path):
    log = profile(tmp_path, "true").log
    assert "files, " in weir("show", "nothing", log, status=2).stderr
    weir("show", "files", status=2)
    weir("show", "files", log, "--limit=0", status=2)
    assert weir("show", "types", log).stdout == "The log has no record of MPI datatypes.\n"
    assert kinds(show("types", log)) == ["no-data"]
    Path("cut").write_bytes(log.read_bytes()[:-9])
    result = weir("show", "files", "cut", status=1)
    assert "cut" in result.stderr
    assert not result.stdout


def test_datasets_count_toward_their_file_and_stripes_are_told():
    log = sample("ior_hdf5_example")
    dump, file = Dump(log), show("files", log)["rows"][0]
    layers = by_name(file["layers"])
    assert list(layers) == ["HDF5", "MPI-IO", "POSIX"]
    assert file["bytes_written"] == sum(each["BYTES_WRITTEN"] for each in dump.module("H5D"))
    assert layers["HDF5"]["ranks"] == len({each.rank for each in dump.module("H5D")})
    assert file["seconds"] == pytest.approx(max(layer["seconds"] for layer in layers.values()))
    assert file["stripes"] == [{"start": 0, "end": None, "stripe_size": MIB, "targets": [106]}]


def test_calls_add_up_over_ranks():
    log = sample("darshan-apmpi-2nodes")
    lines = re.findall(
        r"^APMPI\t(\d+)\t\d+\tMPI_ALLREDUCE_(\w+)\t(\S+)", weir("dump", log).stdout, re.M
    )

    def values(counter):
        return {int(rank): float(value) for rank, name, value in lines if name == counter}

    row, times = by_name(show("calls", log)["rows"])["MPI_Allreduce"], values("TOTAL_TIME")
    assert row["calls"] == sum(values("CALL_COUNT").values()) == sum(row["calls_by_size"])
    assert row["bytes"] == sum(values("TOTAL_BYTES").values())
    assert row["seconds"] == pytest.approx(sum(times.values()), abs=1e-3)
    assert row["slowest_rank"] == max(times, key=times.get)


def test_a_version_2_log_has_constructors_and_no_mpiio_bytes():
    log = sample("v2-mpi-io-test-x86_64-2.0.0")
    (row,) = show("types", log)["rows"]
    named = sum(each["COMBINER_NAMED"] for each in Dump(log).module("V2"))
    assert (row["name"], row["accesses"]) == ("MPI_COMBINER_NAMED", named)
    files = show("files", log)
    assert by_name(files["rows"][0]["layers"])["MPI-IO"]["bytes_written"] is None
    assert kinds(files) == ["version-2"]


def test_the_log_s_hints_are_told_from_the_program_s():
    log = sample("ior-PNETCDF")
    table = show("hints", log)
    (mpiio,) = Dump(log).module("MPI-IO")
    assert table["rows"] == [
        {"scope": "log", "key": "romio_no_indep_rw", "value": "true"},
        {"scope": "log", "key": "cb_nodes", "value": "4"},
        {"scope": "file", "calls": mpiio["HINTS"], "name": mpiio.name},
    ]
    assert kinds(table) == ["log-hints", "counts-only"]


@pytest.mark.parametrize("topic", TOPICS)
def test_every_darshan_log_gives_rows_or_says_why_not(topic):
    for log in shared("darshan-logs/logs").iterdir():
        table = show(topic, log, "--limit=50")
        assert bool(table["rows"]) != ("no-data" in kinds(table)), log
        assert sum(row.get("share") or 0 for row in table["rows"]) <= 1.001, log
