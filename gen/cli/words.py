"""Reads the words that arguments take from the tables that define them."""

import re
from collections.abc import Callable
from pathlib import Path

from gen import counters
from gen.table import SpecError

ROOT = Path(__file__).resolve().parents[2]

# Each word with its meaning, which may be empty.
Words = dict[str, str]


def find(file: str, pattern: str) -> list[str]:
    found = re.findall(pattern, (ROOT / "src" / file).read_text(encoding="utf-8"), re.M | re.S)
    if not found:
        raise SpecError(f"src/{file}: nothing matches {pattern}")
    return found


def rows(file: str, array: str) -> Words:
    """The first two strings in each row of an array of structures."""
    body = find(file, rf"\b{array}\[\w*\] = (.*?)^}};")[0]
    return dict(re.findall(r'\{"(.*?)",\s+"(.*?)"', body))


def topics() -> Words:
    def description(name: str) -> str:
        strings = find(f"analysis/topic_{name}.c", r'\.description =\s+(".*?"),$')[0]
        return "".join(re.findall(r'"(.*?)"', strings))

    return {name: description(name) for name in find("analysis/topics.def", r"^WEIR_TOPIC\((\w+)")}


def figures() -> Words:
    totals = rows("analysis/diff/measure.c", "weir_total_names")
    return totals | {"findings": "A new finding's share of B's wall time"}


def layers() -> Words:
    return {name.lower(): "" for name in find("model/layers.def", r"^WEIR_LAYER\((\w+)")}


def modules() -> Words:
    return {module.name: "" for module in counters.read_modules(ROOT / "spec/counters")}


LISTS: dict[str, Callable[[], Words]] = {
    "@topics": topics,
    "@figures": figures,
    "@layers": layers,
    "@modules": modules,
    "@groups": lambda: dict.fromkeys(rows("archive/ranking.c", "groups"), ""),
    "@orders": lambda: dict.fromkeys(rows("archive/ranking.c", "orders"), ""),
}
