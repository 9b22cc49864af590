"""What is made from spec/commands.txt: the parser, help, man pages and completion agree."""

import os
import re
from pathlib import Path

import pytest

from gen.cli.commands import read_table
from gen.table import SpecError
from support import BUILD, REPO, require, run, tool, weir

pytestmark = pytest.mark.plain_build_only

TABLE = read_table(REPO / "spec/commands.txt")
PAGES = BUILD / "share/man/man1"
each_command = pytest.mark.parametrize("command", TABLE.commands, ids=lambda each: each.name)
TAB, EVERY_MATCH = "\t", "\x1b*"


def typed(keys):
    """The line that an interactive bash holds after these keys."""
    library = Path("/usr/share/bash-completion/bash_completion")
    require(library.exists(), "bash-completion")
    script = (
        f"source {library}\n"
        """bind -x '"\\C-t": printf "%s" "$READLINE_LINE"; READLINE_LINE='\n"""
        f"{keys}\x14\n"
    )
    environment = {
        "PATH": f"{BUILD / 'bin'}:{os.defpath}",
        "HOME": os.getcwd(),
        "XDG_DATA_DIRS": f"{BUILD / 'share'}:/usr/share",
        **dict.fromkeys(["INPUTRC", "HISTFILE"], os.devnull),
    }
    done = run("bash", "--norc", "-i", stdin=script, env=environment)
    assert not re.search(r"bash: (?!cannot set terminal|no job control)", done.stderr), done.stderr
    return done.stdout


def offered(line):
    return set(typed(line + EVERY_MATCH).split()[len(line.rpartition(" ")[0].split()) :])


def man(name):
    return re.sub(".\b", "", run(tool("mandoc"), "-Tascii", PAGES / f"{name}.1").stdout)


def test_man_pages_are_well_formed():
    names = ["weir", *(f"weir-{command.name}" for command in TABLE.commands)]
    pages = [PAGES / f"{name}.1" for name in names]
    assert run(tool("mandoc"), "-Tlint", *pages).stdout == ""
    assert '"weir-merge - join logs into one"' in run(tool("lexgrog"), *pages).stdout
    assert re.findall(r"(weir-\w+)\(1\)", man("weir")) == names[1:]


@each_command
def test_help_man_page_and_completion_have_the_same_options(command):
    text, page = weir("help", command.name).stdout, man(f"weir-{command.name}")
    flags = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", text, re.MULTILINE)
    assert offered(f"weir {command.name} -") == {flag for pair in flags for flag in pair if flag}
    for option in command.options:
        for shown in (text, page):
            assert f"{', '.join(option.flags)} {option.value}".strip() in shown
            assert "".join(option.help.split()) in "".join(shown.split())


@each_command
def test_each_option_in_the_table_is_parsed(command):
    """Help follows it, unless its value is refused with a reason."""
    for option in command.options:
        for flag in option.flags:
            words = [flag, "1"] if option.value else [flag]
            done = run("sh", "-c", '"$@" || :', "-", BUILD / "bin/weir", command.name, *words, "-h")
            assert done.stdout or re.match(r"weir( \w+)?: (?!unrecog|invalid)", done.stderr), flag


def test_the_words_offered_are_those_that_weir_takes():
    topics = weir("show", "none", "log", status=2).stderr.splitlines()[0].partition(" are ")[2]
    assert offered("weir show ") == set(topics.split(", "))
    assert offered("weir help ") == set(re.findall(r"^  (\w+) ", weir("help").stdout, re.MULTILINE))
    for line in [
        "jobs --by",
        "jobs --sort",
        "jobs --format",
        "dump --format",
        "run --trace-layers",
    ]:
        words = offered(f"weir {line} ")
        assert len(words) >= 3
        for word in words:
            weir(*line.split(), word, "--help")
    for figure in offered("weir diff -t "):
        weir("diff", "-t", f"{figure}5", "--help")


@pytest.mark.parametrize(
    ("line", "added"),
    [
        ("weir su", "mmary "),
        ("weir --v", "ersion "),
        ("weir dump --sh", "ow-incomplete "),
        ("weir show -n 5 pe", "ers "),
        ("weir show -an 5 pe", "ers "),
        ("weir show -n5 pe", "ers "),
        ("weir show --limit=5 pe", "ers "),
        ("weir show files m", r"y\ job.darshan "),
        (r"weir show files my\ j", "ob.darshan "),
        ("weir show files 'my j", "ob.darshan' "),
        ("weir show files log m", ""),
        ("weir show -n m", ""),
        ("weir summary log log m", r"y\ job.darshan "),
        ("weir summary -- --j", ""),
        ("weir dump --format c", "sv "),
        ("weir dump --format=c", "sv "),
        ("weir dump --module POSIX,STD", "IO"),
        ("weir diff -t io", "-time="),
        ("weir recover m", r"y\ job.darshan "),
        ("weir recover s", "pools/"),
        ("weir run --fold /usr:s", "pools/"),
        ("weir run --output=m", r"y\ job.darshan "),
        ("weir run -qo m", r"y\ job.darshan "),
        ("weir run --trace-layers=posix,hd", "f5"),
        ("weir run -- sha256s", "um "),
        ("weir run --trace sha256s", "um "),
        ("weir run -- cat m", r"y\ job.darshan "),
        ("weir run -- weir show pe", "ers "),
        ("weir run --fold=/a:/b -o log -- weir dump --form", "at "),
        ("weir nonsense m", ""),
    ],
)
def test_a_tab_completes(line, added):
    Path("my job.darshan").touch()
    Path("spools").mkdir()
    assert typed(line + TAB) == line + added


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("option --size BULK | Help.", "BULK needs a row"),
        ("option -h --host | Help.", "-h is there twice"),
        ("use absent", "'absent' is not defined"),
        ("value X one @absent", "'@absent' is not defined"),
        ("value X somehow", "no way to complete"),
        ("value X", "too short"),
        ("opt --size", "fits no form"),
    ],
)
def test_a_bad_row_is_named(row, problem):
    Path("table").write_text(f"command new [OPTION...] | Summary.\n{row}\n")
    with pytest.raises(SpecError, match=rf"table:\d: .*{problem}"):
        read_table(Path("table"))
