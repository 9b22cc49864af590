"""weir dump on Darshan's logs: real ones, and a made one with what they lack."""

import csv
import io
import json
import math
import struct
import sys
import zlib

import pytest

from support import PATIENCE, WEIR, run, shared, started, weir

BIG_ID = 2**64 - 3
HOSTILE = b'=1+1,"a";\t\n\x1b[2J\xff\xe2\x80\xa8\xc3\xa9'
POSIX, LUSTRE, DXT_POSIX, MDHIM = 1, 8, 10, 12


def real(name):
    return shared("darshan-logs") / "logs" / name


def lines(*arguments, **options):
    return weir("dump", *arguments, **options).stdout.splitlines()


def csv_rows(*arguments):
    return list(csv.DictReader(lines("--format", "csv", *arguments), strict=True))


def json_rows(*arguments):
    found = lines("--format", "json", *arguments)
    return [json.loads(line, parse_constant=pytest.fail) for line in found]


def make_log(folder, modules, partial=0):
    """Write a 3.41 log. `modules` maps a slot to its version and its stored bytes."""
    job = struct.pack("<7q1024s", 0, 10, 0, 20, 0, 2, 7, b"") + b"app\n@fs\t=1\0"
    names = struct.pack("<Q", BIG_ID) + HOSTILE + b"\0"
    body = io.BytesIO(bytes(1328))
    body.seek(1328)
    body.write(zlib.compress(job))
    name_map = body.tell(), body.write(zlib.compress(names))
    maps, versions = [0] * 128, [0] * 64
    for slot, (version, stored) in sorted(modules.items()):
        versions[slot] = version
        maps[2 * slot : 2 * slot + 2] = body.tell(), body.write(stored)
    body.seek(0)
    body.write(
        struct.pack("<8sqqQ130Q64I", b"3.41", 6567223, 0, partial, *name_map, *maps, *versions)
    )
    log = folder / "made.darshan"
    log.write_bytes(body.getvalue())
    return log


def posix(rank, reads=0, bytes_read=0, times=()):
    """`times` begin at F_READ_TIME."""
    integers = [0, 0, 0, reads, *[0] * 10, bytes_read, *[0] * 54]
    reals = [*[0] * 8, *times, *[0] * (9 - len(times))]
    return struct.pack("<Qq69q17d", BIG_ID, rank, *integers, *reals)


def trace(rank, writes, reads):
    head = struct.pack("<Qqq64sqq", BIG_ID, rank, 0, b"+host", len(writes), len(reads))
    return head + b"".join(struct.pack("<qqddQ", *event) for event in writes + reads)


def test_every_real_log_gives_the_lines_of_darshans_parsers():
    done = run(sys.executable, shared("darshan-logs") / "check", "--weir", WEIR)
    assert done.stdout == "113 passed, 0 failed\n"


@pytest.mark.parametrize(
    "name", ["apmpi-apxc.darshan", "ior-DFS_id4681120-53379.darshan", "v2-IOR_id350690.darshan.gz"]
)
def test_the_three_formats_hold_the_same_records(name):
    records, table = json_rows(real(name)), csv_rows(real(name))
    assert len(records) == len(table)
    for record, row in zip(records, table):
        assert None not in row
        assert None not in row.values()
        for key, cell in row.items():
            value = record.get(key)
            if isinstance(value, list):
                assert [int(item) for item in cell.split()] == value
            elif isinstance(value, float):
                assert float(cell) == value
            else:
                assert cell == ("" if value is None else str(value).replace("False", "false"))
    compared = 0
    by_key = {(each["module"], str(each["rank"]), each["id"]): each for each in records}
    for line in lines("--module", "POSIX,MPI-IO,DFS,DAOS,V2", real(name)):
        if line and not line.startswith("#"):
            module, rank, record_id, counter, shown, *_ = line.split("\t")
            value = by_key[module, rank, record_id][counter]
            assert float(shown) == pytest.approx(-1 if value is None else float(value), abs=6e-7)
            compared += 1
    assert compared > 100


def test_a_version_2_log_keeps_its_constructor_counts():
    assert any(
        "\tCP_COMBINER_NAMED\t" in line for line in lines(real("v2-IOR_id350690.darshan.gz"))
    )


@pytest.mark.parametrize(
    ("release", "warning"), [("3.2.0", "junk"), ("3.0.0", "MPIIO_F_WRITE_START"), ("3.2.1", None)]
)
def test_faulty_releases_are_warned_of(release, warning):
    log = real(f"mpi-io-test-x86_64-{release}.darshan")
    warnings = [line for line in lines(log) if line.startswith("# WARNING")]
    assert [warning in line for line in warnings] == ([True] if warning else [])


def test_a_trace_has_its_threads_and_targets_in_each_format(tmp_path):
    layout = struct.pack("<Qqqq", BIG_ID, 0, 2, 3)
    layout += struct.pack("<7q16s", 100, 1, 0, 16, 0, 100, 0, b"-pool")
    layout += struct.pack("<7q16s3q", 10, 2, 4, 3, 100, -1, 0, b"", 7, 8, 9)
    writes = [(90, 15, 0.5, 1.25, BIG_ID)] * 300 + [(115, 10, 2, 3, 5)]
    events = trace(0, writes, [(-1, 1, math.nan, math.inf, 5)]) + trace(1, [], [(0, 1, 0, 0, 6)])
    modules = {LUSTRE: (2, zlib.compress(layout)), DXT_POSIX: (2, zlib.compress(events))}
    log = make_log(tmp_path, modules)
    text = lines(log, "--dxt")
    assert [line[-1] for line in text if "number of threads" in line] == ["2", "1"]
    assert (
        "#\t[Component 2] stripe_ext: 100 - EOF, stripe_size: 10, stripe_count: 2, OSTs: 8 9"
        in text
    )
    shown = [" ".join(line.split()) for line in text if line.startswith(" X_POSIX")]
    assert shown[299:302] == [
        f"X_POSIX 0 write 299 90 15 0.5000 1.2500 [7] [8] {BIG_ID}",
        "X_POSIX 0 write 300 115 10 2.0000 3.0000 [9] [8] 5",
        "X_POSIX 0 read 0 -1 1 nan inf 5",
    ]
    keys = ["host", "operation", "segment", "offset", "length", "start", "end", "thread", "osts"]
    assert [[row[key] for key in keys] for row in json_rows("--dxt", log)[299:302:2]] == [
        ["+host", "write", 299, 90, 15, 0.5, 1.25, str(BIG_ID), [7, 8]],
        ["+host", "read", 0, None, 1, None, None, "5", None],
    ]
    assert [[row[key] for key in keys] for row in csv_rows("--dxt", log)[299:302:2]] == [
        [r"\x2bhost", "write", "299", "90", "15", "0.5", "1.25", str(BIG_ID), "7 8"],
        [r"\x2bhost", "read", "0", "", "1", "", "", "5", ""],
    ]
    counters = dict(line.split("\t")[3:5] for line in lines(log) if line.startswith("LUSTRE"))
    assert counters["LUSTRE_COMP1_POOL_NAME"] == r"\x2dpool"
    assert counters["LUSTRE_COMP2_FLAGS"] == "stale,prefrd"
    assert counters["LUSTRE_COMP2_STRIPE_PATTERN"] == "raid0,overstriped"


def test_names_stay_text_and_ids_stay_whole(tmp_path):
    log = make_log(tmp_path, {POSIX: (4, zlib.compress(posix(0, -1, 5, [math.nan, -math.inf])))})
    escaped = r'\x3d1+1,"a";\t\n\x1b[2J\xff\xe2\x80\xa8é'
    assert f"POSIX\t0\t{BIG_ID}\tPOSIX_BYTES_READ\t5\t{escaped}\t\\x3d1\t\\x40fs" in lines(log)
    keys = ["id", "name", "file_system", "POSIX_READS", "POSIX_F_READ_TIME", "POSIX_F_WRITE_TIME"]
    (row,), (record,) = csv_rows(log), json_rows(log)
    assert [row[key] for key in keys] == [str(BIG_ID), escaped, r"\x40fs", "", "", ""]
    name = HOSTILE.decode(errors="backslashreplace")
    assert [record[key] for key in keys] == [str(BIG_ID), name, "@fs", None, None, None]


def test_unknowns_are_not_summed(tmp_path):
    records = posix(0, 5, 100, [2]) + posix(1, -1, -1, [-1]) + posix(1, 1, 1, [0.5])
    text = lines("--all", make_log(tmp_path, {POSIX: (4, zlib.compress(records))}))
    assert {
        "total_POSIX_READS: 6",
        "total_POSIX_F_READ_TIME: 2.500000",
        "# read_only: 1 101 0",
        "# total_bytes: 101",
        "# unique files: slowest_rank_io_time: 2.000000",
    } <= set(text)


def test_mdhim_lists_its_servers(tmp_path):
    record = struct.pack("<Qq5q4d2q", 1, 0, 3, 4, 0, 0, 2, 0, 0, 0, 0, 6, 1)
    log = make_log(tmp_path, {MDHIM: (1, zlib.compress(record))})
    assert lines(log)[-1] == "MDHIM\t0\t1\tMDHIM_SERVER_1\t1\t(null)\tUNKNOWN\tUNKNOWN"
    assert json_rows(log)[0]["MDHIM_SERVER"] == [6, 1]


@pytest.mark.parametrize("size", [704, 200_000])
def test_streams_are_followed_across_every_boundary(tmp_path, size):
    """Streams of many lengths end at many places in the reader's buffers."""
    records = b"".join(posix(0, i * i % 65521, i) for i in range(30_000))
    cuts = range(0, len(records), size + 1)
    stored = b"".join(zlib.compress(records[cut : cut + size + 1], 1 + cut % 9) for cut in cuts)
    log = make_log(tmp_path, {POSIX: (4, stored)})
    assert f"total_POSIX_BYTES_READ: {sum(range(30_000))}" in lines("--total", log)


@pytest.mark.parametrize("form", ["text", "csv", "json"])
def test_what_is_missing_is_named(tmp_path, form):
    sound = zlib.compress(posix(0))
    log = make_log(tmp_path, {POSIX: (4, sound), 40: (1, sound)}, partial=1 << POSIX)
    done = weir("dump", log, "--format", form)
    assert "POSIX module is incomplete" in done.stderr
    assert "<UNKNOWN> module" in done.stderr
    assert {"text": "*WARNING*", "csv": ",true,", "json": '"incomplete":true'}[form] in done.stdout
    assert "incomplete" not in weir("dump", log, "--format", form, "--show-incomplete").stderr
    assert "'POSXI'" in weir("dump", log, "--format", form, "--module", "POSXI").stderr
    for module, cause in [((99, sound), "version 99"), ((4, sound[:-1] + b"?"), "damaged")]:
        log = make_log(tmp_path, {POSIX: module})
        (message,) = weir("dump", log, "--format", form, status=1).stderr.splitlines()
        assert str(log) in message
        assert cause in message


@pytest.mark.parametrize("form", ["text", "csv", "json"])
@pytest.mark.parametrize("part", ["--base", "--dxt"])
def test_a_closed_pipe_ends_it_quietly(part, form):
    log = real("sample-badost.darshan" if part == "--base" else "partial_data_dxt.darshan")
    command = [WEIR, "dump", "--show-incomplete", part, "--format", form, log]
    # Python ignores SIGPIPE, and this hands that on.
    with started(*command, restore_signals=False) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")


@pytest.mark.parametrize(
    "options", ["--format=xml", "--format=csv --all", "--format=json --dxt --base"]
)
def test_options_that_make_no_table_are_refused(options):
    assert weir("dump", *options.split(), "any.darshan", status=2).stdout == ""


def test_the_version_is_weirs():
    assert lines("--version") == weir("--version").stdout.splitlines()
