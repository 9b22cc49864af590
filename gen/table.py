"""What every table under spec/ shares: comments, brace patterns and error reports."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


class SpecError(Exception):
    """A row that the generator cannot use."""


@dataclass(frozen=True)
class Line:
    """One row of a table, with its place for error messages."""

    place: str
    text: str

    def error(self, problem: str) -> SpecError:
        return SpecError(f"{self.place}: {problem}")


def read_lines(path: Path) -> Iterator[Line]:
    """Yield the rows of a table. An indented line continues the row above it."""
    text = path.read_text(encoding="utf-8")
    for row in re.finditer(r"^[^#\s].*(?:\n[ ]+\S.*)*", text, re.MULTILINE):
        number = text.count("\n", 0, row.start()) + 1
        yield Line(f"{path}:{number}", " ".join(row[0].split()))


def expand(pattern: str) -> list[str]:
    """Expand braces as a shell does: A{1..2}{X,Y} gives A1X, A1Y, A2X, A2Y."""
    group = re.search(r"\{([^{}]*)\}", pattern)
    if not group:
        return [pattern]
    if ends := re.fullmatch(r"(\d+)\.\.(\d+)", group[1]):
        choices = [str(number) for number in range(int(ends[1]), int(ends[2]) + 1)]
    else:
        choices = group[1].split(",")
    head, tail = pattern[: group.start()], pattern[group.end() :]
    return [name for choice in choices for name in expand(head + choice + tail)]


def c_string(text: str) -> str:
    return json.dumps(text)
