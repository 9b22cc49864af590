"""Reads spec/calls, whose README describes the rows."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from gen.table import Line, expand, read_lines


@dataclass(frozen=True)
class Parameter:
    type: str
    role: str  # the event's field, or "_"
    replaceable: bool  # the begin hook may change what the real function is given
    variadic: bool


@dataclass(frozen=True)
class Call:
    name: str
    result: str
    parameters: list[Parameter]
    takes_format: bool  # it ends in "...", to be passed on as a va_list
    event: str
    begin: str  # the begin hook, less its prefix and suffix, or "none"
    hook: str  # empty if the begin hook does everything
    constants: dict[str, str]
    via: str
    spelling: str  # the name that it is counted under, if not its own
    family: str  # of libraries, where a process may hold several copies
    unless: str  # a function of its name that says to forward the call and do no more
    absent: str  # the result where no library defines the function, if not -1 with ENOSYS
    version: str = ""  # SYMBOL_VERSION, or @SYMBOL_VERSION for the default one
    machine: str = ""

    @property
    def symbol(self) -> str:
        suffix = f"_{self.machine}_{self.version}" if self.version else ""
        return self.name + re.sub(r"\W", "_", suffix)


@dataclass
class Table:
    name: str
    headers: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)


@dataclass
class Context:
    """What the latest `event` and `on` rows said."""

    event: str = ""
    hook: str = ""
    event_options: dict[str, str] = field(default_factory=dict)
    hook_options: dict[str, str] = field(default_factory=dict)


def parse_options(words: list[str]) -> dict[str, str]:
    return {key: value for key, _, value in (word.partition("=") for word in words)}


def parse_parameters(line: Line, text: str) -> list[Parameter]:
    parameters = []
    variadic = False
    for piece in filter(None, (each.strip() for each in text.split(","))):
        if piece == "...":
            variadic = True
        elif piece.isdigit():
            parameters += [Parameter("uintptr_t", "_", False, variadic)] * int(piece)
        elif parts := re.fullmatch(r"(.+[ *])([\w.]+)(!?)", piece):
            kind = re.sub(r"\bhandle\b", "weir_handle", parts[1].strip())
            parameters.append(Parameter(kind, parts[2], bool(parts[3]), variadic))
        else:
            raise line.error(f"cannot read parameter {piece!r}")
    return parameters


def versions_of(options: dict[str, str]) -> list[tuple[str, str]]:
    """Take the x86_64= and aarch64= options out, as (version, machine); the last is the default."""
    found: list[tuple[str, str]] = []
    for machine in ("x86_64", "aarch64"):
        if machine in options:
            *older, newest = options.pop(machine).split(",")
            found += [(version, machine) for version in [*older, f"@{newest}"]]
    return found or [("", "")]


def with_widths(call: Call) -> list[Call]:
    """A row with `wide` parameters is two functions: with int, and with _c and MPI_Count."""

    def form(suffix: str, width: str) -> Call:
        parameters = [
            replace(each, type=each.type.replace("wide", width)) for each in call.parameters
        ]
        has_arrays = any("wide *" in each.type for each in call.parameters)
        constants = call.constants | ({"wide": "true"} if suffix and has_arrays else {})
        return replace(call, name=call.name + suffix, parameters=parameters, constants=constants)

    if any("wide" in parameter.type for parameter in call.parameters):
        return [form("", "int"), form("_c", "int64_t")]
    return [call]


def parse_calls(line: Line, context: Context) -> list[Call]:
    parts = re.fullmatch(r"(.+?[ *])([\w{},]+)\((.*?)\)(.*)", line.text)
    if not parts or not context.event:
        raise line.error("expected TYPE NAMES(PARAMETERS), after an `event` row")
    parameters = parse_parameters(line, parts[3])
    options = context.event_options | context.hook_options | parse_options(parts[4].split())
    versions = versions_of(options)
    roles = {parameter.role for parameter in parameters}
    row = Call(
        name="",
        result=parts[1].strip(),
        parameters=parameters,
        takes_format=parts[3].endswith("..."),
        event=context.event,
        begin=options.pop("begin", context.event),
        hook=context.hook,
        via=options.pop("via", ""),
        spelling=options.pop("as", ""),
        family=options.pop("family", ""),
        unless=options.pop("unless", ""),
        absent=options.pop("absent", ""),
        constants={key: value for key, value in options.items() if key not in roles},
    )
    return [
        form
        for name in expand(parts[2])
        for version, machine in versions
        for form in with_widths(replace(row, name=name, version=version, machine=machine))
    ]


def with_matches(call: Call, by_pattern: dict[str, dict[str, str]]) -> Call:
    """Add the fields of the `when` rows that match the call's name."""
    for pattern, fields in by_pattern.items():
        if re.search(pattern, call.name):
            call = replace(call, constants=call.constants | fields)
    return call


def read_table(path: Path) -> Table:
    table, context = Table(path.stem), Context()
    by_pattern: dict[str, dict[str, str]] = {}
    for line in read_lines(path):
        keyword, subject, *options = line.text.split()
        if keyword == "include":
            table.headers.append(subject)
        elif keyword == "event":
            context = Context(event=subject, event_options=parse_options(options))
        elif keyword == "on":
            context.hook, context.hook_options = subject, parse_options(options)
        elif keyword == "when":
            by_pattern[subject] = parse_options(options)
        else:
            table.calls += [with_matches(call, by_pattern) for call in parse_calls(line, context)]
    return table


def read_tables(folder: Path) -> list[Table]:
    return [read_table(path) for path in sorted(folder.glob("*.calls"))]
