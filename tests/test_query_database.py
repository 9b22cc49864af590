"""`weir query --database`: what later runs add, and what is never harmed."""

import contextlib
import gzip
import os
import resource
import signal
import sqlite3
from pathlib import Path

import pytest

from made_logs import make_log, posix
from many_logs import FIXTURES, WEIR_LOG, copies, job_log, jobs, query, unprivileged, values
from support import PATIENCE, WEIR, started, weir

KEPT = ("--database", "site.db")
COUNTS = "SELECT (SELECT count(*) FROM jobs), (SELECT count(*) FROM posix)"


def directly(sql, path="site.db"):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql).fetchall()


def test_later_runs_add_to_it_and_may_ask_anything():
    job_log("may/a.darshan", ranks=2)
    job_log("june/b.darshan", ranks=3)
    assert values("SELECT count(*) FROM jobs", *KEPT, "may") == [1]
    assert values(COUNTS, *KEPT, "june", Path("may").resolve(), ".") == [2, 5]
    assert values(COUNTS, *KEPT, "may") == [2, 5]
    before = Path("site.db").read_bytes()
    Path("may/a.darshan").unlink()
    assert values("SELECT sum(posix_reads) FROM posix", *KEPT) == [50]
    assert Path("site.db").read_bytes() == before


def test_jobs_shares_it():
    first = job_log("may/a.darshan", ranks=2, slow=40.0).resolve()
    second = job_log("june/b.darshan", ranks=3).resolve()
    query(COUNTS, *KEPT, first)
    expected = jobs(first, second)
    assert jobs(*KEPT, second) == expected
    by_user = jobs("--by", "user", first, second)
    first.unlink()
    assert (jobs(*KEPT), jobs(*KEPT, "--by", "user")) == (expected, by_user)


def test_a_changed_log_is_replaced_unless_it_is_now_unreadable():
    job_log("a.darshan", ranks=2)
    assert values(COUNTS, *KEPT, ".") == [1, 2]
    job_log("a.darshan", ranks=5)
    assert values(COUNTS, *KEPT, ".") == [1, 5]
    Path("a.darshan").write_text("ruined")
    assert values(COUNTS, *KEPT, ".", status=1) == [1, 5]


def test_a_moved_log_is_not_added_twice():
    first, second = job_log("a.darshan", ranks=2), job_log("b.darshan", ranks=3)
    assert values(COUNTS, *KEPT, ".") == [2, 5]
    first.replace(second)
    assert values("SELECT log, ranks FROM jobs", *KEPT, ".") == [str(second.resolve()), 2]


def test_two_runs_at_once_both_add_theirs():
    log = make_log("one", posix(1, 0, 10))
    commands = [[WEIR, "query", *KEPT, COUNTS, copies(log, name, 1100)] for name in "ab"]
    with started(*commands[0]) as first, started(*commands[1]) as second:
        assert [first.wait(PATIENCE), second.wait(PATIENCE)] == [0, 0]
    assert values("SELECT count(DISTINCT job) FROM posix", *KEPT) == [2200]


@pytest.mark.parametrize("is_killed", [True, False])
def test_an_interrupted_run_leaves_whole_logs(is_killed):
    """The limit on the size of files either kills the run in a write, or fails that write."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)

    log = make_log("one", *[posix(1, 0, 10)] * 4000)
    assert values(COUNTS, *KEPT, log) == [1, 4000]
    size = Path("site.db").stat().st_size + 100_000
    copies(log, "logs", 8)
    status = -signal.SIGXFSZ if is_killed else 1
    done = weir("query", *KEPT, COUNTS, "logs", preexec_fn=limit, status=status)
    assert is_killed or "site.db: " in done.stderr
    assert values(COUNTS, *KEPT) == [1, 4000]
    assert directly("PRAGMA integrity_check") == [("ok",)]
    assert values(COUNTS, *KEPT, "logs") == [9, 36000]


@pytest.mark.parametrize("cause", ["not a database", "another program's", "version 2"])
def test_what_is_not_ours_is_refused_untouched(cause):
    if cause == "not a database":
        Path("site.db").write_bytes(WEIR_LOG.read_bytes())
    elif cause == "version 2":
        query(COUNTS, *KEPT, WEIR_LOG)
        directly("PRAGMA user_version = 2")
    else:
        directly("CREATE TABLE jobs (job)")
    before = Path("site.db").read_bytes()
    for paths in ([], [WEIR_LOG]):
        assert cause in weir("query", *KEPT, COUNTS, *paths, status=1).stderr
    assert (os.listdir(), Path("site.db").read_bytes()) == (["site.db"], before)


def test_asking_creates_nothing_and_needs_no_right_to_write():
    assert "site.db: No such file" in weir("query", *KEPT, COUNTS, status=1).stderr
    assert not os.listdir()
    query(COUNTS, *KEPT, WEIR_LOG)
    Path("site.db").chmod(0o444)
    assert unprivileged("query", *KEPT, "SELECT count(*) AS n FROM jobs").stdout == "n\n1\n"


@pytest.mark.parametrize("name", [":memory:", "file:x?mode=memory"])
def test_its_name_is_only_a_name(name):
    query(COUNTS, "--database", name, WEIR_LOG)
    assert os.listdir() == [name]


def test_a_database_of_version_1_keeps_working():
    def layout(path):
        sql = """SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c"""
        return set(directly(sql, path))

    Path("site.db").write_bytes(gzip.decompress((FIXTURES / "database-1.db.gz").read_bytes()))
    sql = "SELECT job, id, name, posix_bytes_written FROM posix"
    assert query(sql, *KEPT) == query(sql, "--database", "new.db", WEIR_LOG) != []
    assert layout("site.db") <= layout("new.db")
    # As if these had come with a later release.
    directly("DROP TABLE stdio")
    directly("ALTER TABLE jobs DROP COLUMN files_touched")
    assert values("SELECT files_touched FROM jobs", *KEPT, job_log("a.darshan")) == [None, 1]
    assert layout("site.db") == layout("new.db")
