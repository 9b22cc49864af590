"""Writes the man pages: one for weir, and one for each subcommand."""

import os
import re
import time

from gen.cli.commands import PURPOSE, Command, Option, Table

INTRODUCTION = (
    "Weir is a profiler for parallel programs. It counts and times a job's file I/O and messages, "
    "with no recompiling, and says what to change. Its logs are Darshan logs, and it reads "
    "Darshan's own too."
)
STATUS = "0 on success, 1 on an error and 2 on bad usage, unless a command's page says otherwise."


def escaped(text: str) -> str:
    """Flags and quotes stay ASCII, so that they can be searched for and pasted."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" + text if text.startswith(".") else text


def prose(text: str) -> str:
    """A line for each sentence, as roff expects, folded at a space."""
    lines = re.findall(r"\S.{0,58}?(?:[.?](?= |$)|$)|\S.{0,58}(?= )|\S+", text)
    return "".join(escaped(line) + "\n" for line in lines)


def synopsis(words: str, arguments: str) -> str:
    marked = re.sub(r"[A-Z]+", r"\\fI\g<0>\\fR", escaped(arguments))
    return f"\\fB{escaped(words)}\\fR {marked}".strip() + "\n"


def item(term: str, meaning: str) -> str:
    return f".TP\n{term}{prose(meaning)}"


def option_item(option: Option) -> str:
    term = synopsis(", ".join(option.flags), option.value)
    return item(f"{term.strip()} ({option.variable})\n" if option.variable else term, option.help)


def examples(commands: list[Command]) -> str:
    return "".join(
        item(synopsis(example, ""), meaning)
        for command in commands
        for example, meaning in command.examples.items()
    )


def pointer(page: str) -> str:
    return ".PP\n" + prose(f"The manual is in share/doc/weir, under Weir's prefix: see {page}.")


def page(name: str, summary: str, version: str, sections: dict[str, str]) -> str:
    seconds = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    date = time.strftime("%Y-%m-%d", time.gmtime(seconds))
    purpose = summary[0].lower() + summary[1:].rstrip(".")
    return (
        f'.TH {name.upper()} 1 {date} "Weir {version}" "Weir manual"\n.nh\n.ad l\n'
        f".SH NAME\n{escaped(name)} \\-\n{prose(purpose)}"
        + "".join(f".SH {heading}\n{text}" for heading, text in sections.items() if text)
    )


def command_page(command: Command, version: str) -> str:
    sections = {
        "SYNOPSIS": synopsis(f"weir {command.name}", command.usage),
        "DESCRIPTION": ".PP\n".join(map(prose, [command.summary, *command.paragraphs])),
        "OPTIONS": "".join(map(option_item, command.options)),
        **{
            heading.upper(): "".join(item(synopsis(word, ""), words[word]) for word in words)
            for heading, words in command.lists.items()
        },
        "EXAMPLES": examples([command]),
        "SEE ALSO": ".BR weir (1)\n" + (command.page and pointer(f"docs/{command.page}")),
    }
    return page(f"weir-{command.name}", command.summary, version, sections)


def main_page(table: Table, version: str) -> str:
    usages = [("weir", "COMMAND [ARGUMENT...]"), ("weir help", "[COMMAND]"), ("weir --version", "")]
    sections = {
        "SYNOPSIS": ".br\n".join(synopsis(*usage) for usage in usages),
        "DESCRIPTION": prose(INTRODUCTION),
        "COMMANDS": "".join(
            item(f".BR weir\\-{command.name} (1)\n", command.summary) for command in table.commands
        ),
        "EXIT STATUS": prose(STATUS),
        "EXAMPLES": examples(table.commands),
        "SEE ALSO": pointer("README.md").removeprefix(".PP\n"),
    }
    return page("weir", PURPOSE, version, sections)


def pages(table: Table, version: str) -> dict[str, str]:
    return {"weir.1": main_page(table, version)} | {
        f"weir-{command.name}.1": command_page(command, version) for command in table.commands
    }
