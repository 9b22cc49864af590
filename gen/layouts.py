"""How Darshan stores a module's records in each version: the `layout` rows and version2.map."""

from dataclasses import dataclass
from pathlib import Path

from gen.table import Line, expand, read_lines

# The size of each form but text, whose size is written in its place.
FORMS = {"": ("WORD", 8), "half": ("HALF", 8), "uuid": ("UUID", 16)}


@dataclass(frozen=True)
class Field:
    counter: str  # empty for bytes that are passed over
    form: str
    size: int
    is_sign: bool = False  # the record exists if one such field is positive


@dataclass(frozen=True)
class Layout:
    first: int
    last: int
    traits: list[str]
    fields: list[Field]


def names_in(line: Line, pattern: str, order: list[str]) -> list[str]:
    """Expand braces, `*`, and FIRST..LAST, which is a run of `order`."""
    names = []
    for name in expand(pattern):
        first, _, last = name.partition("..")
        if name == "*":
            names += order
        elif name == "_" or (first in order and not last):
            names.append(name)
        elif first in order and last in order:
            names += order[order.index(first) : order.index(last) + 1]
        else:
            raise line.error(f"unknown name {name}")
    return names


def with_sums(fields: list[Field]) -> list[Field]:
    """A counter that is stored more than once is the sum of its words."""
    return [
        Field(field.counter, "ADDED", field.size, field.is_sign)
        if field.counter and any(field.counter == other.counter for other in fields[:place])
        else field
        for place, field in enumerate(fields)
    ]


def versions_of(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    return int(first), int(last or first)


def parse_layout(line: Line, counters: list[str]) -> Layout:
    head, _, body = line.text.partition(" | ")
    _, versions, *traits = head.split()
    fields: list[Field] = []
    for word in body.split():
        pattern, _, form = word.removeprefix("-").partition(":")
        names = names_in(line, pattern, counters)
        if word.startswith("-"):
            fields = [field for field in fields if field.counter not in names]
        else:
            kind, size = FORMS.get(form) or ("TEXT", int(form))
            fields += [Field(name.strip("_"), kind, size) for name in names]
    return Layout(*versions_of(versions), traits, with_sums(fields))


def read_version2(path: Path) -> dict[str, list[Layout]]:
    """Return each module's view of a 2.x record."""
    record, *rows = read_lines(path)
    words = [name for pattern in record.text.split()[1:] for name in expand(pattern)]
    layouts: dict[str, list[Layout]] = {}
    for line in rows:
        (module, versions), signs, moves = (part.split() for part in line.text.split(" | "))
        positive = [name for pattern in signs for name in names_in(line, pattern, words)]
        targets: dict[str, str] = {}
        for move in moves:
            pattern, _, target = move.partition(">")
            sources = names_in(line, pattern, words)
            targets |= dict(zip(sources, expand(target) if target else sources))
        fields = [Field(targets.get(word, ""), "WORD", 8, word in positive) for word in words]
        layouts.setdefault(module, []).append(Layout(*versions_of(versions), [], with_sums(fields)))
    return layouts
