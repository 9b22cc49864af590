"""weir diff, on logs with known figures and on real runs."""

import json

import pytest

from finding_support import accesses, record, write_log
from support import MIB, MPICH, REPO, build, shared, weir

OVER = 3


def log(path, *files, seconds=100, **job):
    """Each file is a name, and its writes' count, size and time."""
    records = [record("POSIX", name, **accesses("WRITE", *rest)) for name, *rest in files]
    return write_log(path, *records, seconds=seconds, **job)


def diff(*arguments, **options):
    return json.loads(weir("diff", "--json", *arguments, **options).stdout)


def sides(items):
    return {
        item["name"]: tuple(item[side] and item[side]["bytes"] for side in ("before", "after"))
        for item in items
    }


@pytest.fixture
def slow():
    return log("slow.darshan", ("/data/out.h5", 2**20, 64, 60.0))


@pytest.fixture
def fast():
    return log("fast.darshan", ("/data/out.h5", 16, 4 * MIB, 0.5), seconds=40)


def test_time_bytes_calls_and_findings(slow, fast):
    result = diff(slow, fast)
    assert result["verdict"] == "B took 1 min 00 s less than A (2.5 times as fast), mostly in I/O."
    figures = ["time", "io-time", "file-bytes", "file-calls"]
    assert [result["before"][name] for name in figures] == [100, 60, 64 * MIB, 2**20 + 1]
    assert [result["after"][name] for name in figures] == [40, 0.5, 64 * MIB, 17]
    assert [(each["kind"], each["change"]) for each in result["findings"]] == [
        ("small-requests", "gone")
    ]
    assert diff(fast, slow)["findings"][0]["change"] == "new"
    text = weir("diff", slow, fast).stdout
    assert "Gone:  small-requests" in text
    assert "1,048,577 -> 17  /data/out.h5" in text


def test_a_run_is_the_same_as_itself(slow):
    every = ["time", "io-time", "file-bytes", "file-calls", "messages", "findings"]
    result = diff(*(f"--threshold={name}=0" for name in every), slow, slow)
    assert "same time" in result["verdict"]
    assert [each["change"] for each in result["findings"]] == ["kept"]
    assert "Files" not in weir("diff", slow, slow).stdout


def test_files_are_matched_by_pattern_and_across_folders():
    common = ("/in/mesh2.nc4", 1, 5, 1.0)
    old = [(f"/runs/old/step.{n:03}.h5", 1, 10, 1.0) for n in range(3)]
    new = [(f"/runs/new/step.{n}.h5", 1, 10, 1.0) for n in range(100, 105)]
    a = log("a", *old, common, ("/tmp/9f3ab2c4d1.part", 1, 1, 1.0), ("/gone", 1, 7, 1.0))
    b = log("b", *new, common, ("/tmp/00e1aaf9c7.part", 1, 2, 1.0), ("/added", 1, 8, 1.0))
    assert sides(diff(a, b)["files"]) == {
        ".../step.*.h5": (30, 50),
        "/in/mesh2.nc4": (5, 5),
        "/tmp/*.part": (1, 2),
        "/gone": (7, None),
        "/added": (None, 8),
    }


def test_a_name_in_several_folders_is_not_guessed_at():
    a = log("a", ("/x/log", 1, 1, 1.0), ("/y/log", 1, 2, 1.0))
    b = log("b", ("/z/log", 1, 3, 1.0))
    expected = {"/x/log": (1, None), "/y/log": (2, None), "/z/log": (None, 3)}
    assert sides(diff(a, b)["files"]) == expected


def test_folders_that_the_files_share_are_named_in_full():
    a = log("a", ("/fs0/e3sm/run1/out.1", 1, 1, 1.0), ("/fs0/in2", 1, 3, 1.0), ("", 1, 5, 1.0))
    b = log("b", ("/fs0/e3sm/run12/out.1", 1, 2, 1.0), ("/fs0/in23", 1, 4, 1.0))
    expected = {"/fs0/e3sm/run*/out.*": (1, 2), "/fs0/in*": (3, 4), "(other files)": (5, None)}
    assert sides(diff(a, b)["files"]) == expected


def test_the_files_show_which_one_passed_a_threshold_on_bytes():
    asked = record("MPI-IO", "/out", COLL_WRITES=1, BYTES_WRITTEN=MIB, F_WRITE_TIME=1.0)
    a, b = (
        write_log(name, asked, record("POSIX", "/out", **accesses("WRITE", 1, size, 1.0)))
        for name, size in [("a", MIB), ("b", MIB + 64)]
    )
    result = diff("-t", "file-bytes=0", a, b, status=OVER)
    assert sides(result["files"]) == {"/out": (MIB, MIB + 64)}
    assert "grew by 64 B" in result["exceeded"][0]


def test_what_one_log_cannot_tell_of_mpi_is_neither_new_nor_gone():
    told = shared("darshan-logs/logs") / "darshan-apmpi-2nodes-64mpi.darshan"
    silent = log("a", ("/a", 1, 1, 1.0), ranks=128)
    assert "mpi-wait" in [each["kind"] for each in diff(told, told)["findings"]]
    for pair in [(silent, told), (told, silent)]:
        result = diff("-t", "findings=0", *pair)
        assert result["findings"] == result["calls"] == []
        assert "mpi" in [note["kind"] for note in result["notes"]]


@pytest.mark.parametrize(
    ("threshold", "status"),
    [
        ("149", OVER),
        ("150%", 0),
        ("Time=10", OVER),
        ("file-bytes=0", 0),
        ("file-calls=1000", OVER),
        ("findings=10", OVER),
        ("findings=70", 0),
    ],
)
def test_a_threshold_sets_the_exit_status(slow, fast, threshold, status):
    done = weir("diff", "--threshold", threshold, fast, slow, status=status)
    assert bool(done.stderr) == bool(status)
    assert len(diff("-t", threshold, fast, slow, status=status)["exceeded"]) == bool(status)
    weir("diff", "--threshold", threshold, slow, fast)


@pytest.mark.parametrize("threshold", ["", "ten", "-1", "nan", "5%%", "speed=5", "time="])
def test_a_bad_threshold_is_bad_usage(slow, threshold):
    assert "--threshold" in weir("diff", "-t", threshold, slow, slow, status=2).stderr


def test_a_figure_that_a_log_lacks_cannot_pass():
    parallel = log("a", ("/a", 1, 1, 1.0), ranks=4)
    done = weir("diff", "-t", "mpi-time=5", parallel, parallel, status=1)
    assert "log A does not tell its mpi-time" in done.stderr


def test_a_run_that_failed_early_does_not_pass():
    weir("run", "-q", "-o", "good", "--", "true")
    weir("run", "-q", "-o", "bad", "--", "false", status=1)
    done = weir("diff", "-t", "file-calls=1000", "good", "bad", status=OVER)
    assert "B failed" in done.stderr
    assert "B ended with exit status 1" in done.stdout


def test_an_unreadable_log_is_named(slow):
    assert "absent.darshan" in weir("diff", slow, "absent.darshan", status=1).stderr


def test_names_stay_text(slow):
    odd = log("odd", ("/a\x1b[2J\nb", 1, 1, 5.0))
    assert "/a\\x1b[2J\\nb" in weir("diff", slow, odd).stdout


@pytest.mark.plain_build_only
def test_messages_of_real_runs():
    program = build(REPO / "examples/findings/small-messages.c", mpi=MPICH)
    weir("run", "-q", "-o", "a", "--", *MPICH.launch(1), program)
    weir("run", "-q", "-o", "b", "--", *MPICH.launch(1), program, "fixed")
    result = diff("a", "b")
    assert (result["before"]["messages"], result["after"]["messages"]) == (819_200, 100)
    assert result["before"]["message-bytes"] == result["after"]["message-bytes"] == 819_200 * 8
    assert sides(result["calls"])["MPI_Sendrecv"] == (819_200 * 16,) * 2


def test_each_shared_log_compares_with_the_next():
    logs = sorted(shared("darshan-logs/logs").glob("*.darshan*"))[::4]
    for before, after in zip(logs, logs[1:]):
        assert "nan" not in weir("diff", before, after).stdout.split()
