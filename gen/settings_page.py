"""Writes the reference page of the settings."""

import re
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "spec" / "settings.def"
ROW = re.compile(
    r"""^WEIR_SETTING\((\w+), '?(\w)'?, (\w+), \w+,\s+"(.*?)",\s+(".*?")\)$""", re.M | re.S
)

INTRODUCTION = """\
# Settings

<!-- Written by `make docs` from spec/settings.def. Edit the table there. -->

Each setting is a flag of `weir run` and a variable. The flag wins; an empty variable is unset. A
switch takes `yes`, `no`, `on`, `off`, `true`, `false`, `1` or `0` in any letter case, as in
`--quiet=no`. A size takes `K`, `M` or `G`, as powers of 1024. A list of folders is joined by
colons, or is `none`.

`weir run` refuses a junk value before the job starts. If a script inside the job sets one, each
process that meets it warns once and uses the default.

| Flag | Variable | Value | Default | Meaning |
|---|---|---|---|---|
"""


def table_row(name: str, letter: str, kind: str, default: str, strings: str) -> str:
    flag = name.replace("_", "-")
    flags = f"`--{flag}`" if letter == "0" else f"`-{letter}`, `--{flag}`"
    meaning = "".join(re.findall(r'"(.*?)"', strings))
    shown = default and f"`{default}`"
    return f"| {flags} | `WEIR_{name.upper()}` | {kind.lower()} | {shown} | {meaning} |\n"


def page() -> str:
    rows = ROW.findall(TABLE.read_text(encoding="utf-8"))
    return INTRODUCTION + "".join(table_row(*row) for row in rows)
