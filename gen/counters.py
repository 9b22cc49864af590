"""Reads spec/counters, whose README describes the rows."""

from dataclasses import dataclass, field
from pathlib import Path

from gen.table import Line, expand, read_lines

SIZE_CLASSES = "{0_100,100_1K,1K_10K,10K_100K,100K_1M,1M_4M,4M_10M,10M_100M,100M_1G,1G_PLUS}"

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
}
# Rules whose counters the runtime stores as it goes. The rest are worked out afterwards.
LIVE_RULES = {"sum", "max", "earliest", "any", "peak", "beside"}
RULES = LIVE_RULES | {"common", "common_count", "spread"}


@dataclass(frozen=True)
class Row:
    pattern: str
    unit: str
    rule: str
    partner: str
    description: str

    @property
    def names(self) -> list[str]:
        return expand(self.pattern.replace("$SIZES", SIZE_CLASSES))


@dataclass(frozen=True)
class Counter:
    name: str
    row: Row
    partner: str


@dataclass
class Module:
    name: str
    prefix: str
    slot: int
    version: int
    live: bool
    description: str
    rows: list[Row] = field(default_factory=list)

    @property
    def symbol(self) -> str:
        return "".join(letter for letter in self.name if letter not in "-/")

    @property
    def counters(self) -> list[Counter]:
        return [
            Counter(name, row, expand(row.partner)[place] if row.partner else "")
            for row in self.rows
            for place, name in enumerate(row.names)
        ]


def parse_module(line: Line) -> Module:
    head, _, description = line.text.partition(" | ")
    _, name, *words = head.split()
    options = {key: value for key, _, value in (word.partition("=") for word in words)}
    if unknown := set(options) - {"prefix", "slot", "version", "live"}:
        raise line.error(f"unknown option {min(unknown)}")
    return Module(
        name,
        options.get("prefix", f"{name}_"),
        int(options.get("slot", -1)),
        int(options.get("version", 0)),
        "live" in options,
        description,
    )


def parse_row(line: Line) -> Row:
    head, _, description = line.text.partition(" | ")
    if len(head.split()) != 3 or not description:
        raise line.error("expected NAME UNIT RULE | DESCRIPTION")
    pattern, unit, merge = head.split()
    rule, _, partner = merge.partition("=")
    if unit not in UNITS:
        raise line.error(f"unknown unit {unit}")
    if rule not in RULES:
        raise line.error(f"unknown merge rule {rule}")
    return Row(pattern, unit, rule, partner, description)


def read_module(path: Path) -> Module:
    first, *rest = read_lines(path)
    module = parse_module(first)
    for line in rest:
        if line.text.startswith("include "):
            module.rows += map(parse_row, read_lines(path.with_name(line.text.split()[1])))
        else:
            module.rows.append(parse_row(line))
    return module


def read_modules(folder: Path) -> list[Module]:
    """Return Darshan's modules by slot, then Weir's own by name."""
    modules = [read_module(path) for path in folder.glob("*.module")]
    return sorted(modules, key=lambda module: (module.slot < 0, module.slot, module.name))
