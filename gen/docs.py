"""Usage: python -m gen.docs. Rewrites the pages of docs/ that follow from the tables in spec/."""

from collections.abc import Callable
from pathlib import Path

from gen import counters_page, settings_page

PAGES: dict[str, Callable[[], str]] = {
    "counters.md": counters_page.page,
    "settings.md": settings_page.page,
}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (Path(__file__).resolve().parent.parent / "docs" / name).write_text(
            page(), encoding="utf-8"
        )
