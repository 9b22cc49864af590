"""Writes a generator's files."""

import sys
from collections.abc import Callable
from pathlib import Path

from gen.table import SpecError


def write_changed(folder: Path, outputs: Callable[[], dict[str, str]]) -> None:
    """A file that would not change is left alone, so that nothing is rebuilt for it."""
    try:
        for name, text in outputs().items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.write_text(text, encoding="utf-8")
    except SpecError as error:
        sys.exit(str(error))
