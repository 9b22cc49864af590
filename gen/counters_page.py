"""Writes the reference page of the counters."""

from pathlib import Path

from gen.counters import Module, Row, read_modules
from gen.table import SIZE_CLASSES, expand

TABLES = Path(__file__).resolve().parent.parent / "spec" / "counters"

INTRODUCTION = f"""\
# Counters

<!-- Written by `make docs` from spec/counters. Edit the tables there. -->

`weir dump` prints these counters, each with its module's prefix. Braces stand for several names, as
in a shell. A timestamp is in seconds since the job began. A value of -1 is unknown. The last column
is the [rule](../spec/counters/README.md) that merges threads, processes and ranks.

`$SIZES` stands for the size classes, in bytes, with K, M and G as powers of 1024:
{", ".join(f"`{name}`" for name in expand(SIZE_CLASSES))}.
"""


def table_row(row: Row) -> str:
    units, rules = (", ".join(dict.fromkeys(expand(text))) for text in (row.unit, row.rule))
    pattern = row.pattern.replace(SIZE_CLASSES, "$SIZES")
    return f"| `{pattern}` | {units} | {row.description} | {rules} |\n"


def section(module: Module) -> str:
    place = "the trailer" if module.slot < 0 else f"Darshan's module, version {module.version}"
    return (
        f"## {module.name}\n\n{module.description}\n\n"
        f"Prefix `{module.prefix}`. Stored in {place}.\n\n"
        "| Counter | Unit | Meaning | Merge |\n|---|---|---|---|\n"
    ) + "".join(map(table_row, module.rows))


def page() -> str:
    return "\n".join([INTRODUCTION, *map(section, read_modules(TABLES))])
