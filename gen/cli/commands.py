"""Reads spec/commands.txt, whose first lines give its grammar."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from gen.cli.words import LISTS, Words
from gen.settings import Setting, read_settings
from gen.table import Line, read_lines

PURPOSE = "Shows where a parallel program's time went."
VALUE_OF_KIND = {
    "SWITCH": "",
    "SIZE": "SIZE",
    "ALIGNMENT": "BYTES",
    "SECONDS": "SECONDS",
    "PATH": "PATH",
    "FOLDERS": "FOLDER:...",
    "LAYERS": "LAYER,...",
    "NAME": "NAME",
    "FRACTION": "FRACTION",
    "MODULES": "MODULE,...",
    "PATTERNS": "PATTERN,...",
    "RANKS": "RANK,...",
}
PLAIN_COMPLETIONS = ("file", "folder", "folders", "command", "nothing")
WORD_COMPLETIONS = ("one", "several", "key")


@dataclass(frozen=True)
class Option:
    name: str
    letter: str  # this and the next may be empty
    value: str
    help: str
    variable: str = ""  # of a setting

    @property
    def flags(self) -> list[str]:
        return [f"-{self.letter}"] * bool(self.letter) + [f"--{self.name}"]


@dataclass
class Command:
    name: str
    usage: str = ""
    summary: str = ""
    page: str = ""
    options: list[Option] = field(default_factory=list)
    lists: dict[str, Words] = field(default_factory=dict)
    paragraphs: list[str] = field(default_factory=list)
    examples: dict[str, str] = field(default_factory=dict)

    @property
    def operands(self) -> list[str]:
        """The words of the usage that belong to no option. One that repeats ends in dots."""
        return re.sub(r"\[OPTION\.\.\.\]|-\w \w+|--|[][]", "", self.usage).split()


@dataclass
class Table:
    commands: list[Command] = field(default_factory=list)
    sets: dict[str, Command] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)  # how each is completed


def option_of(setting: Setting) -> Option:
    value = VALUE_OF_KIND[setting.kind]
    default = f" Default: {setting.default}" if value and setting.default else ""
    return Option(setting.flag, setting.letter, value, setting.help + default, setting.variable)


def completion_of(how: str, words: list[str], line: Line) -> str:
    if how not in (WORD_COMPLETIONS if words else PLAIN_COMPLETIONS):
        raise line.error(f"'{how}' is no way to complete this value")
    listed = [each for word in words for each in (LISTS[word]() if word[0] == "@" else [word])]
    return " ".join([how, *listed])


def add_detail(command: Command, table: Table, line: Line) -> None:
    head, _, meaning = line.text.partition(" | ")
    kind, _, rest = head.partition(" ")
    if kind == "option" and (parts := re.fullmatch(r"(?:-(\w) )?--([\w-]+) ?(\S*)", rest)):
        command.options.append(Option(parts[2], parts[1] or "", parts[3], meaning))
    elif kind == "settings":
        settings = {setting.name: setting for setting in read_settings()}
        command.options += [option_of(settings[name]) for name in rest.split() or settings]
    elif kind == "use":
        command.options += table.sets[rest].options
        command.page = table.sets[rest].page
    elif kind == "list":
        heading, _, name = rest.partition(" ")
        command.lists[heading] = LISTS[name]()
    elif kind == "text":
        command.paragraphs.append(rest)
    elif kind == "example":
        command.examples[rest] = meaning
    elif kind == "page":
        command.page = rest
    else:
        raise line.error("this row fits no form of the grammar")


def check(command: Command, table: Table, line: Line) -> None:
    flags = [flag for option in command.options for flag in option.flags]
    if repeated := [flag for flag in flags if flags.count(flag) > 1]:
        raise line.error(f"{repeated[0]} is there twice")
    values = [option.value for option in command.options if option.value]
    for value in values + [operand.rstrip(".") for operand in command.operands]:
        if value not in table.values:
            raise line.error(f"{value} needs a row `value`")


def read_table(path: Path) -> Table:
    table, current, starts = Table(), Command(""), []
    for line in read_lines(path):
        head, _, summary = line.text.partition(" | ")
        try:
            kind, *words = head.split()
            if kind == "value":
                table.values[words[0]] = completion_of(words[1], words[2:], line)
            elif kind == "set":
                current = table.sets[words[0]] = Command(words[0])
            elif kind == "command":
                current = Command(words[0], " ".join(words[1:]), summary)
                table.commands.append(current)
                starts.append(line)
            else:
                add_detail(current, table, line)
        except KeyError as error:
            raise line.error(f"{error} is not defined") from None
        except IndexError:
            raise line.error("this row is too short") from None
    for command, line in zip(table.commands, starts):
        command.options.append(Option("help", "h", "", "Show this help."))
        check(command, table, line)
    return table
