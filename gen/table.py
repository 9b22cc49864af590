"""What every table under spec/ shares: comments, brace patterns and error reports."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SIZE_CLASSES = "{0_100,100_1K,1K_10K,10K_100K,100K_1M,1M_4M,4M_10M,10M_100M,100M_1G,1G_PLUS}"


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
    """Yield the rows of a table. An indented line continues the row above it, and after a row
    `define NAME TEXT`, $NAME stands for the text."""
    text = path.read_text(encoding="utf-8")
    defined = {"SIZES": SIZE_CLASSES}
    for row in re.finditer(r"^[^#\s].*(?:\n[ ]+\S.*)*", text, re.MULTILINE):
        number = text.count("\n", 0, row.start()) + 1
        written = " ".join(row[0].split())
        meant = re.sub(rf"\$({'|'.join(defined)})", lambda name: defined[name[1]], written)
        if meant.startswith("define "):
            _, name, defined[name] = meant.split(" ", 2)
        else:
            yield Line(f"{path}:{number}", meant)


def expand(pattern: str) -> list[str]:
    """Expand braces as a shell does: A{1..2}{X,Y} gives A1X, A1Y, A2X, A2Y."""
    start = pattern.find("{")
    if start < 0:
        return [pattern]
    depth, cuts = 0, [start]
    for place in range(start, len(pattern)):
        depth += {"{": 1, "}": -1}.get(pattern[place], 0)
        if depth == 0 or (depth == 1 and pattern[place] == ","):
            cuts.append(place)
        if depth == 0:
            break
    choices = [pattern[left + 1 : right] for left, right in zip(cuts, cuts[1:])]
    if len(choices) == 1 and (ends := re.fullmatch(r"(\d+)\.\.(\d+)", choices[0])):
        choices = [str(number) for number in range(int(ends[1]), int(ends[2]) + 1)]
    head, tail = pattern[:start], pattern[cuts[-1] + 1 :]
    return [head + name for choice in choices for name in expand(choice + tail)]


def c_string(text: str) -> str:
    return json.dumps(text)
