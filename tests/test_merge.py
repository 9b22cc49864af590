"""weir merge conserves counts, and puts jobs side by side on one time axis."""

import json
import re
import resource
import shutil
from pathlib import Path

import pytest

from darshan_builder import FILE_ID
from made_logs import POSIX, START, events, heat, heat_of, lineage, make_log, posix, ring_job, trace
from support import Dump, profile, shared, weir
from trailer_builder import KEYS, VARINT, with_trailer

OUT = Path("out.darshan")


def merge(*logs, **options):
    notes = weir("merge", "-o", OUT, *logs, **options).stderr
    return Dump(OUT.resolve()), notes


def written(dump):
    return sorted((each.name, each.rank, each["BYTES_WRITTEN"]) for each in dump.module("POSIX"))


def summary(log):
    return json.loads(weir("summary", "--json", log).stdout)


def totals(*dumps):
    sums = {}
    for record in (record for dump in dumps for record in dump.records):
        for name in {"OPENS", "WRITES", "BYTES_READ", "BYTES_WRITTEN", "MKDIRS", "COLL_OPENS"}:
            key = record.module, record.name, name
            sums[key] = sums.get(key, 0) + record.counters.get(name, 0)
    return sums


def script(tmp_path, name):
    (tmp_path / name).mkdir()
    return profile(tmp_path / name, "sh", "-c", "mkdir d; echo x >>../f; /bin/echo y >>../f; :")


def test_jobs_lie_side_by_side_in_order_of_starting():
    late = make_log("late", posix(1, 1, 30), trace(1, 1, 1, 2), ranks=2, start=20, job_id=8)
    early = make_log("early", posix(1, 2, 5), trace(1, 2, 1, 2), ranks=3)
    dump, notes = merge(late, early)
    assert notes == ""
    assert written(dump) == [("/data/a", 2, 5), ("/data/a", 4, 30)]
    stamps = [r.pick("F_OPEN_START_TIMESTAMP", "F_READ_START_TIMESTAMP") for r in dump.records]
    assert stamps == [(0.5, 0), (20.5, 0)]
    assert events(OUT) == [(2, 1, 2), (4, 21, 22)]
    facts = [dump.header[key] for key in ("nprocs", "start_time", "run time", "uid", "jobid")]
    assert facts == ["5", str(START), "30.0000", "1000", "-1"]


def test_heat_maps_of_a_short_and_a_long_job_share_an_axis():
    long = make_log("long", heat(0, 0.8, range(125)), seconds=100)
    short = make_log("short", heat(0, 0.1, [101] * 10), start=51, seconds=1)
    maps = merge(long, short)[0].module("HEATMAP")
    assert [each["F_BIN_WIDTH_SECONDS"] for each in maps] == [0.8, 0.8]
    assert heat_of(maps[0]) == list(range(125))
    assert heat_of(maps[1]) == [0] * 63 + [202, 808] + [0] * 60


def test_bins_widen_to_span_the_gap_and_lose_no_byte():
    first = make_log("first", heat(0, 0.1, [7] * 10), seconds=1)
    second = make_log("second", heat(0, 0.8, [1001] * 125), start=1001, seconds=100)
    maps = merge(first, second)[0].module("HEATMAP")
    assert [each["F_BIN_WIDTH_SECONDS"] for each in maps] == [6.4, 6.4]
    assert heat_of(maps[0]) == [70] + [0] * 172
    assert sum(heat_of(maps[1])[156:]) == sum(heat_of(maps[1])) == 125125


def test_leftover_logs_of_one_job_keep_their_ranks():
    logs = [
        make_log(
            f"{step}-{rank}", posix(1, rank, 10 + step, opened=4), ranks=3, start=step, seconds=0
        )
        for step, rank in [(0, 0), (0, 2), (9, 0), (9, 1), (9, 2)]
    ]
    dump, notes = merge(*logs)
    assert [each[1:] for each in written(dump)] == [(0, 10), (2, 10), (3, 19), (4, 19), (5, 19)]
    assert (dump.header["run time"], dump.header["weir_unfinished"]) == ("13.0000", "1")
    assert "no leftover log was given for 1 of the 6 ranks" in notes


def test_leftover_logs_whose_job_ids_are_pids():
    logs = [make_log(f"{i}", posix(1, i, 5), ranks=2, job_id=100 + i, seconds=0) for i in (0, 1)]
    assert merge(*logs)[0].header["nprocs"] == "2"


def test_shared_records_of_unequal_jobs_are_pooled():
    """The ranks spent 1 and 3 s, and then 4, 5 and 6 s."""
    two = make_log("a", posix(1, -1, 20, seconds=4, spread=(1, 0, 1, 3, 1)), ranks=2)
    three = make_log("b", posix(1, -1, 30, seconds=15, spread=(0, 2, 4, 6, 2 / 3)), ranks=3)
    (record,) = merge(two, three)[0].records
    assert (record.rank, *record.pick("BYTES_WRITTEN", "FASTEST_RANK", "SLOWEST_RANK")) == (
        -1,
        50,
        1,
        4,
    )
    assert record["F_VARIANCE_RANK_TIME"] == pytest.approx(2.96)


def test_two_names_for_one_id_stay_two_files():
    first = make_log("a", posix(1, 0, 5))
    second = make_log("b", posix(1, 0, 6), posix(2, 0, 0, renamed_from=1), names={1: "/data/z"})
    dump, notes = merge(first, second)
    a, z, b = dump.records
    assert (a.name, z.name) == ("/data/a", "/data/z")
    assert a.id != z.id == b["RENAMED_FROM"]
    assert "one id to different names" in notes


def test_a_log_given_twice_counts_once():
    log = make_log("a", posix(1, 0, 5))
    dump, notes = merge(log, log, shutil.copy(log, "copy"))
    assert written(dump) == [("/data/a", 0, 5)]
    assert "copy is the same log as a" in notes


def test_one_partial_log_makes_the_result_partial():
    weir("merge", "-o", OUT, make_log("a", posix(1, 0, 5)), make_log("b", partial=1 << POSIX))
    assert OUT.read_bytes()[24] == 1 << POSIX


def test_more_logs_than_descriptors():
    logs = [make_log(f"{i}", posix(1, 0, i), heat(0, 0.1, [i]), start=i) for i in range(1000)]
    dump, _ = merge(*logs, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert written(dump) == [("/data/a", i, i) for i in range(1000)]
    assert [sum(heat_of(each)) for each in dump.module("HEATMAP")] == list(range(1000))


def test_weir_logs_keep_their_processes(tmp_path, shared_job):
    jobs = [shared_job, script(tmp_path, "one"), script(tmp_path, "two")]
    dump, _ = merge(*(job.log for job in jobs))
    assert totals(dump) == totals(*jobs)
    assert all(record.rank >= 0 for record in dump.records if record.module != "FILE")
    processes = dump.module("PROCESS")
    assert [each["NUMBER"] for each in processes] == list(range(len(processes)))
    children = [each for each in processes if each.rank >= 3 and each["PARENT"] >= 0]
    assert [processes[each["PARENT"]].rank for each in children] == [3, 3, 4, 4]
    assert summary(OUT)["processes"] == sum(summary(job.log)["processes"] for job in jobs)


def test_pairs_and_communicators_follow_their_ranks(tmp_path):
    logs = [ring_job(tmp_path / name).log for name in "abc"]
    weir("merge", "-o", "later", *logs[1:])
    dump, _ = merge(logs[0], "later")
    pairs = sorted((each.name, each.rank, *each.pick("FROM", "TO")) for each in dump.module("PEER"))
    assert pairs == [(f"{rank}->{rank ^ 1}", rank, rank, rank ^ 1) for rank in range(6)]
    for rank, suffix in [(1, ""), (2, "@2"), (5, "@4")]:
        assert lineage(dump, rank) == ["MPI_Comm_split", "MPI_Comm_dup", f"MPI_COMM_WORLD{suffix}"]


def test_a_mix_of_weir_and_darshan_logs_keeps_every_count(tmp_path):
    theirs = make_log("shared", posix(1, -1, 20, seconds=4, spread=(1, 0, 1, 3, 1)), ranks=2)
    ours = script(tmp_path, "one")
    dump, notes = merge(ours.log, theirs)
    assert totals(dump) == totals(ours, Dump(theirs.resolve()))
    assert [each.rank for each in dump.module("PROCESS")] == [2] * len(ours.module("PROCESS"))
    assert dump.module("META")
    assert "records" not in notes


def test_the_counts_of_version_2_are_kept():
    def constructors(*dumps):
        rows = [each.counters for dump in dumps for each in dump.module("V2")]
        return sum(row[name] for row in rows for name in row if "COMBINER" in name)

    logs = [x for x in shared("darshan-logs/logs").glob("v2-*") if x.stat().st_size < 20_000]
    dump, _ = merge(*logs)
    assert constructors(dump) == constructors(*map(Dump, logs)) > 0
    assert "Darshan 2.x kept only" in weir("summary", OUT).stdout


def test_an_unknown_column_is_named():
    columns = [*KEYS, ("META_MKDIRS", VARINT), ("META_NOVELTY", VARINT)]
    values = [FILE_ID.to_bytes(8, "little"), b"\0", b"\6", b"\2"]
    Path("in").write_bytes(with_trailer([("META", columns, 1, values)]))
    dump, notes = merge("in")
    assert dump.module("META")[0]["MKDIRS"] == 3
    assert re.findall(r"the column (\w+)", notes) == ["META_NOVELTY"]
