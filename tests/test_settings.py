"""Every setting, as a flag and as a variable, with good, empty and junk values."""

import os
import re
import signal
from pathlib import Path

import pytest

from support import PATIENCE, REPO, WEIR, Dump, profile, started, weir

TABLE = (REPO / "spec" / "settings.def").read_text()
ROWS = re.findall(r"^WEIR_SETTING\((\w+), \S+, (\w+), (\w+),", TABLE, re.MULTILINE)
KINDS = {name: kind for name, kind, _ in ROWS}
IN_RUNTIME = [name for name, _, scope in ROWS if scope == "RUNTIME"]

GOOD = {
    "LAYERS": ["all", "posix", "STDIO, mpi-io"],
    "SWITCH": ["1", "no", "TRUE", " off\r"],
    "SIZE": ["1048576", "64m", "1.5 GiB", "2048KB\r"],
    "ALIGNMENT": ["1", "4096", "4K"],
    "SECONDS": ["0", ".5", "2 s", "250ms", "99999999999"],
    "PATH": [".", "./"],
    "FOLDERS": ["none", "/a", "/a b/:/c"],
    "NAME": ["JOB"],
    "FRACTION": ["0", ".25", "1.0"],
    "MODULES": ["*", "stdio, MPI-IO"],
    "PATTERNS": ["^/a/.*,b$"],
    "RANKS": ["*", "0,2:3", ":1, 5:"],
}
JUNK = {
    "LAYERS": ["posix,", "lustre", "posix:stdio"],
    "SWITCH": ["maybe", "2", "yes no"],
    "SIZE": ["lots", "-1M", "0", "4K", "1,5G", "1e9", "1MM", "9" * 400],
    "ALIGNMENT": ["0", "3", "8.5", "-8", "0x10"],
    "SECONDS": ["soon", "-1", ".", "1.2.3", "nan"],
    "PATH": [],
    "FOLDERS": ["relative", "/a:b", "/a::/b"],
    "NAME": [],
    "FRACTION": ["2", "half"],
    "MODULES": ["POSIX,NFS"],
    "PATTERNS": ["a,(b"],
    "RANKS": ["-1", "3:2", "1-4"],
}
TEXTS = {"PATH", "NAME", "MODULES", "PATTERNS", "RANKS"}
TOO_LONG = "/" * 5000


def flag(name):
    return "--" + name.replace("_", "-")


def variable(name):
    return f"WEIR_{name.upper()}"


def run_both_ways(name, value, status):
    """Yield how the setting was spelled, and the outcome."""
    given, environment = f"{flag(name)}={value}", os.environ | {variable(name): value}
    yield flag(name), weir("run", given, "--", "echo", "ran", status=status)
    yield variable(name), weir("run", "--", "echo", "ran", status=status, env=environment)


def test_the_table_is_read_whole():
    assert len(KINDS) == weir("run", "--help").stdout.count("(WEIR_") > 0


@pytest.mark.parametrize("name", KINDS)
def test_good_values_are_taken_in_silence(name):
    for value in GOOD[KINDS[name]]:
        for _, done in run_both_ways(name, value, 0):
            assert done.stdout == "ran\n"
            assert "weir: " not in done.stderr


@pytest.mark.parametrize("name", KINDS)
def test_junk_is_refused_before_the_job_starts(name):
    for value in [*JUNK[KINDS[name]], TOO_LONG]:
        for spelling, done in run_both_ways(name, value, 125):
            assert done.stdout == ""
            assert done.stderr.startswith(f"weir: {spelling}: '{value[:100]}")
    assert os.listdir() == []


@pytest.mark.parametrize("name", KINDS)
def test_an_empty_variable_is_unset_and_an_empty_flag_must_be_text(name):
    assert "weir: " not in weir("run", "true", env=os.environ | {variable(name): ""}).stderr
    weir("run", f"{flag(name)}=", "true", status=0 if KINDS[name] in TEXTS else 125)


@pytest.mark.parametrize("names", [[name] for name in IN_RUNTIME] + [IN_RUNTIME], ids="+".join)
def test_junk_inside_a_job_gets_one_warning_and_costs_nothing(tmp_path, names):
    junk = [f"{variable(name)}={[*JUNK[KINDS[name]], TOO_LONG][0]}" for name in names]
    script = "echo data > result; /bin/true; /bin/true"
    done = weir("run", "-q", "-o", "job.darshan", "--", "env", *junk, "sh", "-c", script)
    [warning] = done.stderr.splitlines()
    assert variable(names[0]) in warning
    assert Dump(tmp_path / "job.darshan").file("POSIX", "result")["BYTES_WRITTEN"] == 5


def test_a_flag_overrides_its_variable():
    environment = os.environ | {"WEIR_MEMORY": "2M"}
    done = weir("run", "-q", "--memory", "3M", "printenv", "WEIR_MEMORY", env=environment)
    assert done.stdout == "3M\n"


def test_fold_keep_and_alignment_reach_the_program(tmp_path):
    Path("kept").mkdir()
    chosen = {"WEIR_FOLD": f"{tmp_path}", "WEIR_KEEP": f"{tmp_path}/kept", "WEIR_ALIGNMENT": "4K"}
    job = profile(
        tmp_path, "sh", "-c", "echo > a; echo > b; echo > kept/c", env=os.environ | chosen
    )
    assert job.file("POSIX", "*")["WRITES"] == 2
    assert job.file("POSIX", "kept/c").pick("WRITES", "MEM_ALIGNMENT") == (1, 4096)


def test_a_signal_ends_a_long_linger(tmp_path):
    # The straggler speaks again once the command is gone, and lasts until its input ends.
    script = "exec 3<&0; (echo; while kill -0 $$; do :; done; echo; read x <&3) & read x"
    with started(WEIR, "run", "-o", "job.darshan", "--linger", 9999, "sh", "-c", script) as process:
        process.stdout.readline()
        process.stdin.write("\n")
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == 0
    assert "running" in [
        each["ENDING"] for each in Dump(tmp_path / "job.darshan").module("PROCESS")
    ]
