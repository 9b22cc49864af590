"""Reads spec/counters, whose README describes the rows."""

from dataclasses import dataclass, field
from pathlib import Path

from gen.layouts import Layout, parse_layout, read_version2
from gen.table import Line, expand, read_lines

# Unit -> the type that stores it.
UNITS = {
    "count": "integer",
    "bytes": "integer",
    "rank": "integer",
    "code": "integer",
    "id": "integer",
    "seconds": "real",
    "timestamp": "real",
    "variance": "real",
    "text": "text",
    "word": "text",
    "label": "integer",
    "process": "integer",
}
# Units that tell merging and anonymising more than readers need -> the unit that readers see.
SENSES = {"word": "text", "label": "code", "process": "code"}
# Rules whose counters the runtime stores as it goes. The rest are worked out afterwards.
LIVE_RULES = {"sum", "max", "earliest", "any", "peak", "beside"}
OPTIONS = {"prefix", "slot", "version", "live", "by_rank", "shape", "lists", "names"}
RULES = LIVE_RULES | {"common", "common_count", "spread"}


@dataclass(frozen=True)
class Row:
    pattern: str
    unit: str
    rule: str
    partner: str
    description: str

    @property
    def counters(self) -> list["Counter"]:
        """Several units or rules repeat over the names, and each partner serves a run of them."""
        names, units, rules, partners = map(
            expand, (self.pattern, self.unit, self.rule, self.partner)
        )
        return [
            Counter(
                name,
                units[place % len(units)],
                rules[place % len(rules)],
                partners[place * len(partners) // len(names)],
                self.description,
            )
            for place, name in enumerate(names)
        ]


@dataclass(frozen=True)
class Counter:
    name: str
    unit: str
    rule: str
    partner: str
    description: str


@dataclass
class Module:
    name: str
    prefix: str
    slot: int
    version: int
    live: bool
    by_rank: bool
    shape: str
    lists: list[str]
    names: str
    description: str
    rows: list[Row] = field(default_factory=list)
    layouts: list[Layout] = field(default_factory=list)

    @property
    def symbol(self) -> str:
        return "".join(letter for letter in self.name if letter not in "-/")

    @property
    def counters(self) -> list[Counter]:
        return [counter for row in self.rows for counter in row.counters]


def parse_module(line: Line) -> Module:
    head, _, description = line.text.partition(" | ")
    _, name, *words = head.split()
    options = {key: value for key, _, value in (word.partition("=") for word in words)}
    if unknown := set(options) - OPTIONS:
        raise line.error(f"unknown option {min(unknown)}")
    return Module(
        name,
        options.get("prefix", f"{name}_"),
        int(options.get("slot", -1)),
        int(options.get("version", 0)),
        "live" in options,
        "by_rank" in options,
        options.get("shape", "plain"),
        options["lists"].split(",") if "lists" in options else [],
        options.get("names", "path"),
        description,
    )


def parse_row(line: Line) -> Row:
    head, _, description = line.text.partition(" | ")
    if len(head.split()) != 3 or not description:
        raise line.error("expected NAME UNIT RULE | DESCRIPTION")
    pattern, unit, merge = head.split()
    rule, _, partner = merge.partition("=")
    if set(expand(unit)) - set(UNITS):
        raise line.error(f"unknown unit {unit}")
    if set(expand(rule)) - RULES:
        raise line.error(f"unknown merge rule {rule}")
    return Row(pattern, unit, rule, partner, description)


def read_module(path: Path) -> Module:
    first, *rest = read_lines(path)
    module = parse_module(first)
    for line in rest:
        if line.text.startswith("include "):
            module.rows += map(parse_row, read_lines(path.with_name(line.text.split()[1])))
        elif line.text.startswith("layout "):
            module.layouts.append(parse_layout(line, [each.name for each in module.counters]))
        else:
            module.rows.append(parse_row(line))
    return module


def read_modules(folder: Path) -> list[Module]:
    """Return Darshan's modules by slot, then Weir's own by name."""
    modules = [read_module(path) for path in folder.glob("*.module")]
    version2 = read_version2(folder / "version2.map")
    for module in modules:
        module.layouts += version2.get(module.name, [])
    return sorted(
        modules, key=lambda each: (each.slot < 0, each.slot, each.shape != "heading", each.name)
    )
