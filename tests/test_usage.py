"""Help, the version, and the answers to bad usage and to files that are not logs."""

import re
from pathlib import Path

import pytest

from support import weir

COMMANDS = ["run", "summary", "report", "dump"]
ERROR, BAD_USAGE = 1, 2


def test_version():
    assert re.fullmatch(r"weir \d+\.\d+\.\d+\n", weir("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_lists_and_describes_each_command(command):
    assert re.search(rf"^  {command} ", weir("--help").stdout, re.MULTILINE)
    text = weir(command, "--help").stdout
    assert text.startswith(f"Usage: weir {command} ")
    assert weir("help", command).stdout == text


@pytest.mark.parametrize(
    "words", ["", "nonsense", *COMMANDS, *(f"{command} --nonsense true" for command in COMMANDS)]
)
def test_bad_usage_is_explained_on_stderr(words):
    done = weir(*words.split(), status=BAD_USAGE)
    assert done.stdout == ""
    assert "help" in done.stderr


@pytest.mark.parametrize("command", ["summary", "report", "dump"])
@pytest.mark.parametrize("name", ["absent", "empty", "prose", "folder"])
def test_what_is_not_a_log_is_named_in_one_line(command, name):
    Path("empty").touch()
    Path("prose").write_text("This is not a log.\n" * 200)
    Path("folder").mkdir()
    done = weir(command, name, status=ERROR)
    assert done.stdout == ""
    assert re.fullmatch(rf"weir: {name}: .+\n", done.stderr)
