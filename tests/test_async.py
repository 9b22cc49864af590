"""POSIX aio, libaio and liburing, by programs with known counts and by fio."""

import errno
import json
from pathlib import Path

import pytest

from support import MIB, build, profile, require, run, tool, weir

TRANSFERS = ("READS", "BYTES_READ", "WRITES", "BYTES_WRITTEN")


def build_with(source, library, *flags):
    require(Path(f"/usr/include/lib{library}.h").exists(), f"lib{library}'s header")
    return build(source, *flags, "-Wl,--no-as-needed", f"-l{library}")


@pytest.fixture(scope="module")
def aio():
    return build_with("async_calls.c", "aio", "-Wl,--no-as-needed", "-lrt")


@pytest.fixture(scope="module")
def uring():
    program = build_with("uring_calls.c", "uring")
    error = int(run(program).stdout)
    if error in (errno.EPERM, errno.EACCES, errno.ENOSYS):
        pytest.skip("the kernel forbids io_uring")
    return program


def unseen(job):
    notes = json.loads(weir("summary", "--json", job.log).stdout)["notes"]
    return "".join(note["text"] for note in notes if note["kind"] == "unseen-io")


def written(job):
    return {
        Path(record.name).name: record["BYTES_WRITTEN"]
        for record in job.module("POSIX")
        if record["BYTES_WRITTEN"]
    }


def check_standard_calls(job):
    data = job.file("POSIX", "data")
    assert data.pick(*TRANSFERS, "FSYNCS", "FDSYNCS") == (2, 400, 2, 1200, 1, 1)
    assert job.file("POSIX", "appended").pick("WRITES", "MAX_BYTE_WRITTEN") == (2, 299)
    assert written(job) == {"data": 1200, "appended": 300}
    assert not unseen(job)


@pytest.mark.parametrize("case", ["posix", "kernel"])
def test_aio_counts_what_moved(tmp_path, aio, case):
    check_standard_calls(profile(tmp_path, aio, case))


def test_io_submit_refuses_unmapped_memory_as_it_would_alone(tmp_path, aio):
    job = profile(tmp_path, aio, "unmapped")
    assert written(job) == {"data": 100}
    assert not unseen(job)


def test_a_raw_fork_shares_positions(tmp_path, aio):
    assert profile(tmp_path, aio, "raw_fork").file("POSIX", "data")["MAX_BYTE_WRITTEN"] == 5099


def test_a_probe_for_an_absent_liburing_gets_enosys(tmp_path, aio):
    assert not unseen(profile(tmp_path, aio, "probe"))


@pytest.mark.parametrize("first", ["liburing.h", "linux/io_uring.h"])
def test_the_copy_of_the_abi_matches_the_headers(first):
    # The kernel's header and liburing's copy of it have one guard, so the first included counts.
    run(build_with("uring_abi.c", "uring", "-include", first))


def test_liburing_counts_what_moved(tmp_path, uring):
    job = profile(tmp_path, uring, "plain")
    check_standard_calls(job)
    assert job.module("PROCESS")[0]["PIPE_BYTES_WRITTEN"] == 77


def test_fixed_buffers_and_files(tmp_path, uring):
    job = profile(tmp_path, uring, "fixed")
    assert job.file("POSIX", "data").pick(*TRANSFERS) == (1, 300, 1, 300)


@pytest.mark.parametrize(
    "case",
    [
        *("peek", "other_thread", "position", "same_tag"),
        *("not_inherited", "ended_twice", "unmapped", "remade"),
        "no_array",
    ],
)
def test_a_write_is_charged_to_its_file_alone(tmp_path, uring, case):
    job = profile(tmp_path, uring, case)
    assert written(job) == {"data": 300}
    assert job.file("POSIX", "data")["MAX_BYTE_WRITTEN"] == 299
    assert not unseen(job)


@pytest.mark.usefixtures("uring")
@pytest.mark.parametrize("case", ["updated", "allocated", "direct"])
def test_a_slot_follows_its_file(tmp_path, case):
    job = profile(tmp_path, build_with("uring_slots.c", "uring"), case)
    assert written(job) == {"data": 300}
    assert job.file("POSIX", "data")["OPENS"] == 1
    assert not unseen(job)


@pytest.mark.usefixtures("uring")
def test_a_slot_in_doubt_is_reported_and_not_guessed(tmp_path):
    job = profile(tmp_path, build_with("uring_slots.c", "uring"), "unknown_slot")
    assert written(job) == {}
    assert "io_uring" in unseen(job)


def test_requests_that_report_only_failure(tmp_path, uring):
    job = profile(tmp_path, uring, "silent")
    assert written(job) == {"short": 10, "data": 300, "many": 50000}
    assert job.file("POSIX", "short").pick("READS", "BYTES_READ") == (1, 10)
    assert job.file("POSIX", "many").pick("WRITES", "CONSEC_WRITES") == (5000, 4999)
    assert not unseen(job)


def test_nested_calls_are_timed_once(tmp_path, uring):
    job = profile(tmp_path, uring, "nested")
    [process] = job.module("PROCESS")
    # The one request was outstanding for the whole wait.
    waited = job.file("POSIX", "data")["F_WRITE_TIME"]
    assert (
        0.5 * waited
        < process["F_IO_THREAD_TIME"]
        <= process["F_END_TIMESTAMP"] - process["F_START_TIMESTAMP"]
    )


def fio(folder, engine, *options):
    """Run fio on a file of 8 MiB, and return the dump with fio's own byte totals."""
    (folder / "data").write_bytes(bytes(8 * MIB))
    job = profile(
        folder,
        *(tool("fio"), "--name=job", "--filename=data", "--size=8m", "--bs=16k", "--iodepth=8"),
        *(f"--ioengine={engine}", "--output-format=json", "--output=report", *options),
    )
    text = (folder / "report").read_text()
    [report] = json.loads(text[text.index("{") :])["jobs"]
    return job, (report["read"]["io_bytes"], report["write"]["io_bytes"])


@pytest.mark.parametrize("engine", ["sync", "psync", "pvsync2", "posixaio", "libaio"])
def test_fio_totals_are_exact(tmp_path, engine):
    job, truth = fio(tmp_path, engine, "--rw=randrw")
    records = job.file_records("POSIX", "data")
    assert sum(truth) == 8 * MIB
    assert (
        tuple(sum(each[f"BYTES_{way}"] for each in records) for way in ("READ", "WRITTEN")) == truth
    )
    assert not unseen(job)


@pytest.mark.usefixtures("uring")
def test_a_raw_ring_is_reported_as_unseen(tmp_path):
    job, (_, truth) = fio(tmp_path, "io_uring", "--rw=write")
    assert "by fio: io_uring" in unseen(job)
    amount = sum(max(each["UNSEEN_BYTES_WRITTEN"], 0) for each in job.module("PROCESS"))
    # The kernel's figure is of storage, which a file system in memory does not use.
    in_memory = run("stat", "-f", "-c%T", tmp_path).stdout.strip() in ("tmpfs", "ramfs")
    assert amount == pytest.approx(0 if in_memory else truth, rel=0.1)
