"""weir convert writes plain Darshan logs, and neither it nor merge harms a file."""

import importlib
import importlib.util
import json
import os
import re
from pathlib import Path

import pytest

from made_logs import heat, heat_of, make_log, posix
from support import REPO, Dump, require, shared, weir

OUT = Path("out.darshan")
LOGS = sorted((REPO.parent / "shared" / "darshan-logs" / "logs").glob("*"))
# These take seconds to dump twice, and have no kind of record that the others lack.
SMALL_LOGS = [log.name for log in LOGS if log.stat().st_size < 200_000]
JOB = re.compile(r"# (exe|uid|jobid|start_time|end_time|nprocs|run time|metadata|mount entry):")
NO_PLACE = re.compile(
    r"# metadata: weir_(origin|leftover) |V2\t|.*\tLUSTRE_(OSTS|MDTS|STRIPE_OFFSET)\t"
)


def content(log):
    """The lines of a dump, without the differences that the manual lists."""
    text = weir("dump", "--show-incomplete", log).stdout
    text = re.sub(r"\t/[^\t]*?(?=\.\.\.)", "\t", text)
    text = re.sub(r"\t(<UNNAMED>|\(null\))\t", "\t\t", text)
    lines = [line for line in text.splitlines() if line[:1].isalpha() or JOB.match(line)]
    return [line for line in lines if not NO_PLACE.match(line)]


@pytest.mark.parametrize("name", SMALL_LOGS)
def test_a_real_log_keeps_its_content(name):
    log = shared(f"darshan-logs/logs/{name}")
    notes = weir("convert", "-o", OUT, log).stderr
    assert OUT.read_bytes().startswith(b"3.41\0")
    before, after = content(log), content(OUT)
    # Its command fills the job region, which has less room in 3.41 and needs a mount.
    assert ("fitted" in notes) == (name == "dxt.darshan")
    if "fitted" in notes:
        assert after[0].endswith("<TRUNCATED>")
        before, after = (
            [x.split("\t")[:6] for x in y[1:] if "mount entry" not in x] for y in (before, after)
        )
    assert after == before


def summary(log):
    """The run time of a converted log is short by a nanosecond."""
    text = weir("summary", "--json", log).stdout
    whole = json.loads(text, parse_float=lambda digits: f"{float(digits):.4g}")
    return whole["notes"], whole["io"], whole["processes"]


@pytest.mark.parametrize("command", ["convert", "merge"])
@pytest.mark.parametrize(
    "name", [x for x in SMALL_LOGS if re.search(r"^v2-|ppc64-3\.[01]\.0|x86_64-3\.2\.0", x)]
)
def test_an_old_log_keeps_its_summary_and_notes(command, name):
    log = shared(f"darshan-logs/logs/{name}")
    weir(command, "-o", "once", log)
    weir(command, "-o", OUT, "once")
    assert summary(OUT) == summary(log)


@pytest.mark.plain_build_only
def test_pydarshan_opens_the_result(shared_job, capfd):
    require(importlib.util.find_spec("darshan"), "PyDarshan")
    weir("convert", "-o", OUT, shared_job.log)
    with importlib.import_module("darshan").DarshanReport(str(OUT), read_all=True) as report:
        assert len(report.records["POSIX"]) == len(shared_job.module("POSIX"))
    assert capfd.readouterr().err == ""


def test_the_trailer_is_left_out_and_said_to_be(shared_job):
    notes = weir("convert", "-o", OUT, shared_job.log).stderr
    plain = Dump(OUT.resolve())
    assert "weir_trailer" not in plain.header
    assert not OUT.read_bytes().endswith(b"WEIRTAIL")
    trailer = {each.module for each in shared_job.records} - {each.module for each in plain.records}
    assert set(re.findall(r"left out (\w+) records", notes)) == trailer >= {"PROCESS"}
    assert plain.records == [each for each in shared_job.records if each.module not in trailer]
    assert plain.header["run time"] == shared_job.header["run time"]


def test_a_leftover_log_gets_an_end_and_one_heat_axis():
    maps = heat(0, 0.1, [3] * 200), heat(0, 0.2, [5] * 150 + [0] * 50)
    log = make_log("left", posix(1, 0, 5, opened=30), *maps, seconds=0)
    assert "no end time" in weir("convert", "-o", OUT, log).stderr
    dump = Dump(OUT.resolve())
    assert dump.header["run time"] == "30.0000"
    assert "when a process died" in weir("summary", OUT).stdout
    assert list(map(heat_of, dump.module("HEATMAP"))) == [[6] * 100 + [0] * 50, [5] * 150]


@pytest.mark.parametrize("command", ["convert", "merge"])
class TestFiles:
    def test_an_existing_file_is_replaced_only_by_force(self, command):
        log = make_log("in", posix(1, 0, 5))
        OUT.write_text("precious")
        assert "--force" in weir(command, "-o", OUT, log, status=1).stderr
        assert OUT.read_text() == "precious"
        weir(command, "--force", "-o", OUT, log, umask=0)
        assert OUT.stat().st_mode & 0o777 == 0o600
        assert Dump(OUT.resolve()).records[0]["BYTES_WRITTEN"] == 5

    def test_an_input_is_never_replaced(self, command):
        before = make_log("in", posix(1, 0, 5)).read_bytes()
        os.symlink("in", "link")
        assert "is an input" in weir(command, "--force", "-o", "./in", "link", status=1).stderr
        assert Path("in").read_bytes() == before

    def test_damage_leaves_nothing_behind(self, command):
        log = make_log("in", posix(1, 0, 5), posix(1, 9, 5))
        (message,) = weir(command, "-o", OUT, log, status=1).stderr.splitlines()
        assert message.startswith("weir: in: the POSIX module is damaged")
        assert os.listdir() == ["in"]

    def test_bad_usage(self, command):
        for arguments in (["in"], ["-o", OUT], ["-o", OUT, "--key-file", "key", "in"]):
            assert "Usage" in weir(command, *arguments, status=2).stderr
