"""Writes the reference page of the settings."""

from gen.settings import Setting, read_settings

INTRODUCTION = """\
# Settings

<!-- Written by `make docs` from spec/settings.def. Edit the table there. -->

Each setting is a flag of `weir run` and a variable. The flag wins; an empty variable is unset. A
switch takes `yes`, `no`, `on`, `off`, `true`, `false`, `1` or `0` in any letter case, as in
`--quiet=no`. A size takes `K`, `M` or `G`, as powers of 1024. A list of folders is joined by
colons, or is `none`. Modules, ranks and patterns are joined by commas; a pattern is an extended
regular expression. [Darshan's settings](from-darshan.md) lie beneath all of these.

`weir run` refuses a junk value before the job starts. If a script inside the job sets one, each
process that meets it warns once and uses the default.

| Flag | Variable | Value | Default | Meaning |
|---|---|---|---|---|
"""


def table_row(setting: Setting) -> str:
    flags = f"`-{setting.letter}`, " * bool(setting.letter) + f"`--{setting.flag}`"
    shown = setting.default and f"`{setting.default}`"
    cells = [flags, f"`{setting.variable}`", setting.kind.lower(), shown, setting.help]
    return f"| {' | '.join(cells)} |\n"


def page() -> str:
    return INTRODUCTION + "".join(map(table_row, read_settings()))
