"""`weir query`: its tables against the other commands, its output, and its documentation."""

import csv
import json
import re
import shlex
import struct
from pathlib import Path

import pytest

from darshan_builder import Log, every_module
from made_logs import make_log, posix
from many_logs import TRACED_LOG, WEIR_LOG, copies, job_log, query, summary, values
from support import REPO, weir

PAGE = REPO / "docs" / "many-logs.md"


def dumped(log, *options):
    lines = weir("dump", "--format", "json", *options, log).stdout.splitlines()
    return [json.loads(line) for line in lines]


def close(row):
    return {k: pytest.approx(v, abs=1e-9) if isinstance(v, float) else v for k, v in row.items()}


def every_darshan_module(version):
    Path("all.darshan").write_bytes(Log(version, every_module(version)).build())
    return "all.darshan"


@pytest.mark.parametrize("source", ["weir", "3.00", "3.41"])
def test_module_tables_are_the_rows_of_the_dump(source):
    log = WEIR_LOG if source == "weir" else every_darshan_module(source)
    modules = {}
    for row in dumped(log):
        modules.setdefault(row.pop("module"), []).append(row)
    assert len(modules) >= 4
    for module, expected in modules.items():
        rows = query(f'SELECT * FROM "{re.sub("[-/]", "", module)}"', log)
        assert len(rows) == len(expected), module
        for row, record in zip(rows, expected):
            lists = {k: json.loads(row[k]) for k, v in record.items() if isinstance(v, list)}
            assert row | lists == close(record | {"job": 1}), module


def test_detail_is_that_of_the_dump(shared_job):
    rows = [row for row in dumped(shared_job.log, "--detail") if row.pop("module") == "POSIX"]
    expected = [close(row | {"job": 1}) for row in rows if row["process"] is not None]
    assert query("SELECT * FROM posix_detail", shared_job.log) == expected != []


def test_the_tables_of_the_summary():
    log = job_log("job.darshan", ranks=2, slow=40.0)
    told = summary(log)
    expected = [each | each.pop("evidence") for each in told["findings"]]
    assert expected
    assert query("SELECT * FROM findings", log) == [
        close(each | {"job": 1, "position": 1 + number}) for number, each in enumerate(expected)
    ]
    [job], [layer] = query("SELECT * FROM jobs", log), query("SELECT * FROM layers", log)
    same = ["verdict", "command", "ranks", "processes", "status", "mpi", "files_touched", "log"]
    assert {key: job[key] for key in same} == {key: told[key] for key in same}
    assert (job["uid"], job["job_id"], job["start_time"]) == (1000, 7, 1_700_000_000)
    for way, done in [("read", "read"), ("write", "written")]:
        got = [layer[key] for key in (f"bytes_{done}", f"{way}s", f"{way}_seconds", f"{way}_rate")]
        assert got == pytest.approx(list(told["layers"][0][way].values()))
    assert query("SELECT kind, text FROM notes", log) == told["notes"]
    assert values("SELECT mount, file_system FROM mounts", log) == ["/", "ext4"]
    assert values("SELECT key, value FROM metadata", log) == ["lib_ver", "3.5.0"]


def test_files_are_those_of_show():
    def known(row):
        return {k: v for k, v in row.items() if v is not None and k not in ("job", "position")}

    shown = json.loads(weir("show", "--json", "files", WEIR_LOG).stdout)["rows"]
    layers = [close(known(layer)) for row in shown for layer in row.pop("layers")]
    assert [known(row) for row in query("SELECT * FROM files_layers", WEIR_LOG)] == layers != []
    files = query("SELECT * FROM files", WEIR_LOG)
    assert [known(row) for row in files] == [close(known(row)) for row in shown]


@pytest.mark.parametrize("source", ["weir", "darshan"])
def test_events_are_those_of_the_dump(source):
    log = TRACED_LOG if source == "weir" else every_darshan_module("3.41")
    keys = ["rank", "name", "operation", "offset", "length", "start", "end"]
    expected = [close({key: row[key] for key in keys}) for row in dumped(log, "--dxt")]
    sql = f"SELECT {', '.join(keys[:5])}, start_seconds AS start, end_seconds AS end FROM events"
    assert query(sql + " WHERE operation NOT NULL", log) == [
        row for row in expected if row["operation"]
    ]
    assert expected


def test_ids_are_exact_and_unknown_is_null():
    big = 2**64 - 3
    log = make_log("a.darshan", posix(big, 0, -1, renamed_from=-2), names={big: "/data/big"})
    sql = f"SELECT id, posix_renamed_from, posix_bytes_written FROM posix WHERE id = '{big}'"
    assert values(sql, log) == [str(big), str(big + 1), None]


def test_only_what_the_statement_uses_is_read():
    """The last record's rank is outside the job, which only reading the records shows."""
    records = [posix(1, 0, 10)] * 3000
    make_log("logs-bad.darshan", *records, posix(2, 5, 10))
    make_log("logs-good.darshan", *records)
    assert values("SELECT count(*) FROM jobs JOIN mounts USING (job) WHERE ranks = 1", ".") == [2]
    assert values("SELECT count(lost_seconds) FROM jobs", ".", status=1) == [1]
    # So many rows are inserted before the damage shows, and must be taken out again.
    done = weir("query", "--csv", "SELECT * FROM posix", ".", status=1)
    assert len(done.stdout.splitlines()) == 1 + 3000
    assert re.fullmatch(r"weir: ./logs-bad.darshan: .*outside the job\n", done.stderr)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM posix",
        "SELECT count(*) FROM posix JOIN files USING (job, name)",
        "SELECT count(*) FROM jobs NATURAL JOIN mounts NATURAL JOIN posix",
        "WITH p AS (SELECT * FROM POSIX) SELECT count(posix_opens) FROM p",
        "SELECT sum((SELECT count(*) FROM posix p WHERE p.job = j.job)) FROM jobs j",
        "SELECT count(*) FROM posix, json_each('[' || posix_opens || ']'); -- the end",
    ],
)
def test_every_way_to_use_a_column_loads_it(sql):
    assert values(sql, job_log("a.darshan", ranks=3)) == [3]


def test_rows_come_in_order_of_path_whatever_the_threads():
    copies(WEIR_LOG, "logs", 40)
    make_log("logs/large.darshan", *[posix(1, 0, 10)] * 200)
    sql = "SELECT job, name FROM posix"
    assert query(sql, "-j", 16, "logs") == query(sql, "-j", 1, "logs")
    assert values("SELECT log FROM jobs", "-j16", "logs") == sorted(map(str, Path().glob("logs/*")))


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELEC 1", "syntax error"),
        ("SELECT * FROM job", "no such table: job; .*--tables"),
        ('SELECT "rnks" FROM jobs', "no such column.*--columns.*single quotes"),
        (" -- nothing", "no statement"),
        ("SELECT 1; SELECT 2", "more than one"),
        ("SELECT ?", "parameters"),
        ("DELETE FROM jobs", "only read"),
        ("ATTACH 'other' AS other", "only read"),
        ("VACUUM INTO 'other'", "only read"),
        ("PRAGMA user_version = 9", "only read"),
    ],
)
def test_mistakes_are_reported_before_any_log_is_read(sql, cause):
    for options in ([], ["--database", "new.db"]):
        done = weir("query", *options, "--", sql, "absent.darshan", status=1)
        assert re.fullmatch(f"weir: SQL: .*{cause}.*\n", done.stderr)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("start", ["-- jobs, ranks = 1\r\n", "--jobs\n-- all\n", "\ufeff"])
def test_a_statement_as_a_file_holds_it(start):
    assert values(start + "SELECT count(*)\r\nFROM jobs;\r\n", WEIR_LOG) == [1]


def test_a_failure_among_the_rows_is_no_answer():
    sql = "SELECT json(column1) FROM (VALUES ('1'), ('{'))"
    done = weir("query", "--json", sql, WEIR_LOG, status=1)
    assert "malformed JSON" in done.stderr
    assert not done.stdout.rstrip().endswith("]")


def test_values_in_each_format():
    sql = """SELECT NULL AS a, '' AS b, -9223372036854775807 AS c, 0.25 AS d, 1e999 AS e,
             x'00ff' AS f, '=é"' || char(10) AS "@g", 1 AS a"""
    assert query(sql, WEIR_LOG) == [
        {"a": None, "b": "", "c": 1 - 2**63, "d": 0.25, "e": None, "f": "00ff"}
        | {"@g": '=é"\n', "a:2": 1}
    ]
    assert list(csv.reader(weir("query", "--csv", sql, WEIR_LOG).stdout.splitlines())) == [
        ["a", "b", "c", "d", "e", "f", r"\x40g", "a:2"],
        ["", "", str(1 - 2**63), "0.25", "", "00ff", '\\x3dé"\\n', "1"],
    ]
    assert weir("query", sql, WEIR_LOG).stdout.splitlines() == [
        "a  b                     c     d    e  f     @g     a",
        '-     -9223372036854775807  0.25  Inf  00ff  =é"\\n  1',
    ]


def test_a_long_table_is_printed_whole():
    sql = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200000) SELECT i FROM n"
    assert weir("query", sql, WEIR_LOG).stdout.split() == ["i", *map(str, range(1, 200001))]


def test_a_name_of_any_bytes():
    log = make_log("a.darshan", posix(1, 0, 10), names={1: "'); --\x1b?"})
    log.write_bytes(log.read_bytes().replace(b"\x1b?", struct.pack("2B", 0x1B, 0xFF)))
    assert values("SELECT name FROM posix", log) == ["'); --\x1b\\xff"]


def test_every_listed_table_has_the_listed_columns():
    tables, columns = (
        json.loads(weir("query", "--json", o).stdout) for o in ("--tables", "--columns")
    )
    assert all(row["description"] for row in tables + columns)
    assert {"table": "mpiio", "description": "MPI_File calls, by file."} in tables
    sql = """SELECT t.name AS "table", c.name AS "column", c.type
             FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"""
    assert query(sql, WEIR_LOG) == [
        {k: row[k] for k in ("table", "column", "type")} for row in columns
    ]
    assert {row["table"] for row in tables} == {row["table"] for row in columns}
    assert query("MOUNTS", "--columns") == [row for row in columns if row["table"] == "mounts"]
    assert "no such table" in weir("query", "--columns", "nonsense", status=1).stderr


def test_the_page_lists_the_columns_of_jobs():
    rows = [f"| `{row['column']}` | {row['description']} |" for row in query("jobs", "--columns")]
    assert "\n".join(rows) in PAGE.read_text()


def test_the_commands_of_the_page_have_answers():
    job_log("logs/a.darshan", ranks=2, slow=40.0)
    copies(TRACED_LOG, "logs", 1)
    blocks = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text(), re.DOTALL))
    commands = re.split(r"^weir ", blocks, flags=re.MULTILINE)[1:]
    assert len(commands) > 8
    for command in commands:
        assert len(weir(*shlex.split(command, comments=True)).stdout.splitlines()) > 1, command


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["SELECT 1"],
        ["--tables", "jobs"],
        ["-d", "a.db"],
        [".", "SELECT 1"],
        ["-d", "a.db", "."],
    ],
)
def test_bad_usage(words):
    assert "weir help query" in weir("query", *words, status=2).stderr
