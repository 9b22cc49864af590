"""Usage: python -m gen FOLDER. Writes every generated file into FOLDER."""

import sys
from pathlib import Path

from gen import counters, schema_c
from gen.table import SpecError

SPEC = Path(__file__).resolve().parent.parent / "spec"


def outputs() -> dict[str, str]:
    modules = counters.read_modules(SPEC / "counters")
    return {
        "counters.h": schema_c.header(modules),
        "counters.c": schema_c.source(modules),
    }


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name, text in outputs().items():
            (folder / name).write_text(text, encoding="utf-8")
    except SpecError as error:
        sys.exit(str(error))


main()
