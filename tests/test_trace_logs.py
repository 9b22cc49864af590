"""A stored trace is dumped, converted, merged and anonymised."""

import csv
import importlib
import importlib.util
import json
import random
from collections import defaultdict
from pathlib import Path

import pytest

import made_logs
from darshan_builder import PATH, START
from made_logs import make_log, trace
from reading import LOG, read
from support import require, weir
from trace_builder import MS, READ, STACK, WRITE, Call, traced_log


def imported(name):
    require(importlib.util.find_spec(name.partition(".")[0]), name)
    return importlib.import_module(name)


def dxt_lines(text):
    return [line.split() for line in text.splitlines() if line.strip() and line[0] != "#"]


def rows(log, *options):
    lines = weir("dump", "--dxt", "--format", "json", *options, log).stdout.splitlines()
    return [json.loads(line) for line in lines]


def pick(found, *keys):
    return [tuple(row[key] for key in keys) for row in found]


@pytest.fixture
def stack():
    Path(LOG).write_bytes(traced_log(STACK))
    return LOG


def test_text_has_darshans_lines_and_the_rest_as_comments(stack):
    text = weir("dump", "--dxt", stack).stdout
    assert dxt_lines(text) == [
        ["X_POSIX", "1", "write", "0", "100", "30", "0.0050", "0.0060"],
        ["X_POSIX", "1", "write", "1", "130", "20", "0.0070", "0.0080"],
        ["X_POSIX", "1", "read", "0", "0", "10", "0.0030", "0.0040"],
        ["X_MPIIO", "1", "write", "0", "100", "50", "0.0050", "0.0080"],
    ]
    assert "hostname: node7\n# DXT, write_count: 2, read_count: 1\n" in text
    assert [line.split("\t")[1:] for line in text.splitlines() if line.startswith("# CALL")] == [
        f"POSIX open - 1 0 77 {PATH} - -1 -1 0.0010000 0.0020000".split(),
        f"HDF5 H5Dwrite - 1 0 77 {PATH} write -1 50 0.0050000 0.0080000".split(),
        ["MPI", "MPI_Barrier", "-", "1", "0", "77", "-", "-", "-1", "-1", "0.0080000", "0.0090000"],
    ]


def test_tables_have_every_call(stack):
    found = rows(stack)
    assert pick(found, "function", "within", "start", "end") == [
        (call.function, call.within or None, call.start / 1e7, call.end / 1e7) for call in STACK
    ]
    keys = "module", "name", "host", "thread", "operation", "offset", "length"
    assert pick(found, *keys)[2] == ("DXT_POSIX", PATH, "node7", "77", "write", 100, 30)
    table = csv.DictReader(weir("dump", "--dxt", "--format", "csv", stack).stdout.splitlines())
    assert list(table) == [
        {key: "" if value is None else str(value) for key, value in row.items()}
        | {"incomplete": "false"}
        for row in found
    ]


@pytest.mark.parametrize(
    ("options", "functions"),
    [
        ("--to 0.0035", "open pread"),
        ("--from 0.0061 --to 0.0069", "MPI_File_write H5Dwrite"),
        ("--rank 1 --from 0.0085", "MPI_Barrier"),
        ("--rank 0", ""),
        ("--module hdf5,DXT_MPIIO", "MPI_File_write H5Dwrite"),
    ],
)
def test_filters(stack, options, functions):
    assert [row["function"] for row in rows(stack, *options.split())] == functions.split()


@pytest.mark.parametrize(
    "options",
    ["--rank 1", "--dxt --rank -1", "--dxt --to 1s", "--dxt --from nan", "--dxt --from 2 --to 1"],
)
def test_bad_filters(stack, options):
    weir("dump", *options.split(), stack, status=2)


def test_darshans_trace_is_filtered_alike():
    log = make_log("d.darshan", trace(1, 0, 1, 2), trace(1, 1, 1, 2), trace(2, 1, 5, 6), ranks=2)
    found = rows(log, "--rank", "1", "--to", "3")
    assert pick(found, "name", "rank", "host", "function", "end") == [
        ("/data/a", 1, "node7", "write", 2)
    ]


def test_a_stop_is_told_in_every_form():
    dumped = read(traced_log(STACK, stop=9_500_000), "dump", "--dxt")
    assert "first at 0.009500 s" in dumped.stderr
    weir("merge", "-o", "merged.darshan", LOG)
    weir("convert", "-o", "plain.darshan", LOG)
    for log in ("merged.darshan", "plain.darshan"):
        assert {row["incomplete"] for row in rows(log)} == {True}


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (traced_log([Call("unlisted", 1, 2)]), "a traced call makes no sense"),
        (traced_log([Call("open", 1, 2), Call("open", 4, 3)]), "a traced call makes no sense"),
        (traced_log(STACK, stream=1), "does not match its index"),
        (traced_log(STACK, rank=4), "rank is outside the job"),
    ],
    ids=["function", "times", "stream", "rank"],
)
def test_a_senseless_trace_is_refused(log, cause):
    for command in ("dump --dxt", "convert -o out", "convert --perfetto -o out", "merge -o out"):
        assert cause in read(log, *command.split(), status=1).stderr
        assert not Path("out").exists()


def test_a_long_trace_is_regrouped_for_darshan():
    """More calls than are sorted in memory."""
    choose = random.Random(1).choice
    calls = [
        Call("pread", 10 * i, 10 * i + 5, choose([READ, WRITE]), i, 1, object=choose([1, 2]))
        for i in range(70_001)
    ]
    lines = dxt_lines(read(traced_log(calls), "dump", "--dxt").stdout)
    first = calls[0].object
    calls.sort(key=lambda call: (call.object != first, call.direction == READ))
    assert [int(line[4]) for line in lines] == [call.offset for call in calls]
    weir("convert", "-o", "plain.darshan", LOG)
    assert dxt_lines(weir("dump", "--dxt", "plain.darshan").stdout) == lines


@pytest.mark.plain_build_only
def test_pydarshan_reads_the_converted_trace(stack):
    weir("convert", "-o", "plain.darshan", stack)
    with imported("darshan").DarshanReport("plain.darshan") as report:
        [posix], [mpiio] = (report.records[name].to_dict() for name in ("DXT_POSIX", "DXT_MPIIO"))
    assert (posix["rank"], posix["hostname"], posix["read_count"]) == (1, "node7", 1)
    assert pick(posix["write_segments"], "offset", "length") == [(100, 30), (130, 20)]
    assert pick(mpiio["write_segments"], "start_time", "end_time") == [(0.005, 0.008)]


def test_merging_moves_ranks_and_times(stack):
    Path("other.darshan").write_bytes(traced_log(STACK[::6], rank=2))
    earlier = make_log("earlier.darshan", trace(1, 0, 1, 2), start=START - made_logs.START - 20)
    weir("merge", "-o", "all.darshan", earlier, stack, "other.darshan")
    found = rows("all.darshan")
    assert pick(found, "function", "rank", "process") == [
        *((call.function, 2, 0) for call in STACK),
        ("open", 7, 1),
        ("MPI_Barrier", 7, 1),
        ("write", 0, None),
    ]
    assert pick(found[:2], "start", "end") == [(20.001, 20.002), (20.003, 20.004)]


def test_anonymising_hides_only_names(stack):
    weir("convert", "--anonymize", "-o", "hidden.darshan", stack)
    plain, hidden = rows(stack), rows("hidden.darshan")
    kept = "module", "function", "within", "rank", "offset", "length", "start", "end"
    assert pick(hidden, *kept) == pick(plain, *kept)
    for key in ("name", "id", "host", "thread"):
        assert hidden[0][key] not in (None, plain[0][key])


def slices(log):
    """Each slice's track, depth, name, times in ms and arguments, read by Perfetto's schema."""
    schema = imported("perfetto.protos.perfetto.trace.perfetto_trace_pb2")
    weir("convert", "--perfetto", "-o", "out.pftrace", log)
    parsed = schema.Trace.FromString(Path("out.pftrace").read_bytes())
    size = parsed.ByteSize()
    parsed.DiscardUnknownFields()
    assert parsed.ByteSize() == size
    names, keys, texts, tracks, stacks, found = {}, {}, {}, {}, defaultdict(list), []
    for packet in parsed.packet:
        known, track = packet.interned_data, packet.track_descriptor
        names |= {each.iid: each.name for each in known.event_names}
        keys |= {each.iid: each.name for each in known.debug_annotation_names}
        texts |= {each.iid: each.str.decode() for each in known.debug_annotation_string_values}
        tracks[track.uuid] = track.name or track.process.process_name
        if track.HasField("thread"):
            tracks[track.uuid] = f"{tracks[track.thread.pid]}/{track.thread.thread_name}"
    events = [packet for packet in parsed.packet if packet.HasField("track_event")]
    for packet in sorted(events, key=lambda packet: packet.timestamp):
        event, time = packet.track_event, packet.timestamp / 1e6
        open_slices = stacks[event.track_uuid]
        if event.type == event.TYPE_SLICE_END:
            open_slices.pop()["end"] = time
            continue
        entry = {"track": tracks[event.track_uuid], "depth": len(open_slices), "start": time}
        for each in event.debug_annotations:
            entry[keys[each.name_iid]] = texts.get(each.string_value_iid, each.int_value)
        found.append(entry | {"name": names[event.name_iid]})
        open_slices.append(found[-1])
    assert not any(stacks.values())
    return found


def test_perfetto_slices_nest(stack):
    found = slices(stack)
    assert pick(found, "depth", "name", "start", "end") == [
        (0, "open", 1, 2),
        (0, "pread", 3, 4),
        (0, "H5Dwrite", 5, 8),
        (1, "MPI_File_write", 5, 8),
        (2, "pwrite", 5, 6),
        (2, "pwrite", 7, 8),
        (0, "MPI_Barrier", 8, 9),
    ]
    assert pick(found[5:6], "track", "object", "direction", "offset", "size", "within") == [
        ("rank 1, process 0 on node7/thread 77", PATH, "write", 130, 20, "MPI_File_write")
    ]


def test_perfetto_keeps_the_times_of_calls_that_overlap():
    calls = [Call("open", MS, MS), Call("pread", MS, 3 * MS), Call("pwrite", 2 * MS, 4 * MS)]
    Path(LOG).write_bytes(traced_log(calls))
    found = slices(LOG)
    assert pick(found, "depth", "start", "end") == [(0, 1, 1), (0, 1, 3), (0, 2, 4)]
    assert found[2]["track"] == "overlapping calls"


def test_perfetto_from_darshans_trace():
    found = slices(make_log("d.darshan", trace(1, 0, 1, 2)))
    assert pick(found, "track", "name", "start", "end", "object") == [
        ("rank 0 on node7/all threads", "write", 1000, 2000, "/data/a")
    ]


def test_perfetto_refusals(stack):
    def refusal(*arguments):
        return weir("convert", "--perfetto", *arguments, status=1).stderr

    assert "has no trace" in refusal("-o", "out", make_log("empty.darshan"))
    assert "anonymise the log first" in refusal("--anonymize", "-o", "out", stack)
    assert "is an input" in refusal("--force", "-o", stack, stack)
