"""The project's own machinery: generated pages and the check for missing packages."""

from pathlib import Path

import pytest

from gen import docs
from support import REPO, run, tool

pytestmark = pytest.mark.plain_build_only


@pytest.mark.parametrize("name", docs.PAGES)
def test_generated_pages_are_current(name):
    committed = (REPO / "docs" / name).read_text(encoding="utf-8")
    assert committed == docs.PAGES[name](), "run `make docs`"


def test_only_missing_packages_are_named():
    tool("dpkg-query")
    Path("present").write_text("# A comment.\ndpkg\n")
    Path("absent").write_text("weir-absent-package\n")
    check = [REPO / "scripts" / "require-packages", "--check"]
    assert run(*check, "present").stderr == ""
    assert run(*check, "present", "absent", status=1).stderr.endswith(
        "apt-get install weir-absent-package\n"
    )
