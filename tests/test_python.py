"""The Python package reads what the command does, lends it without a copy, and survives damage."""

import contextlib
import ctypes
import gc
import json
import math
import os
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from pathlib import Path

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest

import large_logs
import support
from darshan_builder import FILE_ID, PACKERS, START, Log, every_module, heat, plain, trace, words
from python_package import package as weir
from trace_builder import STACK, traced_log
from trailer_builder import ANNOUNCING

FIXTURES = sorted((support.REPO / "tests" / "fixtures").glob("*.darshan"))
TRACED = support.REPO / "tests" / "fixtures" / "traced-1.darshan"
ignore_losses = pytest.mark.filterwarnings("ignore:.*the profiler dropped")


def opened(content, **options):
    Path("built.darshan").write_bytes(content)
    return weir.open("built.darshan", **options)


def dumped(path, *options):
    lines = support.weir("dump", "--format=json", *options, path).stdout.splitlines()
    return [json.loads(line) for line in lines]


def assert_same(ours, theirs):
    """The dump has ids as text, with 0 for none, and rounds to the nanosecond."""
    for key, value in ours.items():
        other = theirs[key]
        if value == other:
            continue
        if isinstance(value, float):
            assert math.isclose(value, other, rel_tol=1e-12, abs_tol=2e-9), key
        else:
            assert str(value or 0) == other, key


def check_records(log):
    rows = dumped(log.path, "--detail")
    for module in log.modules:
        theirs = [row for row in rows if row["module"] == module]
        if module.startswith("DXT_"):
            continue
        tables = log.records(module), log.records(module, detail=True)
        ours = [{"process": None, **row} for table in tables for row in table.rows()]
        assert len(ours) == len(theirs)
        for one, other in zip(ours, theirs):
            assert one.keys() == other.keys() - {"module", "incomplete"}
            assert other["incomplete"] == (module in log.incomplete)
            assert_same(one, other)
    assert {row["module"] for row in rows} <= set(log.modules)


def check_trace(log):
    theirs = dumped(log.path, "--dxt")
    ours = [row for batch in log.trace(batch_size=1000) for row in batch.rows()]
    assert len(ours) == len(theirs)
    for one, other in zip(ours, theirs):
        assert other["module"].removeprefix("DXT_") in (one["layer"], one["layer"].replace("-", ""))
        one["start"], one["end"] = one.pop("start_seconds"), one.pop("end_seconds")
        darshan = {"process": None, "within": None, "function": other["operation"]}
        assert_same(one, {**darshan, **other, "layer": one["layer"]})


def check_job(log):
    header = support.weir("dump", "--module=NONE", log.path).stdout.splitlines()
    job = log.job
    facts = {"uid": job.uid, "jobid": job.job_id, "nprocs": job.ranks}
    facts |= {"start_time": int(job.start.timestamp()), "darshan log version": job.log_version}
    assert {f"# {key}: {value}" for key, value in facts.items()} <= set(header)
    assert log.summary == json.loads(support.weir("summary", "--json", log.path).stdout)


def check_log(path):
    with weir.open(path) as log:
        check_job(log)
        check_records(log)
        check_trace(log)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_weirs_logs_agree_with_the_command(path):
    check_log(path)
    log = weir.open(path)
    assert {"files", "regions"} <= set(log.topics)
    for topic in log.topics:
        assert log.show(topic) == json.loads(support.weir("show", topic, "--json", path).stdout)


@ignore_losses
@pytest.mark.plain_build_only
def test_every_shared_log_agrees_with_the_command():
    paths = sorted(support.shared("darshan-logs/logs").iterdir())
    assert len(paths) > 100
    for path in paths:
        print(path.name)
        check_log(path)


@pytest.mark.parametrize("version", ["3.00", "3.21", "3.41"])
def test_every_module_agrees_and_is_valid_arrow(version):
    log = opened(Log(version, every_module(version)).build())
    check_log(log.path)
    for table in [*map(log.records, log.modules), log.trace().read()]:
        lent = pyarrow.table(table)
        lent.validate(full=True)
        assert lent.to_pylist() == polars.DataFrame(table).to_dicts() == list(table.rows())
        assert table.to_pandas().shape == (len(table), len(table.columns))


def test_the_job_and_findings():
    log = opened(Log(modules={"POSIX": (4, [plain(69, 17)])}).build())
    assert (log.job.command, log.job.mounts, log.job.run_time) == ("app -v", {"/data": "xfs"}, 9)
    assert log.job.end == datetime.fromtimestamp(START + 9, timezone.utc)
    assert log.job.metadata == {"lib_ver": "3.4.6"}
    assert log.findings
    assert all(each.keys() == weir.Finding.__annotations__.keys() for each in log.findings)


def address(buffer):
    return numpy.asarray(buffer).ctypes.data


@pytest.mark.parametrize("read", [lambda log: log.records("POSIX"), lambda log: log.trace().read()])
def test_numbers_are_not_copied(read):
    table = read(weir.open(TRACED))
    arrow, frame, polar = pyarrow.table(table), table.to_pandas(), polars.DataFrame(table)
    numbers = [name for name in table.columns if isinstance(table[name], weir.Numbers)]
    assert len(numbers) >= 8
    for name in numbers:
        ours = ctypes.addressof(ctypes.c_char.from_buffer(table[name]))
        in_pandas = frame[name].array
        assert address(table[name]) == ours
        assert address(getattr(in_pandas, "_data", in_pandas)) == ours
        assert arrow[name].chunk(0).buffers()[1].address == ours
        assert pyarrow.array(table[name]).buffers()[1].address == ours
        assert polar[name].to_arrow().buffers()[1].address == ours
    assert arrow["name"].chunk(0).indices.buffers()[1].address == address(table["name"].codes)


def test_lists_are_not_copied():
    maps = [heat(0, [1, 2], [3, 4]), heat(1, [5, 6], [7, 8])]
    table = opened(Log(modules={"HEATMAP": (1, maps)}).build()).records("heatmap")
    name = "HEATMAP_WRITE_BIN"
    bins = table[name]
    assert (bins.to_list(), bins.offsets.tolist()) == ([[1, 2], [5, 6]], [0, 2, 4])
    ours = address(bins.values)
    assert pyarrow.array(bins).values.buffers()[1].address == ours
    assert polars.DataFrame(table)[name].to_arrow().values.buffers()[1].address == ours
    assert address(table.to_pandas()[name][1]) == ours + 16
    assert bins.offsets.readonly
    assert table["name"].codes.readonly


def test_unknown_is_not_zero():
    records = [plain(69, 17, rank=-1) for _ in range(11)]
    opens = [0, -1, -4, *[5] * 7, -1]
    for record, count in zip(records, opens):
        record[2], record[-9] = count, float(count)
    table = opened(Log(modules={"POSIX": (4, records)}).build()).records("POSIX")
    expected = [0, None, None, *[5] * 7, None]
    unknown = [each is None for each in expected]
    database = duckdb.connect()
    database.register("lent", table)
    for name in ("POSIX_OPENS", "POSIX_F_READ_TIME"):
        assert table[name].to_list() == pyarrow.array(table[name]).to_pylist() == expected
        assert polars.Series(table[name]).to_list() == expected
        assert table.to_pandas()[name].isna().tolist() == unknown
        assert database.execute(f"SELECT sum({name}), count({name}) FROM lent").fetchall() == [
            (35, 8)
        ]
    assert (numpy.asarray(table["POSIX_OPENS"]) == -1).tolist() == unknown
    assert numpy.isnan(table["POSIX_F_READ_TIME"]).tolist() == unknown
    assert pyarrow.array(table["rank"]).to_pylist() == [-1] * 11


@pytest.mark.parametrize("noisy", [0, 400], ids=["as expected", "longer than expected"])
def test_a_large_table_is_whole_and_its_columns_live_apart(noisy):
    """A table's length is guessed from how well its first rows compress."""
    count, chance, blank = 10_001, random.Random(1), plain(69, 17)
    records = [[*blank[:2], n if n % 7 else -3, *blank[3:-1], float(n)] for n in range(count)]
    for record in records[:noisy]:
        record[3:33] = [chance.getrandbits(62) for _ in range(30)]
    table = opened(Log(modules={"POSIX": (4, records)}).build()).records("POSIX")
    frame = table.to_pandas()
    assert tuple(frame.columns) == table.columns
    assert frame.iloc[:, 6:].to_numpy(float).tolist() == [[*map(float, r[3:])] for r in records]
    opens, last = table["POSIX_OPENS"], table[table.columns[-1]]
    del table, frame
    gc.collect()
    assert opens.to_list() == [n if n % 7 else None for n in range(count)]
    assert last.to_list() == list(range(count))


def test_many_lists_keep_to_their_rows():
    maps = [heat(0, [n, 1], [2, n]) for n in range(300)]
    table = opened(Log(modules={"HEATMAP": (1, maps)}).build()).records("HEATMAP")
    assert pyarrow.array(table["HEATMAP_READ_BIN"]).to_pylist() == [[2, n] for n in range(300)]


def test_a_frame_can_be_changed():
    frame = weir.open(TRACED).records("POSIX").to_pandas()
    frame.loc[0, ["POSIX_READS", "POSIX_F_READ_TIME"]] = 7
    assert frame.loc[0, ["POSIX_READS", "POSIX_F_READ_TIME"]].tolist() == [7, 7]


def test_names_of_any_bytes_are_valid_text():
    names = [b"/caf\xe9", rb"/caf\xe9", "/café\n".encode()]
    stored = words("<", [word for n, name in enumerate(names) for word in (n + 1, name, b"\0")])
    records = [[n + 1, *plain(69, 17)[1:]] for n in range(3)]
    path = b"caf\xe9.darshan"
    content = Log(modules={"POSIX": (4, records)}).build(names=PACKERS["zlib"](stored))
    Path(os.fsdecode(path)).write_bytes(content)
    table = weir.open(path).records("POSIX")
    expected = [r"/caf\xe9", r"/caf\xe9", "/café\n"]
    pyarrow.table(table).validate(full=True)
    assert pyarrow.array(table["name"]).to_pylist() == expected
    assert table.to_pandas()["name"].tolist() == numpy.asarray(table["name"]).tolist() == expected


def test_a_huge_table_of_names_is_read():
    names = [f"/data/{n:0200}" for n in range(1, 100_001)]
    stored = large_logs.names(enumerate(names, 1))
    records = large_logs.packed(large_logs.written(n, 0, 0.5) for n in (1, len(names)))
    log = opened(Log(modules={"STDIO": (2, [])}).build(names=stored, STDIO=records))
    assert pyarrow.array(log.records("STDIO")["name"]).to_pylist() == [names[0], names[-1]]


def test_what_was_read_outlives_its_log():
    with weir.open(TRACED) as log:
        expected = list(log.records("POSIX").rows())
        reads = numpy.asarray(log.records("POSIX")["POSIX_READS"])
        names = pyarrow.table(log.records("POSIX"))["name"]
        calls = len(log.trace().read())
        batches = iter(log.trace(batch_size=7))
        stream = pyarrow.RecordBatchReader.from_stream(log.trace(batch_size=7))
    with pytest.raises(ValueError, match="closed"):
        log.records("POSIX")
    del log
    gc.collect()
    assert reads.tolist() == [row["POSIX_READS"] for row in expected]
    assert names.to_pylist() == [row["name"] for row in expected]
    assert sum(map(len, batches)) == len(stream.read_all()) == calls


def test_nothing_keeps_the_file_open():
    def is_open():
        return os.path.realpath(log.path) in map(os.path.realpath, Path("/proc/self/fd").iterdir())

    with opened(TRACED.read_bytes()) as log:
        next(iter(log.trace(batch_size=1)))
        log.trace().__arrow_c_stream__()
        table = log.records("POSIX")
        assert is_open()
    assert not is_open()
    assert len(table)


def test_a_trace_is_filtered_and_batched():
    log = opened(traced_log(STACK))

    def functions(**choice):
        return log.trace(**choice).read()["function"].to_list()

    assert functions() == [call.function for call in STACK]
    assert functions(layer="posix", start=0.0035, end=0.0055) == ["pread", "pwrite"]
    assert (len(functions(rank=1)), functions(rank=0)) == (7, [])
    assert [len(batch) for batch in log.trace(batch_size=3)] == [3, 3, 1]
    stream = pyarrow.RecordBatchReader.from_stream(log.trace(batch_size=3))
    assert [len(batch) for batch in stream] == [3, 3, 1]
    whole = list(log.trace().read().rows())
    assert polars.DataFrame(log.trace(batch_size=2)).to_dicts() == whole
    assert log.trace().to_pandas()["offset"].tolist()[:2] == [pandas.NA, 0]
    assert pyarrow.table(log.trace(rank=0)).shape == (0, 14)


def long_trace(records):
    log = Log(modules={"DXT_POSIX": (1, [trace([[0, 10, 0.5, 1.0]] * 10_000, [])])})
    return opened(log.build(DXT_POSIX=log.regions()["DXT_POSIX"] * records))


def test_a_long_trace_is_read_whole():
    events = [[n, 10, 0.5, 1.0] for n in range(1000)]
    log = Log(modules={"DXT_POSIX": (1, [trace(events, [])])})
    table = opened(log.build(DXT_POSIX=log.regions()["DXT_POSIX"] * 600)).trace().read()
    assert numpy.array_equal(table["offset"], numpy.tile(numpy.arange(1000), 600))
    assert table.to_pandas()["operation"].value_counts().to_dict() == {"write": 600_000}


@pytest.mark.plain_build_only
def test_batches_take_flat_memory():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    calls = long_trace(300).trace(batch_size=10_000)
    for batches in (calls, pyarrow.RecordBatchReader.from_stream(calls)):
        sizes = [resident() for _ in batches]
        assert len(sizes) == 300
        assert max(sizes) - sizes[0] < 32 * support.MIB  # the whole is 250 MiB


@pytest.mark.parametrize("subject", ["trace", "records", "show"])
def test_other_threads_run_while_one_reads(subject):
    """With no switching by the clock, the main thread runs only if the reader lets go."""
    log = long_trace(20)
    batches = iter(log.trace())
    read = {
        "trace": lambda: next(batches, None),
        "records": lambda: log.records("DXT_POSIX"),
        "show": lambda: log.show("files"),
    }[subject]
    has_run, seen = [], []

    def keep_reading():
        deadline = time.monotonic() + support.PATIENCE / 4
        while not has_run and time.monotonic() < deadline:
            read()
        seen.extend(has_run)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=keep_reading)
        thread.start()
        has_run.append(True)
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen


def test_threads_share_a_log_and_one_closes_it():
    log = long_trace(10)

    def read(number):
        if number == 20:
            log.close()
        try:
            return int(numpy.sum(log.trace().read()["length"]))
        except ValueError as error:
            return str(error)

    batches = iter(log.trace(batch_size=100))
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: sum(map(len, batches)), range(4))) == 100_000
        assert set(pool.map(read, range(30))) == {1_000_000, "the log is closed"}


def test_losses_are_told():
    log = opened(Log(modules={"POSIX": (4, [plain(69, 17)])}, partial=("POSIX",)).build())
    assert log.incomplete == ("POSIX",)
    with pytest.warns(weir.IncompleteWarning, match="records of POSIX"):
        assert log.records("POSIX")["id"].to_list() == [FILE_ID]
    with pytest.warns(weir.IncompleteWarning, match="the trace"):
        opened(traced_log(STACK, stop=5)).trace()


def test_errors_name_the_cause():
    with pytest.raises(FileNotFoundError):
        weir.open("absent")
    with pytest.raises(weir.LogError, match=r"^built\.darshan: "):
        opened(b"text\n" * 500)
    lost = Log(modules={"POSIX": (4, [plain(69, 17)])}, release=ANNOUNCING).build()
    with pytest.raises(weir.LogError, match="trailer"):
        opened(lost)
    assert len(opened(lost, salvage=True).records("POSIX")) == 1
    with pytest.raises(weir.LogError, match="POSIX"):
        opened(Log(modules={"POSIX": (99, [plain(69, 17)])}).build()).records("POSIX")
    log = weir.open(TRACED)
    with pytest.raises(TypeError, match="to_pandas"):
        pandas.DataFrame(log.records("POSIX"))
    for call in (log.records, log.show, lambda name: log.trace(layer=name)):
        with pytest.raises(KeyError, match=r"'nothing', only: \w"):
            call("nothing")
    for choice in ({"batch_size": 0}, {"start": 2, "end": 1}, {"end": math.nan}, {"rank": -2}):
        with pytest.raises(ValueError, match=r"batch_size|there is no"):
            log.trace(**choice)


def test_damage_late_in_a_trace_never_looks_like_its_end():
    log = Log(modules={"DXT_POSIX": (1, [trace([[0, 10, 0.5, 1.0]] * 10_000, [])] * 9)})
    calls = opened(log.build(DXT_POSIX=log.regions()["DXT_POSIX"][:-40])).trace(batch_size=100)
    batches = iter(calls)
    for _ in range(2):
        with pytest.raises(weir.LogError, match="DXT_POSIX"):
            list(batches)
    with pytest.raises(OSError, match="DXT_POSIX"):
        pyarrow.table(calls)


@ignore_losses
@pytest.mark.parametrize("kind", ["weir", "uncompressed"])
def test_a_damaged_log_raises_or_gives_valid_columns(kind):
    sound = Log(modules=every_module("3.41"), compression="none").build()
    sound = TRACED.read_bytes() if kind == "weir" else sound
    chance, refusals = random.Random(1), 0
    for copy in range(150):
        content = bytearray(sound)
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.randrange(256)
        refusals += 1
        with contextlib.suppress(weir.LogError):
            log = opened(content if copy % 10 else content[: chance.randrange(len(content))])
            for table in [*map(log.records, log.modules), *log.trace()]:
                pyarrow.table(table).validate(full=True)
            assert log.summary["verdict"]
            refusals -= 1
    assert refusals >= 15
