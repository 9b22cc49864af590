"""Reads spec/settings.def."""

import re
from dataclasses import dataclass
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "spec" / "settings.def"
ROW = re.compile(
    r"""^WEIR_SETTING\((\w+), (?:0|'(\w)'), (\w+), \w+,\s+"(.*?)",\s+(".*?")\)$""", re.M | re.S
)


@dataclass(frozen=True)
class Setting:
    name: str
    letter: str  # or empty
    kind: str
    default: str
    help: str

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    @property
    def variable(self) -> str:
        return f"WEIR_{self.name.upper()}"


def read_settings() -> list[Setting]:
    return [
        Setting(name, letter, kind, default, "".join(re.findall(r'"(.*?)"', strings)))
        for name, letter, kind, default, strings in ROW.findall(TABLE.read_text(encoding="utf-8"))
    ]
