"""Holds the names that libweir.so wraps against glibc's exports, so that a gap is a decision."""

import fnmatch
import re
from pathlib import Path

import pytest

from support import REPO, RUNTIME, run, tool

pytestmark = pytest.mark.plain_build_only

DECISIONS = REPO / "tests" / "unwrapped.txt"
# One only warns that it is gone, and the others are for 32-bit x86.
UNUSABLE_HEADERS = {"regexp.h", "sys/elf.h", "sys/vm86.h"}

PROTOTYPE = re.compile(r"\bextern\b[^;{(]*?(\w+)\s*\(([^;{]*)")
REACHES_A_FILE = re.compile(
    r"""\b(FILE|__FILE|DIR|FTS|FTS64|aiocb|aiocb64)\b
      | \bint\s+\w*(fd|fildes|filedes|desc)\w*
      | \bchar\s*\*[\s*]*(__restrict\s+)?\w*(path|file|dir|template|from|_name\b)\w*""",
    re.VERBOSE,
)
DECORATION = re.compile(r"^(__isoc\d\d_|_IO_|__)|64|_unlocked|_chk$|_2$|_nocancel$")


def exports(library):
    """The public functions of a library, in any version."""
    lines = run(tool("nm"), "-D", "--defined-only", library).stdout.splitlines()
    return {
        symbol.partition("@")[0]
        for _, kind, symbol in map(str.split, lines)
        if kind in "TWi" and "GLIBC_PRIVATE" not in symbol
    }


def headers():
    files = run(tool("dpkg"), "-L", "libc6-dev").stdout
    names = re.findall(r"^/usr/include/(?:[\w-]+-gnu/)?((?:sys/)?[\w-]+\.h)$", files, re.MULTILINE)
    return sorted(set(names) - UNUSABLE_HEADERS)


def declared_to_reach_files():
    source = "".join(f"#include <{name}>\n" for name in headers())
    flags = ["-E", "-P", "-O2", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2", "-xc", "-"]
    text = run(tool("gcc"), *flags, stdin=source).stdout
    return {name for name, rest in PROTOTYPE.findall(text) if REACHES_A_FILE.search(rest)}


def plain(name):
    """The name of which this is the large-file, fortified, unlocked or internal form."""
    return DECORATION.sub("", name)


@pytest.fixture(scope="module")
def wrapped():
    return exports(RUNTIME)


@pytest.fixture(scope="module")
def gaps(wrapped):
    libc = exports(Path(run(tool("gcc"), "-print-file-name=libc.so.6").stdout.strip()))
    declared = declared_to_reach_files()
    assert {"read", "fopen", "readdir", "unlink", "__pread64_chk"} <= declared
    families = set(map(plain, declared | wrapped))
    return {name for name in libc - wrapped if plain(name) in families}


@pytest.fixture(scope="module")
def decisions():
    return re.sub(r"#.*", "", DECISIONS.read_text()).split()


def covered(names, pattern):
    return {name for name in names if fnmatch.fnmatchcase(plain(name), pattern) or name == pattern}


def test_every_way_to_a_file_is_wrapped_or_listed(gaps, decisions):
    undecided = gaps.difference(*(covered(gaps, pattern) for pattern in decisions))
    assert not undecided, f"wrap these, or give the reason in {DECISIONS}: {sorted(undecided)}"


def test_the_list_excuses_nothing_that_is_wrapped(wrapped, decisions):
    assert [pattern for pattern in decisions if covered(wrapped, pattern)] == []
