"""`weir jobs`: what it finds in folders, and how it ranks and groups them."""

import contextlib
import csv
import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from made_logs import make_log, posix
from many_logs import WEIR_LOG, copies, job_log, jobs, summary, unprivileged
from support import MPICH, PATIENCE, WEIR, build, profile, run, shared, tool, weir

NOBODY = 3_999_999_001


@pytest.fixture
def site():
    job_log("logs/wide.darshan", ranks=16, slow=20.0, uid=0, program="sim", job_id=1)
    job_log("logs/a/deep/bad.darshan", ranks=2, slow=80.0, uid=NOBODY, program="sim", job_id=2)
    job_log("logs/a/fine.darshan", ranks=4, seconds=9000, uid=NOBODY, job_id=2)
    job_log("logs/b/long.darshan", seconds=1000, slow=200.0, uid=0, job_id=3)
    return "logs"


def stems(rows):
    return [Path(row["log"]).stem for row in rows]


def assert_agrees_with_summary(row):
    told = summary(row["log"])
    top = (told["findings"] or [{"kind": None, "seconds": 0 if told["split"] else None}])[0]
    mpi = told["split"] and told["split"]["mean"]["mpi"]
    expected = {
        "finding": top["kind"],
        "lost_seconds": top["seconds"],
        "lost_rank_hours": top["seconds"] and top["seconds"] * told["ranks"] / 3600,
        "lost_share": top["seconds"] and top["share"],
        "io_share": told["io"]["mean"]["share"],
        "mpi_share": mpi and mpi / told["wall_seconds"],
        "wall_seconds": told["wall_seconds"],
        "ranks": told["ranks"],
    }
    assert {key: row[key] for key in expected} == pytest.approx(expected), row["log"]


def test_jobs_are_ranked_by_the_top_finding_times_the_ranks(site):
    rows = jobs(site)
    assert stems(rows) == ["wide", "long", "bad", "fine"]
    assert [row["lost_rank_hours"] > 0 for row in rows] == [True, True, True, False]
    for row in rows:
        assert_agrees_with_summary(row)


@pytest.mark.parametrize(
    ("order", "first"), [("share", "bad"), ("io", "bad"), ("used", "fine"), ("lost", "wide")]
)
def test_other_orders(site, order, first):
    assert stems(jobs(site, "--sort", order, "-n", 1)) == [first]


def test_every_shared_log_agrees_with_its_summary():
    folder = shared("darshan-logs/logs")
    rows = jobs(folder)
    assert len(rows) == len([path for path in folder.rglob("*") if ".darshan" in path.name])
    for row in rows[:12] + rows[12::10]:
        assert_agrees_with_summary(row)


@pytest.mark.parametrize(
    ("by", "key"), [("user", "uid"), ("program", "program"), ("job", "job_id")]
)
def test_groups_add_up_their_jobs(site, by, key):
    each, groups = jobs(site), jobs(site, "--by", by)
    assert sorted(group[key] for group in groups) == sorted({row[key] for row in each})
    lost = [group["lost_rank_hours"] for group in groups]
    assert lost == sorted(lost, reverse=True)
    for group in groups:
        members = [row for row in each if row[key] == group[key]]
        used = sum(row["rank_hours"] for row in members)
        assert (group["logs"], group["finding"]) == (len(members), members[0]["finding"])
        assert group["rank_hours"] == pytest.approx(used)
        assert group["lost_rank_hours"] == pytest.approx(sum(r["lost_rank_hours"] for r in members))
        for share in ("lost_share", "io_share"):
            weighed = sum(row[share] * row["rank_hours"] for row in members)
            assert group[share] == pytest.approx(weighed / used)
        assert group["mpi_share"] is None or any(row["ranks"] == 1 for row in members)


def test_users_are_named_if_this_machine_knows_them(site):
    assert [group["user"] for group in jobs(site, "--by", "user")] == ["root", str(NOBODY)]


@pytest.mark.plain_build_only
def test_the_program_is_not_the_launcher(tmp_path):
    dump = profile(tmp_path, *MPICH.launch(2), build("split_ring.c", "-g", mpi=MPICH))
    [row] = jobs(dump.log)
    assert row["program"] == "split_ring"
    assert_agrees_with_summary(row)


def test_nor_is_it_for_a_program_without_mpi():
    weir("run", "-q", "-o", "a.darshan", "--", *MPICH.launch(2), "true")
    assert [row["program"] for row in jobs("a.darshan")] == ["true"]


def test_a_job_with_no_end_is_unknown_and_last(site):
    make_log("logs/killed.darshan", posix(1, 0, 100), seconds=0)
    last = jobs(site)[-1]
    assert (last["log"], last["lost_rank_hours"]) == ("logs/killed.darshan", None)


def test_the_table_has_20_rows_unless_told():
    copies(job_log("one.darshan", slow=50.0), "logs", 23)
    _, _, heading, *rows, rest = weir("jobs", "logs").stdout.splitlines()
    assert (len(rows), rest) == (20, "... and 3 more; --all shows them.")
    assert {row.index("logs/") for row in rows} == {heading.index("Log")}
    assert rows[0].split()[2] == f"{jobs('one.darshan')[0]['io_share']:.0%}"
    assert len(weir("jobs", "--all", "logs").stdout.splitlines()) == 3 + 23
    table = list(csv.DictReader(weir("jobs", "--csv", "logs").stdout.splitlines()))
    assert [row["log"] for row in table] == [row["log"] for row in jobs("logs")]
    assert len(table) == 23


def test_the_table_opens_with_the_totals_of_all_logs(site):
    rows = jobs(site)
    lost, used = (sum(row[key] for row in rows) for key in ("lost_rank_hours", "rank_hours"))
    assert weir("jobs", "-n1", site).stdout.splitlines()[0] == (
        f"4 logs of {used:.1f} rank-hours. "
        f"Lost: {lost:.3f} ({lost / used:.1%}), the most to {rows[0]['finding']}."
    )
    told = weir("jobs", "logs/a/fine.darshan").stdout
    assert told.startswith("1 log of 10.0 rank-hours. No findings.\n")


def test_a_log_that_is_reached_twice_counts_once(site):
    before = jobs(site)
    Path("logs/a/deep/up").symlink_to("../..")
    Path("logs/a/deep/self").symlink_to("self")
    Path("logs/a/deep/link.darshan").symlink_to("../../wide.darshan")
    Path("logs/b/sideways").symlink_to("../a")
    os.link("logs/b/long.darshan", "logs/b/same.darshan")
    assert jobs(site, "logs/", "logs/a", "logs/wide.darshan") == before


def test_links_to_folders_are_followed_and_hidden_ones_are_not(site):
    Path("view").mkdir()
    Path("view/there").symlink_to("../logs/b")
    job_log("view/.snapshot/old.darshan")
    assert [row["log"] for row in jobs("view")] == ["view/there/long.darshan"]


def test_other_files_are_passed_over_unless_they_are_arguments():
    job_log("logs/any name")
    Path("logs/README").write_text("Not a log.\n" * 100)
    Path("logs/empty").touch()
    os.mkfifo("logs/pipe")
    done = weir("jobs", "--json", "logs")
    assert stems(json.loads(done.stdout)) == ["any name"]
    assert done.stderr == "weir: passed over 2 files that are not logs\n"
    assert "weir: logs/README: not a Weir" in weir("jobs", "logs", "logs/README", status=1).stderr


def test_an_empty_folder_says_so():
    done = weir("jobs", "--json", ".")
    assert (json.loads(done.stdout), done.stderr) == ([], "weir: found no logs\n")
    assert weir("jobs", ".").stdout == ""


def test_letter_case_does_not_matter(site):
    assert jobs("--by", "Program", "--sort", "IO", site) == jobs("--by=program", "--sort=io", site)
    Path("logs/EMPTY.DARSHAN").touch()
    assert "EMPTY.DARSHAN" in weir("jobs", site, status=1).stderr


def test_each_unreadable_log_is_named_and_the_rest_are_done(site):
    before = jobs(site)
    Path("logs/cut").write_bytes(WEIR_LOG.read_bytes()[:500])
    Path("logs/empty.darshan").touch()
    Path("logs/gone.darshan").symlink_to("nowhere")
    os.mkfifo("logs/pipe.darshan")
    job_log("logs/private.darshan").chmod(0)
    job_log("logs/shut/inside.darshan").parent.chmod(0)
    done = unprivileged("jobs", "--json", "absent", site, status=1)
    Path("logs/shut").chmod(0o700)
    assert json.loads(done.stdout) == before
    assert done.stderr.splitlines() == [
        "weir: absent: No such file or directory",
        "weir: logs/cut: the log is cut short",
        "weir: logs/empty.darshan: the file is empty",
        "weir: logs/gone.darshan: No such file or directory",
        "weir: logs/pipe.darshan: not a regular file",
        "weir: logs/private.darshan: Permission denied",
        "weir: logs/shut: Permission denied",
    ]


def test_names_stay_text():
    name = "=\x1b[2J\n'\"; DROP TABLE jobs;--.darshan"
    job_log(name, program="=1+")
    assert jobs(name)[0]["log"] == name
    _, _, _, row = weir("jobs", name).stdout.splitlines()
    assert "\x1b" not in row
    [row] = csv.DictReader(weir("jobs", "--csv", name).stdout.splitlines())
    assert (row["program"], row["log"][:8]) == (r"\x3d1+", r"\x3d\x1b")


def test_the_threads_change_nothing(site):
    for number in range(8):
        copies(WEIR_LOG, f"logs/{number}", 10)
        Path(f"logs/{number}/broken.darshan").touch()
        Path(f"logs/{number}/over").symlink_to("../a/deep")
    runs = [weir("jobs", "--csv", "-j", threads, site, status=1) for threads in (1, 3, 32)]
    assert len({(done.stdout, done.stderr) for done in runs}) == 1


def test_progress_is_shown_on_a_terminal_and_then_cleared(site):
    ours, theirs = pty.openpty()
    subprocess.run(
        [WEIR, "jobs", site], stdout=subprocess.DEVNULL, stderr=theirs, timeout=PATIENCE, check=True
    )
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
        while piece := terminal.read(4096):
            shown += piece
    assert shown.endswith(b"\rRead 4 of 4 files\x1b[K\r\x1b[K")
    assert weir("jobs", site).stderr == ""


@pytest.mark.plain_build_only
def test_memory_does_not_grow_with_the_logs():
    """Long names fill the caches early. Held in memory, 3,000 more would take 18 MiB."""
    log = make_log("one.darshan", posix(1, 0, 100))
    folder = Path(*["x" * 250] * 12)
    folder.mkdir(parents=True)
    peaks = []
    for count in (3000, 6000):
        copies(log, folder, count)
        peaks.append(int(run(tool("time"), "-f%M", WEIR, "jobs", "-j2", folder).stderr))
    shutil.rmtree(folder)
    assert peaks[1] - peaks[0] < 6 * 1024


@pytest.mark.parametrize(
    "words", ["", "--by day .", "--sort size .", "-n 0 .", "-j 257 .", "--format xml ."]
)
def test_bad_usage(words):
    assert "weir help jobs" in weir("jobs", *words.split(), status=2).stderr
