"""Usage: python -m gen.cli BUILD VERSION. Writes commands.h, the man pages and the completion."""

import sys
from pathlib import Path

from gen.cli import completion, header, man
from gen.cli.commands import read_table
from gen.cli.words import ROOT
from gen.output import write_changed


def outputs(version: str) -> dict[str, str]:
    table = read_table(ROOT / "spec/commands.txt")
    return {
        "generated/commands.h": header.header(table),
        "share/bash-completion/completions/weir": completion.script(table),
        **{f"share/man/man1/{name}": text for name, text in man.pages(table, version).items()},
    }


write_changed(Path(sys.argv[1]), lambda: outputs(sys.argv[2]))
