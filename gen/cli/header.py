"""Writes commands.h: what getopt needs for each subcommand, and its help."""

import textwrap

from gen.cli.commands import PURPOSE, Command, Option, Table
from gen.settings import read_settings
from gen.table import c_string

WIDTH, WIDEST_TERM = 80, 24


def wrap(text: str, first: str = "", indent: int = 0) -> str:
    lines = textwrap.wrap(
        text,
        WIDTH,
        initial_indent=first.ljust(indent),
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return "\n".join(lines) + "\n"


def two_columns(heading: str, meanings: dict[str, str]) -> str:
    indent = 4 + max((len(term) for term in meanings if len(term) <= WIDEST_TERM), default=4)
    text = f"\n{heading}:\n"
    for term, meaning in meanings.items():
        fits = len(term) <= WIDEST_TERM
        text += (
            wrap(meaning, f"  {term}", indent)
            if fits
            else f"  {term}\n" + wrap(meaning, "", indent)
        )
    return text


def term_of(option: Option) -> str:
    term = f"{', '.join(option.flags)} {option.value}".strip()
    return f"{term}  ({option.variable})" if option.variable else term


def help_of(command: Command) -> str:
    text = wrap(command.summary)
    if command.options[0].variable:
        text += "\nOptions:\n"
        text += "".join(f"  {term_of(each)}\n{wrap(each.help, '', 8)}" for each in command.options)
    else:
        text += two_columns("Options", {term_of(each): each.help for each in command.options})
    text += "".join(two_columns(*each) for each in command.lists.items())
    return text + "".join("\n" + wrap(paragraph) for paragraph in command.paragraphs)


def code_of(name: str) -> str:
    return "WEIR_OPTION_" + name.upper().replace("-", "_")


def getopt_row(option: Option) -> str:
    # A switch that is a setting takes =no, to overrule its variable.
    takes = "required" if option.value else "optional" if option.variable else "no"
    return f"{{{c_string(option.name)}, {takes}_argument, NULL, {code_of(option.name)}}}"


def fields_of(command: Command) -> str:
    short = [option for option in command.options if option.letter]
    # Only a command that runs another must stop at the first argument that is no option.
    letters = "+" * ("COMMAND" in command.operands)
    letters += "".join(option.letter + ":" * bool(option.value) for option in short)
    codes = ", ".join(f"['{option.letter}'] = {code_of(option.name)}" for option in short)
    rows = ", ".join(map(getopt_row, command.options))
    return (
        f"#define WEIR_{command.name.upper()}_FIELDS .name = {c_string(command.name)}, "
        f".arguments = {c_string(command.usage)}, .help = {c_string(help_of(command))}, "
        f".letters = {c_string(letters)}, .code_of_letter = (const short[]){{{codes}}}, "
        f".options = (const struct option[]){{{rows}, {{0}}}}\n"
    )


def header(table: Table) -> str:
    names = [setting.flag for setting in read_settings()]
    names += [option.name for command in table.commands for option in command.options]
    first, *codes = map(code_of, dict.fromkeys(names))
    summaries = two_columns("Commands", {each.name: each.summary for each in table.commands})
    each_command = " ".join(f"EACH({command.name})" for command in table.commands)
    return (
        "/* Generated from spec/commands.txt. */\n#pragma once\n\n"
        "/* The settings come first, in their own order, and all come after any letter. */\n"
        f"enum {{ WEIR_FIRST_OPTION = 256, {first} = WEIR_FIRST_OPTION, {', '.join(codes)} }};\n\n"
        f"#define WEIR_COMMANDS(EACH) {each_command}\n"
        f"#define WEIR_OVERVIEW {c_string(wrap(PURPOSE) + summaries)}\n"
        + "".join(map(fields_of, table.commands))
    )
