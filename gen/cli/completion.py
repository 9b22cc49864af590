"""Writes the completion for bash: completion.bash, and then the grammar that it follows."""

from pathlib import Path
from shlex import quote

from gen.cli.commands import Command, Table


def case_of(command: Command, values: dict[str, str]) -> str:
    options = " ".join(
        f"[{flag}]={quote(values.get(option.value, ''))}"
        for option in command.options
        for flag in option.flags
    )
    operands = [values[operand.rstrip(".")] for operand in command.operands]
    # The last one stands for all that follow.
    operands += [] if command.usage.rstrip("]").endswith("...") and operands else ["nothing"]
    return (
        f"    {command.name})\n        options=({options})\n"
        f"        operands=({' '.join(map(quote, operands))})\n        ;;\n"
    )


def script(table: Table) -> str:
    names = " ".join(command.name for command in table.commands)
    return (
        Path(__file__).with_suffix(".bash").read_text(encoding="utf-8")
        + f"\n_weir_grammar() {{\n    commands={quote(names)}\n    case $1 in\n"
        + "".join(case_of(command, table.values) for command in table.commands)
        + "    esac\n}\n"
    )
