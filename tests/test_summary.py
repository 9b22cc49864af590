"""`weir summary` on real runs and on Darshan's logs, as text and as JSON."""

import json
import os
import re
import signal
import struct
import zlib
from pathlib import Path

import pytest

import darshan_builder
import finding_support
from support import MIB, PROGRAMS, WEIR, Dump, run, shared, tool, weir

LOG = "job.darshan"


def summary(log=LOG):
    return json.loads(weir("summary", "--json", log).stdout)


def record(*command, **options):
    weir("run", "-q", "-o", LOG, "--", *command, **options)


def by(key, items):
    return {item[key]: item for item in items}


def test_one_process(tmp_path):
    record("dd", "if=/dev/zero", "of=data", "bs=1M", "count=8", "status=none")
    result = summary()
    assert (result["mpi"], result["processes"], result["status"]) == (False, 1, 0)
    written = by("name", result["layers"])["POSIX"]["write"]
    assert (written["bytes"], written["calls"]) == (8 * MIB, 8)
    assert written["bytes_per_second"] == pytest.approx(8 * MIB / written["seconds"])
    assert by("name", result["files"])[str(tmp_path / "data")]["bytes_written"] == 8 * MIB
    slowest = result["io"]["slowest"]
    assert slowest["rank"] is None
    assert 0 < slowest["share"] == pytest.approx(slowest["seconds"] / result["wall_seconds"])

    text = weir("summary", LOG).stdout
    assert text.startswith(result["verdict"] + "\n")
    assert re.search(r"^POSIX .* 8\.00 MiB +[\d.]+ .iB/s +8$", text, re.MULTILINE)
    assert "1 process\n" in text


def test_an_mpi_job_fits_one_screen_without_its_support_files(shared_job):
    result = summary(shared_job.log)
    assert (result["mpi"], result["ranks"], result["io"]["estimated"]) == (True, 3, False)
    assert 0 < result["io"]["mean"]["share"] <= result["io"]["slowest"]["share"] <= 1
    support = {each.name for each in shared_job.module("FILE") if each["SUPPORT"]}
    assert result["support"]["files"] == len(support)
    assert not support & set(by("name", result["files"]))
    posix = [each for each in shared_job.module("POSIX") if each.name not in support]
    written = by("name", result["layers"])["POSIX"]["write"]["bytes"]
    assert written == sum(each["BYTES_WRITTEN"] for each in posix)
    # A busy machine can make ranks wait, and each finding takes three lines.
    lines = weir("summary", shared_job.log).stdout.splitlines()
    assert len(lines) <= 30 + 3 * len(result["findings"])


def test_a_killed_job_names_the_signal():
    record("sh", "-c", "echo data > result; kill -KILL $$", status=-signal.SIGKILL)
    result = summary()
    assert result["unfinished"]
    assert "SIGKILL" in by("kind", result["notes"])["unfinished"]["text"]


def test_names_stay_text(tmp_path):
    name = os.fsdecode(b"a\x1b[2J\n\xff\xc3\xa9")
    record("sh", "-c", 'echo data > "$0"', name)
    text = weir("summary", LOG, encoding="utf-8").stdout
    assert f"{tmp_path}/a\\x1b[2J\\n\\xff\u00e9\n" in text
    assert "\x1b" not in text
    result = summary()
    assert f"{tmp_path}/a\x1b[2J\n\\xff\u00e9" in by("name", result["files"])
    assert result["command"].endswith("\\xff\u00e9")


def test_a_darshan_log_falls_back_on_its_timers():
    log = shared("darshan-logs/logs/mpi-io-test-x86_64-3.5.0.darshan")
    result = summary(log)
    (mpiio,) = Dump(log).module("MPI-IO")
    assert result["io"]["estimated"]
    assert result["io"]["slowest"]["rank"] == mpiio["SLOWEST_RANK"]
    slowest = pytest.approx(mpiio["F_SLOWEST_RANK_TIME"], abs=1e-4)
    assert result["io"]["slowest"]["seconds"] == slowest
    assert result["files"][0]["bytes_written"] == 64 * MIB
    assert by("name", result["layers"])["STDIO"]["read"]["bytes_per_second"] is None
    assert list(by("kind", result["notes"])) == ["darshan-log"]


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("ior-DFS_id4681120-53379", ["DFS", "DAOS"]),
        ("ior-HDF5_id438090-438090", ["HDF5", "MPI-IO", "POSIX"]),
        ("ior-PNETCDF_id438100-438100", ["PnetCDF", "MPI-IO", "POSIX"]),
    ],
)
def test_nested_layers_count_once(name, layers):
    result = summary(shared(f"darshan-logs/logs/{name}.darshan"))
    stack = [layer for layer in result["layers"] if layer["write"]["bytes"] > MIB]
    assert [layer["name"] for layer in stack] == layers
    assert result["files"][0]["bytes_written"] == stack[0]["write"]["bytes"]
    longest = max(
        x["read"]["seconds"] + x["write"]["seconds"] + x["metadata_seconds"] for x in stack
    )
    assert result["io"]["total_seconds"] == pytest.approx(longest, rel=0.1)


@pytest.mark.parametrize(
    ("name", "kind", "part"),
    [
        ("v2-partshared_id354969.darshan.gz", "version-2", "stdio as POSIX"),
        ("mpi-io-test-x86_64-3.4.0.darshan", "whole-seconds", "2 s shorter"),
        ("mpi-io-test-x86_64-3.2.0.darshan", "faulty-release", "3.2.0 wrote junk"),
        ("partial_data_stdio.darshan", "partial", "STDIO"),
    ],
)
def test_a_log_s_limits_are_told(name, kind, part):
    assert part in by("kind", summary(shared(f"darshan-logs/logs/{name}"))["notes"])[kind]["text"]


def test_a_log_without_an_end_has_no_shares(tmp_path):
    """The job of a real log is given the end time 0 that a killed process leaves."""
    record("sh", "-c", "echo data > result")
    data = (tmp_path / LOG).read_bytes()
    header, names = 1328, struct.unpack_from("<Q", data, 32)[0]
    job = bytearray(zlib.decompress(data[header:names]))
    job[24:40] = bytes(16)
    packed = zlib.compress(job.replace(b"weir_", b"none_"))
    maps = list(struct.unpack_from("<130Q", data, 32))
    end = max(offset + size for offset, size in zip(maps[::2], maps[1::2]))
    maps[::2] = [offset and offset + header + len(packed) - names for offset in maps[::2]]
    start = data[:32] + struct.pack("<130Q", *maps) + data[32 + 130 * 8 : header]
    (tmp_path / "leftover").write_bytes(start + packed + data[names:end])
    result = summary("leftover")
    assert result["unfinished"]
    assert result["wall_seconds"] is result["io"]["slowest"]["share"] is None
    assert "leftover" in by("kind", result["notes"])


def test_every_darshan_log_gives_sane_figures():
    for log in shared("darshan-logs/logs").iterdir():
        result = summary(log)
        assert 0 <= result["io"]["mean"]["share"] <= result["io"]["slowest"]["share"] <= 1, log
        assert sum(file["share"] or 0 for file in result["files"]) <= 1.001, log
        assert (
            result["wall_seconds"] > 2
            or "does not matter" not in result["verdict"]
            or ("whole-seconds" not in by("kind", result["notes"]))
        ), log


def test_several_logs_are_each_summarised_or_named():
    record("true")
    result = weir("summary", LOG, "absent", LOG, status=1)
    assert result.stdout.count("Command ") == 2
    assert "absent" in result.stderr


def test_sync_has_a_name_of_its_own():
    record("sync")
    result = summary()
    assert result["files"][0]["name"] == "<ALL_FILE_SYSTEMS>"
    assert not result["notes"]


def test_output_that_a_launcher_writes_is_the_program_s(mpi, tmp_path):
    launch = " ".join(map(str, mpi.launch(2)))
    record("sh", "-c", f"{launch} seq 1000 > out.txt")
    out = by("name", summary()["files"])[str(tmp_path / "out.txt")]
    assert out["bytes_written"] == (tmp_path / "out.txt").stat().st_size


def test_mpi_s_survey_of_the_machine_is_not_the_program_s(shared_job):
    support = {each.name for each in shared_job.module("FILE") if each["SUPPORT"]}
    names = {each.name for each in shared_job.records if each.name.startswith(("/proc", "/sys"))}
    assert names
    assert names <= support


def test_an_inner_job_is_not_blamed_on_its_programs():
    record(WEIR, "run", "-q", "-o", "inner", "--", "dd", "if=/dev/zero", "of=f", "bs=1M", "count=4")
    assert "another weir run" in by("kind", summary()["notes"])["unseen-io"]["text"]


def test_the_split_adds_up_to_the_wall_time(shared_job):
    result = summary(shared_job.log)
    for row in ("slowest", "mean"):
        assert sum(result["split"][row].values()) == pytest.approx(result["wall_seconds"])
        assert min(result["split"][row].values()) > 0
    for line in weir("summary", shared_job.log).stdout.splitlines()[3:5]:
        assert sum(map(float, re.findall(r"([\d.]+)%", line))) == pytest.approx(100)


@pytest.mark.plain_build_only
def test_threads_that_wait_at_once_are_told_apart_from_elapsed_time():
    record("/usr/bin/python3", "-S", PROGRAMS / "lock_waiters.py")
    result = summary()
    elapsed = result["io"]["slowest"]["seconds"]
    assert 0.1 < elapsed <= result["wall_seconds"]
    assert result["io"]["thread_seconds"] > elapsed + 0.7
    assert "added up over all threads" in weir("summary", LOG).stdout


@pytest.mark.plain_build_only
def test_ten_million_traced_calls_need_less_memory_than_they_fill():
    """Unpacked, they are 305 MiB."""
    calls = darshan_builder.trace([[0, 10, 0.5, 1.0]] * 10_000, [])
    modules = {"POSIX": (4, [darshan_builder.plain(69, 17)]), "DXT_POSIX": (1, [calls])}
    log = darshan_builder.Log(modules=modules)
    Path(LOG).write_bytes(log.build(DXT_POSIX=log.regions()["DXT_POSIX"] * 1000))
    limited = [tool("prlimit"), f"--as={256 * MIB}", WEIR]
    assert darshan_builder.PATH in run(*limited, "summary", LOG).stdout


@pytest.mark.parametrize(("way", "done"), [("WRITE", "WRITTEN"), ("READ", "READ")])
@pytest.mark.parametrize("beneath", [0, 16, 64])
def test_more_bytes_in_mpi_io_than_in_posix_get_a_note(way, done, beneath):
    def moving(module, calls, size):
        counters = {calls: 1, f"BYTES_{done}": size * MIB, f"F_{way}_TIME": 1.0}
        return [finding_support.record(module, "/data", **counters)] * (size > 0)

    records = moving("MPI-IO", f"COLL_{way}S", 64) + moving("POSIX", f"{way}S", beneath)
    result = summary(finding_support.write_log(LOG, *records))
    assert result["files"][0][f"bytes_{done.lower()}"] == 64 * MIB
    told = [note["text"] for note in result["notes"] if note["kind"] == "less-beneath"]
    assert ["64.0 MiB" in text for text in told] == [True] * (beneath < 64)
